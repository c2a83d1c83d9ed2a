%include "common.inc"
%macro EMS 2-3 dx
        mov     dx, %3
        mov     bx, %2
        mov     ax, %1
        int     67h
        mov     al, ah
        mov     ah, 0
%endmacro
        DOS     3567h
        SEE     "driver's name", word [es:0Ah], word [es:10h]
        NAMED   3D00h, "EMMXXXX0"
        TRY     "open the driver"
        EMS     4100h, 0
        mov     es, bx
        EMS     4300h, 0
        SEE     "allocate nothing", ax
        EMS     4300h, 3
        SEE     "allocate", ax
        EMS     4400h, 0
        mov     word [es:0], 1111h
        EMS     4400h, 1
        mov     word [es:0], 2222h
        EMS     4401h, 0
        SEE     "pages keep their contents", word [es:0], word [es:4000h]
        EMS     4400h, 3
        SEE     "a page too far", ax
        EMS     4404h, 0
        SEE     "a window too far", ax
        EMS     4700h, 0
        EMS     4400h, 2
        EMS     4800h, 0
        SEE     "the map is restored", ax, word [es:0]
        mov     [move + 5], dx
        mov     [move + 16], cs
        mov     si, move
        EMS     5700h, 0
        SEE     "moved out", ax, word [buffer]
        mov     [part + 2], es
        push    es
        push    cs
        pop     es
        mov     si, part
        mov     di, buffer
        EMS     4F00h, 0
        pop     es
        SEE     "one window is saved", ax
        EMS     4400h, 2
        EMS     4401h, 2
        mov     word [es:4000h], 3333h
        mov     si, buffer
        EMS     4F01h, 0
        SEE     "only it is restored", ax, word [es:0], word [es:4000h]
        EMS     5100h, 5
        EMS     4C00h, 0
        SEE     "grown", bx
        EMS     4500h, 0
        EMS     4400h, 0
        SEE     "a freed handle", ax
        DOS     4C00h

part:   dw      1, 0
move:   dd      2
        db      1
        dw      0, 0, 1
        db      0
        dw      0, buffer, 0
