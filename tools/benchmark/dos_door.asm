; A door on the UART, which DOSBox has too. It sends one byte, and then waits as doors did: it
; polls the port, the sysop's keyboard and the clock.
        org     100h
        mov     dx, 3FCh
        mov     al, 03h                 ; DTR and RTS
        out     dx, al
        mov     dx, 3F8h
        mov     al, ">"
        out     dx, al
poll:   mov     ah, 01h
        int     16h
        mov     ah, 2Ch
        int     21h
        mov     dx, 3FDh
        in      al, dx
        test    al, 01h
        jz      poll
        ret
