; A file that is open with "deny none" is not emptied by a create (MKNODE.ASM).
; Device: SHARE
; Authority: MS-DOS 4 source
%include "case.inc"
        make    "DATA", 3
        open    "DATA", 42h
        text    dx, "DATA"
        xor     cx, cx
        dos     3C00h
        xor     cx, cx
        xor     dx, dx
        must    4202h
        expect  ax, 3
        jmp     passed
