; A control word stops a counter and leaves its count, which Abrash's long Zen timer then reads.
; Device: Timer
; Authority: Intel 8254
%include "case.inc"
        cli
        mov     al, 34h
        out     43h, al
        xor     al, al
        out     40h, al
        out     40h, al
        mov     cx, 2000
        loop    $
        mov     al, 34h
        out     43h, al
        xor     al, al
        out     43h, al
        in      al, 40h
        mov     bl, al
        in      al, 40h
        mov     bh, al
        mov     al, 36h
        out     43h, al
        xor     al, al
        out     40h, al
        out     40h, al
        test    bx, bx
        unless  nz, "the count was 0"
        jmp     passed
