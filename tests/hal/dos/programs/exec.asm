; It runs itself: with the argument C as a child, and with R as a resident program.
%include "common.inc"
        mov     al, [82h]
        cmp     byte [80h], 0
        je      parent
        cmp     al, "R"
        je      resident
        DUMP    "child's tail", 80h, 2
        mov     es, [2Ch]
        SEE     "child's environment", word [es:0], word [es:4], word [es:7], word [es:11]
        DOS     4C2Ah

resident:
        DOS     2560h, 0, 0, handler
        DOS     3107h, 0, 0, 100h
handler:
        mov     ax, 1991h
        iret

%macro RUN 2
        mov     [block + 4], cs
        mov     [block + 8], cs
        mov     [block + 12], cs
        TEXT    word [block + 2], %2
        push    cs
        pop     es
        mov     bx, block
        NAMED   4B00h, %1
        TRY     {"run ", %1}
%endmacro

parent: SHRINK
        DOS     4800h, 1
        mov     [block], ax
        mov     es, ax
        TEXT    si, "A=BC", 0
        xor     di, di
        mov     cx, 6
        rep movsb
        DOS     4800h, -1
        mov     [free], bx
        RUN     "NONE.COM", {0, 13}
        RUN     "EXEC.COM", {2, " C", 13}
        DOS     4D00h
        SEE     "status", ax
        DOS     4800h, -1
        sub     bx, [free]
        SEE     "memory not given back", bx
        RUN     "RELOCATE.EXE", {0, 13}
        DOS     4800h, 100h
        mov     [overlay], ax
        mov     word [overlay + 2], 1000h
        mov     bx, overlay
        NAMED   4B03h, "RELOCATE.EXE"
        mov     es, [overlay]
        SEE     "an overlay is relocated by its factor", word [es:1]
        RUN     "EXEC.COM", {2, " R", 13}
        DOS     4D00h
        SEE     "status", ax
        int     60h
        SEE     "the resident handler", ax
        DOS     4C00h

block:  dw      0, 0, 0, 5Ch, 0, 6Ch, 0
overlay: dw     0, 0
free:   dw      0
