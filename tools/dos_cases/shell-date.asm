; DATE with a date sets it, which is how a batch file keeps an old program before 2000.
; Device: DOS shell
; Authority: MS-DOS 5 manual
%include "case.inc"
        keep_date
        shell   "DATE 03-17-1994"
        dos     2A00h
        expect  cx, 1994
        jmp     passed
