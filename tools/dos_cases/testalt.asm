; F6 /1 is TEST, as F6 /0 is.
; Device: CPU
; Authority: SingleStepTests
%include "case.inc"
        mov     al, 1
        db      0F6h, 0C8h, 1
        unless  nz, "it set the zero flag"
        jmp     passed
