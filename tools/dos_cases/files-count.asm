; The file tables, which programs walk from function 52h to count FILES=, hold at least 20 entries.
; Device: DOS kernel
; Authority: Ralf Brown
%include "case.inc"
        dos     5200h
        les     bx, [es:bx + 4]
        xor     ax, ax
more:   add     ax, [es:bx + 4]
        les     bx, [es:bx]
        cmp     bx, 0FFFFh
        jne     more
        cmp     ax, 20
        unless  ae, "the tables have under 20 entries"
        jmp     passed
