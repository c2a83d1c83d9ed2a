; With the timer at 1000 Hz, a program runs between any two ticks; Catacomb Abyss needs that.
; Device: Timer
; Authority: DOSBox
%include "case.inc"
        dos     3508h
        mov     [old], bx
        mov     [old + 2], es
        mov     word [undo], usual_timer
        mov     dx, tick
        dos     2508h
        mov     bx, 1192
        call    set_timer
        mov     cx, 200
round:  mov     word [ticks], -1
watch:  mov     ax, [ticks]
        or      ax, ax
        js      watch
        unless  z, "two ticks came together"
        loop    round
        jmp     passed
usual_timer:
        xor     bx, bx
        call    set_timer
        push    ds
        lds     dx, [old]
        dos     2508h
        pop     ds
        ret
set_timer:
        mov     al, 36h
        out     43h, al
        mov     al, bl
        out     40h, al
        mov     al, bh
        out     40h, al
        ret
tick:   inc     word [cs:ticks]
        push    ax
        mov     al, 20h
        out     20h, al
        pop     ax
        iret
old:    dd      0
ticks:  dw      0
