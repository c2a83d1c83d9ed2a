; Command C0h puts the input port of the 8042 in its output buffer.
; Device: Keyboard
; Authority: Ralf Brown
%include "case.inc"
        cli
        mov     al, 0C0h
        out     64h, al
        mov     cx, 5000
poll:   in      al, 64h
        test    al, 1
        loopz   poll
        in      al, 60h
        unless  nz, "the buffer stayed empty"
        jmp     passed
