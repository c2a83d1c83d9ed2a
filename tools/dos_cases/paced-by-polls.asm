; A loop that polls the keyboard makes 2,000 turns a second; Kroz moves its monsters by such a
; count.
; Device: CPU
; Authority: DOSBox
%include "case.inc"
        mov     ax, 40h
        mov     es, ax
        mov     bp, [es:6Ch]
        mov     si, 6000
turn:   mov     ah, 1
        int     16h
        mov     cx, 100
        loop    $
        mov     ax, [es:6Ch]
        sub     ax, bp
        cmp     ax, 55
        unless  b, "it made under 6,000 turns in 3 seconds"
        dec     si
        jnz     turn
        jmp     passed
