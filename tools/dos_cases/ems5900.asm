; Function 5900h gives the hardware array, or else A4h.
; Device: EMS
; Authority: LIM 4.0
%include "case.inc"
        needs_ems
        mov     di, SCRATCH
        mov     ax, 5900h
        int     67h
        cmp     ah, 0A4h
        jne     .not_denied
        jmp     passed
.not_denied:
        mov     al, 0
        expect  ax, 0
        jmp     passed
