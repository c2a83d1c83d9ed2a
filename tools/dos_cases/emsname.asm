; Function 53h refuses a name that another handle has, with A1h.
; Device: EMS
; Authority: LIM 4.0
%include "case.inc"
        needs_ems
        mov     word [undo], free_pages
%assign number 0
%rep 2
        mov     ah, 43h
        mov     bx, 1
        int     67h
        test    ah, ah
        needs   z, "two free pages of EMS"
        mov     [handles + 2 * number], dx
        text    si, "SAMENAME"
        mov     ax, 5301h
        int     67h
%assign number number + 1
%endrep
        mov     al, 0
        expect  ax, 0A100h
        jmp     passed
free_pages:
%assign number 0
%rep 2
        mov     dx, [handles + 2 * number]
        mov     ah, 45h
        int     67h
%assign number number + 1
%endrep
        ret
handles:
        dw      -1, -1
