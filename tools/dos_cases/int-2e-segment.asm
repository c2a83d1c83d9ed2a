; INT 2Eh's segment is the first shell's PSP, by which tools find the master environment.
; Device: DOS shell
; Authority: Ralf Brown
%include "case.inc"
        dos     352Eh
        expect  [es:0], 20CDh
        jmp     passed
