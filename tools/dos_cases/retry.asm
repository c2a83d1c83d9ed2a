; A clashing open is tried as often as function 440Bh says, with a pause each time (OPEN.ASM).
; Device: SHARE
; Authority: MS-DOS 4 source
%include "case.inc"
        make    "DATA", 10
        open    "DATA", 12h
        mov     word [undo], usual_retries
        mov     cx, 1
        mov     dx, 200
        must    440Bh
        mov     ax, 40h
        mov     es, ax
        mov     si, [es:6Ch]
        text    dx, "DATA"
        dos     3D40h
        unless  c, "the second open succeeded"
        mov     ax, [es:6Ch]
        sub     ax, si
        cmp     ax, 2
        unless  ae, "it failed at once"
        jmp     passed
usual_retries:
        mov     cx, 1
        mov     dx, 3
        dos     440Bh
        ret
