; The second stage of `retro dos-tools --send`. It says that it is ready, reads saver.asm from the
; console, which CTTY has made the serial port, and runs into it.
;
; It starts with BX = 0, DL = "!" and DI = the address just after itself.
; None of its bytes may be zero.

cpu 8086

        mov     ah, 02h
        int     21h
        mov     cx, bx
        mov     cl, SAVER_SIZE
; A byte comes as two characters. It is ten times the first, plus the second.
next:   mov     ah, 07h
        int     21h
        mov     dl, al
        int     21h
        mov     ah, dl
        aad
        stosb
        loop    next
