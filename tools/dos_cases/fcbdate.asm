; Closing an FCB after a write gives the file the FCB's date (FCBIO.ASM).
; Device: DOS files
; Authority: MS-DOS 4 source
%include "case.inc"
        mov     dx, fcb
        dos     1600h
        dos     1500h
        mov     word [fcb + 14h], 1730h
        dos     1000h
        find    "DATA"
        expect  [FOUND_DATE], 1730h
        jmp     passed
fcb:    db      0, "DATA       "
        times   25 db 0
