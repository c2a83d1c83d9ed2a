; Prints what RPROBE must leave as it found it: the vectors, the mode, both UARTs, the IRQ mask,
; the speaker and the shift flags.

cpu 8086
org 100h

        mov     di, seen
        xor     si, si
        mov     ds, si
        mov     cx, 400h
        rep movsb
        mov     al, [449h]
        stosb
        mov     al, [417h]
        stosb
        in      al, 21h
        stosb
        in      al, 61h
        and     al, 3
        stosb
        mov     dx, 3FBh
        call    uart
        mov     dx, 2FBh
        call    uart
        push    cs
        pop     ds
        mov     dx, seen
        mov     cx, di
        sub     cx, dx
        mov     bx, 1
        mov     ah, 40h
        int     21h
        ret

; Given DX = the line control register.
uart:   inc     dx
        mov     cx, 4                   ; modem control, line control, FIFOs, interrupt enable
.next:  in      al, dx
        stosb
        dec     dx
        loop    .next
        add     dx, 3
        mov     al, 80h
        out     dx, al
        sub     dx, 3
        in      al, dx                  ; the divisor
        stosb
        inc     dx
        in      al, dx
        stosb
        add     dx, 2
        mov     al, [es:di-5]
        out     dx, al
        ret

seen:
