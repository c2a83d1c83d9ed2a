; A search goes on after 600 others have been made in another DTA between its steps.
; Device: DOS files
; Authority: DOSBox
%include "case.inc"
        make    "A.PLR", 0
        make    "B.PLR", 0
        find    "*.PLR"
        xor     si, si
found:  inc     si
        mov     dx, SCRATCH
        dos     1A00h
        mov     di, 600
look:   text    dx, "A.PLR"             ; "does it exist?", as Pascal and C libraries ask
        dos     4E00h
        dec     di
        jnz     look
        mov     dx, 80h
        dos     1A00h
        dos     4F00h
        jnc     found
        expect  si, 2
        jmp     passed
