; After a failed INT 13h read of a drive that is not there, the status is also at 40:41h.
; Device: System
; Authority: Ralf Brown
%include "case.inc"
        mov     ax, 0201h
        mov     cx, 1
        mov     dx, 0003h
        mov     bx, SCRATCH
        int     13h
        needs   c, "a PC with no fourth floppy drive"
        mov     bx, 40h
        mov     es, bx
        cmp     ah, [es:41h]
        unless  e, "the status in AH is not the one at 40:41h"
        jmp     passed
