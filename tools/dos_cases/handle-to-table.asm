; INT 2Fh 1220h and 1216h lead from a handle to the file's entry, which has its size.
; Device: DOS kernel
; Authority: Ralf Brown
%include "case.inc"
        make    "DATA", 3
        open    "DATA", 0
        mov     di, -1
        mov     ax, 1220h
        int     2Fh
        cmp     di, -1
        unless  ne, "function 1220h gave no answer"
        mov     bl, [es:di]
        mov     bh, 0
        mov     ax, 1216h
        int     2Fh
        expect  [es:di + 11h], 3
        jmp     passed
