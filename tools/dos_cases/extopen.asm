; Function 6Ch ignores AL (FILE.ASM).
; Device: DOS files
; Authority: MS-DOS 4 source
%include "case.inc"
        mov     bx, 2
        xor     cx, cx
        mov     dx, 11h
        text    si, "DATA"
        must    6C01h
        jmp     passed
