; A file that another program has open with "deny none" cannot be deleted (DELETE.ASM).
; Device: SHARE
; Authority: MS-DOS 4 source
%include "case.inc"
        if_child
        make    "DATA", 10
        open    "DATA", 42h
        child
        dos     4D00h
        test    al, al
        unless  nz, "the file was deleted"
        jmp     passed
as_child:
        text    dx, "DATA"
        dos     4100h
        mov     ax, 4C00h
        adc     al, 0
        int     21h
