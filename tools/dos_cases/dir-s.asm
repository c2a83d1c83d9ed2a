; DIR /S /B gives the full name of a file in a subfolder.
; Device: DOS shell
; Authority: MS-DOS 5 manual
%include "case.inc"
        text    dx, "SUB"
        dos     3900h
        make    "SUB\DEEP.MSG", 3
        shell   "DIR /S /B *.MSG >LIST.OUT"
        open    "LIST.OUT", 0
        mov     cx, 200
        mov     dx, SCRATCH
        must    3F00h
        mov     di, ax
        add     di, SCRATCH - 15
        text    si, "\SUB\DEEP.MSG", 13, 10
        mov     cx, 15
        repe    cmpsb
        unless  e, "the listing does not end with the file"
        expect  [SCRATCH + 1], ":\"
        jmp     passed
