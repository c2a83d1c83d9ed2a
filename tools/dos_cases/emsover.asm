; Function 57h refuses to exchange regions that overlap, with 97h.
; Device: EMS
; Authority: LIM 4.0
%include "case.inc"
        needs_ems
        mov     word [undo], free_pages
        mov     ah, 43h
        mov     bx, 1
        int     67h
        test    ah, ah
        needs   z, "two free pages of EMS"
        mov     [source], dx
        mov     [target], dx
        mov     si, move
        mov     ax, 5701h
        int     67h
        mov     al, 0
        expect  ax, 9700h
        jmp     passed
free_pages:
        mov     dx, [source]
        mov     ah, 45h
        int     67h
        ret
move:   dd      100
        db      1
source: dw      -1, 0, 0
        db      1
target: dw      0, 10, 0
