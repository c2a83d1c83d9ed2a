; A door on COM2: by FOSSIL, or with the argument U by the UART and IRQ 3. It sends ">", and then
; each key plus one. Q ends it with status 3. If the carrier drops, it writes SAVED and ends with 4.
%include "common.inc"
        cmp     byte [82h], "U"
        jne     fossil
        DOS     250Bh, 0, 0, on_irq
        mov     dx, 2FCh
        mov     al, 0Bh
        out     dx, al
        mov     dx, 2F9h
        mov     al, 01h
        out     dx, al
        in      al, 21h
        and     al, ~08h
        out     21h, al
        mov     al, ">"
.send:  mov     dx, 2F8h
        out     dx, al
.poll:  mov     al, 0
        xchg    al, [key]
        cmp     al, "Q"
        je      quit
        inc     al
        cmp     al, 1
        jne     .send
        mov     dx, 2FEh
        in      al, dx
        test    al, 80h
        jnz     .poll
        jmp     save

on_irq: pusha
        mov     dx, 2F8h
        in      al, dx
        mov     [cs:key], al
        mov     al, 20h
        out     20h, al
        popa
        iret
key:    db      0

fossil: SEE     "only the sysop sees this"
        mov     dx, 1
        mov     ah, 04h
        int     14h
        mov     al, ">"
.send:  mov     ah, 01h
        int     14h
.poll:  mov     ah, 03h
        int     14h
        test    al, 80h
        jz      save
        test    ah, 01h
        jz      .poll
        mov     ah, 02h
        int     14h
        cmp     al, "Q"
        je      quit
        inc     al
        jmp     .send

quit:   DOS     4C03h
save:   NAMED   3C00h, "SAVED"
        DOS     4C04h
