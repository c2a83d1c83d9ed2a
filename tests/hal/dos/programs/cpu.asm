; Faults, code that changes, hooks on the timer, and REP into video memory.
%include "common.inc"
        DOS     2500h, 0, 0, skip_divide
        xor     cx, cx
        xor     si, si
%rep 3
        div     cx
%endrep
        SEE     "divide faults", si
        call    patched
        mov     byte [patched + 1], 2
        mov     bx, ax
        call    patched
        SEE     "code that changes itself", bx, ax
        NAMED   3C00h, "CODE.BIN"
        mov     bx, ax
        TEXT    dx, 0B8h, 3
        DOS     4000h, bx, 2
        DOS     4200h, bx, 0, 0
        DOS     3F00h, bx, 2, patched
        call    patched
        SEE     "code that is read from a file", ax
        push    0F000h
        pop     es
        mov     ax, [es:0FFF5h]
        not     word [es:0FFF5h]
        sub     ax, [es:0FFF5h]
        SEE     "ROM is not written", ax
        DOS     351Ch
        push    es
        push    bx
        DOS     251Ch, 0, 0, tick
.wait:  hlt
        cmp     word [ticks], 3
        jb      .wait
        pop     dx
        pop     ds
        DOS     251Ch
        push    cs
        pop     ds
        SEE     "ticks are heard"
        mov     ax, 000Dh
        int     10h
        mov     dx, 3DAh                ; find the blank lines before the retrace, as Keen 4 does
.shown: in      al, dx
        test    al, 01h
        jnz     .shown
.blank: in      al, dx
        test    al, 01h
        jz      .blank
        mov     cx, 10
.stays: in      al, dx
        and     al, 09h
        cmp     al, 01h
        loope   .stays
        jne     .shown
        push    0A000h
        pop     es
        mov     si, start
        xor     di, di
        mov     cx, 50
        rep movsw
        mov     ax, 0A55Ah
        mov     cx, 21
        rep stosb
        mov     cx, 20
        rep stosw
        mov     si, 90
        mov     cx, 60
        es rep movsb
        lea     si, [di - 3]            ; it reads what it has just written
        mov     cx, 30
        es rep movsb
        std
        mov     si, 200
        mov     di, 230
        mov     cx, 40
        es rep movsw
        mov     cx, 9
        rep stosw
        cld
        SEE     "where REP leaves off", cx, si, di
        push    es
        pop     ds
        push    cs
        pop     es
        xor     si, si
        mov     di, buffer
        mov     cx, 130
        rep movsw
        push    cs
        pop     ds
        mov     ax, 0003h
        int     10h
        DUMP    "video memory", buffer, 130
        DOS     4C00h

skip_divide:
        mov     bp, sp
        add     word [bp], 2
        inc     si
        iret
patched: mov    ax, 1
        ret
tick:   inc     word [cs:ticks]
        iret
ticks:  dw      0
