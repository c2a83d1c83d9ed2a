; The real-time clock's periodic interrupt comes as IRQ 8.
; Device: Timer
; Authority: Ralf Brown
%include "case.inc"
        dos     3570h
        mov     [old], bx
        mov     [old + 2], es
        mov     dx, handler
        dos     2570h
        cli
        mov     al, 0Bh
        out     70h, al
        in      al, 71h
        mov     bl, al
        or      al, 40h
        call    set_register_b
        in      al, 0A1h
        mov     bh, al
        and     al, 0FEh
        out     0A1h, al
        mov     al, 0Ch
        out     70h, al
        in      al, 71h
        sti
        mov     ax, 40h
        mov     es, ax
        mov     cx, [es:6Ch]
five_ticks:
        mov     ax, [es:6Ch]
        sub     ax, cx
        cmp     ax, 5
        jb      five_ticks
        cli
        mov     al, bl
        call    set_register_b
        mov     al, bh
        out     0A1h, al
        sti
        lds     dx, [old]
        dos     2570h
        push    cs
        pop     ds
        cmp     byte [seen], 0
        unless  ne, "no interrupt came"
        jmp     passed
set_register_b:
        mov     ah, al
        mov     al, 0Bh
        out     70h, al
        mov     al, ah
        out     71h, al
        ret
handler:
        push    ax
        mov     byte [cs:seen], 1
        mov     al, 0Ch
        out     70h, al
        in      al, 71h
        mov     al, 20h
        out     0A0h, al
        out     20h, al
        pop     ax
        iret
old:    dd      0
seen:   db      0
