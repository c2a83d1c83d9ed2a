; A file that is open in a sharing mode keeps its name and its attributes (RENAME.ASM, FINFO.ASM).
; Device: SHARE
; Authority: MS-DOS 4 source
%include "case.inc"
        make    "DATA", 10
        open    "DATA", 40h
        text    dx, "DATA"
        mov     cx, 2
        dos     4301h
        unless  c, "its attributes were changed"
        text    di, "OTHER"
        dos     5600h
        unless  c, "it was renamed"
        jmp     passed
