; A file is dated by DOS's clock (CLOSE.ASM).
; Device: DOS files
; Authority: MS-DOS 4 source
%include "case.inc"
        keep_date
        mov     cx, 1994
        mov     dx, 0311h
        dos     2B00h
        make    "DAILY.FLG", 3
        find    "DAILY.FLG"
        expect  [FOUND_DATE], (1994 - 1980) << 9 | 3 << 5 | 17
        jmp     passed
