; IOCTL 440Dh with CX=0866h gives the drive's label and serial number.
; Device: DOS files
; Authority: Ralf Brown
%include "case.inc"
        mov     bl, 0
        mov     cx, 0866h
        mov     dx, SCRATCH
        must    440Dh
        jmp     passed
