; COPY /B FILE +,, gives a file today's date.
; Device: DOS shell
; Authority: MS-DOS 5 manual
%include "case.inc"
        make    "NEWS.FLG", 3
        open    "NEWS.FLG", 2
        xor     cx, cx
        mov     dx, 1621h
        must    5701h
        must    3E00h
        shell   "COPY /B NEWS.FLG +,,"
        find    "NEWS.FLG"
        cmp     word [FOUND_DATE], 1621h
        unless  ne, "the file kept its date"
        expect  [FOUND_SIZE], 3
        jmp     passed
