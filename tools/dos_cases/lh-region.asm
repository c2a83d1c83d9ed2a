; LH takes the switch /L, as MemMaker left it in batch files.
; Device: DOS shell
; Authority: MS-DOS 6 manual
%include "case.inc"
        if_child
        shell   "LH /L:1,4096 T.COM !"
        text    dx, "RAN"
        dos     3A00h
        unless  nc, "the program did not run"
        jmp     passed
as_child:
        text    dx, "RAN"
        dos     3900h
        dos     4C00h
