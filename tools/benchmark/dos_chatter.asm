; A door that sends 20 KB, and looks at the port's status before each character. With ECHO it also
; looks at the sysop's keyboard, and shows the character on its own screen. DOSBox has no FOSSIL
; driver, so it keeps to the two functions that the BIOS has too.
        org     100h
        mov     dx, 3FBh                ; 38,400 baud, which is what the drop files say
        mov     al, 83h
        out     dx, al
        mov     dx, 3F8h
        mov     ax, 3
        out     dx, ax
        mov     dx, 3FBh
        mov     ax, 0303h               ; 8N1; DTR and RTS
        out     dx, ax
        mov     al, ">"
        call    send
start:  mov     ax, 0300h               ; until the caller presses a key
        xor     dx, dx
        int     14h
        test    ah, 01h
        jz      start
        mov     bp, 256                 ; lines of 80 bytes
line:   mov     si, text
next:   lodsb
        call    send
        cmp     al, 10
        jne     next
        dec     bp
        jnz     line
stay:   hlt
        jmp     stay

send:   push    ax
        mov     ah, 03h
        xor     dx, dx
        int     14h
        pop     ax
        push    ax
        mov     ah, 01h
        int     14h
%ifdef ECHO
        mov     ah, 01h
        int     16h
        pop     ax
        push    ax
        mov     ah, 0Eh
        mov     bx, 7
        int     10h
%endif
        pop     ax
        ret

text:   times 6 db "The dragon.. "
        db      13, 10
