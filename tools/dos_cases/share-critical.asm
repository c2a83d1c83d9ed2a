; A clash in compatibility mode calls INT 24h, whose handler can have it tried again (OPEN.ASM).
; Device: SHARE
; Authority: MS-DOS 4 source
%include "case.inc"
        make    "DATA", 10
        open    "DATA", 12h
        mov     dx, handler
        dos     2524h
        text    dx, "DATA"
        dos     3D00h
        expect  [calls], 2
        expect  [cause], 20h
        jmp     passed
handler:
        push    bx
        push    cx
        push    dx
        push    ds
        push    es
        xor     bx, bx
        dos     5900h
        mov     [cs:cause], ax
        pop     es
        pop     ds
        pop     dx
        pop     cx
        pop     bx
        inc     word [cs:calls]
        mov     al, 1                   ; retry
        cmp     word [cs:calls], 2
        jb      .answer
        mov     al, 3                   ; fail
.answer:
        iret
calls:  dw      0
cause:  dw      0
