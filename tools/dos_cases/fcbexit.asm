; A program's FCBs are closed however it ends, here by INT 20h (ABORT.ASM).
; Device: SHARE
; Authority: MS-DOS 4 source
%include "case.inc"
        if_child
        make    "DATA", 10
        child
        text    dx, "DATA"
        dos     3D20h
        unless  nc, "the file was still open"
        jmp     passed
as_child:
        mov     dx, fcb
        dos     0F00h
        int     20h
fcb:    db      0, "DATA       "
        times   25 db 0
