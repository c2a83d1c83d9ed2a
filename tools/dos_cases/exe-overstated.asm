; An .EXE runs though its header claims three pages more than the file has.
; Device: DOS kernel
; Authority: DOSBox
%include "case.inc"
        text    dx, "SHORT.EXE"
        xor     cx, cx
        must    3C00h
        mov     bx, ax
        mov     dx, image
        mov     cx, image_end - image
        must    4000h
        must    3E00h
        tail    " "
        text    dx, "SHORT.EXE"
        call    run
        dos     4D00h
        expect  ax, 7
        jmp     passed
image:  db      "MZ"
        dw      100h, 4, 0, 2, 100h, 0FFFFh, 0, 800h, 0, 0, 0, 1Ch, 0, 0, 0
        dos     4C07h
image_end:
