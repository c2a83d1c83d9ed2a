; A read is cut to the file's end before locks are checked (DISK2.ASM).
; Device: SHARE
; Authority: MS-DOS 4 source
%include "case.inc"
        make    "DATA", 100
        open    "DATA", 42h
        xor     cx, cx
        mov     dx, 100                 ; one node locks the record that it will append
        xor     si, si
        mov     di, 50
        must    5C00h
        open    "DATA", 40h             ; another fills its buffer
        mov     cx, 512
        mov     dx, SCRATCH
        must    3F00h
        expect  ax, 100
        jmp     passed
