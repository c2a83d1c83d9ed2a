; What every program here starts with: the layout of a .COM file, messages, and interrupt vectors.
;
; Define PROGRAM as the program's name, include this file first, and put `END_OF_PROGRAM` last.
; The program begins at its label `main`, with a stack, and with all of section .bss set to zero.
;
; Unless its comment says otherwise, a routine expects DS = ES = CS and the direction flag clear,
; leaves them so, and may change any other register.

cpu 8086
org 100h

section .text
section .data align=2
section .bss align=16

BIOS_DATA       equ 40h                 ; the segment of the BIOS's variables
MEMORY_TOP      equ 2                   ; in the PSP: the first segment that is not ours
PIC_COMMAND     equ 20h
PIC_MASK        equ 21h
END_OF_INTERRUPT equ 20h
STATUS_FAILED   equ 1
STATUS_USAGE    equ 2
STACK_SIZE      equ 1024
BS              equ 8
TAB             equ 9
LF              equ 10
CR              equ 13
ESC             equ 27

; Ends the program with an exit status and one line. Undo all hooks first.
%macro FAIL 2+
        mov     si, %%text
        mov     al, %1
        jmp     fail
section .data
%%text: db      PROGRAM, ": ", %2, CR, LF, 0
section .text
%endmacro

%macro END_OF_PROGRAM 0
section .bss
        alignb  16
        resb    STACK_SIZE
stack_top:                              ; also the end of the program's memory
%endmacro

section .bss
first_variable:

section .text
start:  cld
        call    first_free_segment
        cmp     ax, [MEMORY_TOP]
        jbe     .fits
        FAIL    STATUS_FAILED, "there is too little free memory; unload a resident program"
.fits:  mov     sp, stack_top
        mov     di, first_variable
        mov     cx, stack_top
        sub     cx, di
        xor     al, al
        rep stosb
        jmp     main

; Returns AX = the first segment after the program. Changes only AX and CX.
first_free_segment:
        mov     ax, stack_top
        mov     cl, 4
        shr     ax, cl
        mov     cx, cs
        add     ax, cx
        ret

; Prints the text at SI, and ends the program with the status in AL.
fail:   push    ax
        call    print
        pop     ax
; Ends the program with the status in AL.
exit:   mov     ah, 4Ch
        int     21h

; Prints the text at SI, which ends with a zero, on standard output.
print:  mov     dx, si
.find:  lodsb
        test    al, al
        jnz     .find
        lea     cx, [si-1]
        sub     cx, dx
        mov     bx, 1
        mov     ah, 40h
        int     21h
        ret

; Points interrupt AL at the routine at DX, and keeps the old vector in the four bytes at DI.
hook:   push    es
        mov     ah, 35h
        int     21h
        mov     [di], bx
        mov     [di+2], es
        pop     es
        mov     ah, 25h
        int     21h
        ret

; Gives interrupt AL the vector that `hook` kept at DI.
unhook: push    ds
        lds     dx, [di]
        mov     ah, 25h
        int     21h
        pop     ds
        ret
