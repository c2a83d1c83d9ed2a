; CALL 5, the entry of programs that were translated from CP/M, gives the current drive.
; Device: DOS kernel
; Authority: Ralf Brown
%include "case.inc"
        dos     1900h
        mov     ah, 0
        mov     [drive], ax
        mov     cl, 19h
        mov     al, 77h
        call    5
        mov     ah, 0
        sub     ax, [drive]
        unless  z, "it gave another drive than function 19h"
        jmp     passed
drive:  dw      0
