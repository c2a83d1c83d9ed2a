; Function 25h, which drivers have had since version 6.26, fills in the registers.
; Device: Mouse
; Authority: Ralf Brown
%include "case.inc"
        dos     3533h
        mov     ax, es
        or      ax, bx
        needs   nz, "a mouse driver"
        xor     ax, ax
        int     33h
        inc     ax
        needs   z, "a mouse driver"
        mov     ax, 25h
        mov     bx, 1234h
        int     33h
        cmp     bx, 1234h
        unless  ne, "BX did not change"
        jmp     passed
