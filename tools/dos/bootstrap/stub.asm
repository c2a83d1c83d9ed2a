; The program that `retro dos-tools --send` types in with one ECHO command. Every byte of it is a
; printable character that COMMAND.COM leaves alone, which rules out MOV, INT and backward jumps.
; It decodes loader.asm, which lies in its middle as three characters a byte, and runs into it.
;
; tools/dos/bootstrap_text.py fills in those characters, and defines LOADER_TEXT as their number.

cpu 8086
org 100h

; An address is made from zero by XOR with two printable words. This is the first of them.
KEY             equ "A" << 8 | "!"
%define ADDRESS(label) (label - $$ + 100h)

        pop     bx                      ; DOS leaves a zero on the stack
        push    bx
        push    bx
        pop     ax
        xor     ax, strict word KEY
        push    ax
        pop     dx                      ; DH starts the running sum, and the loader prints DL
        xor     ax, strict word KEY ^ ADDRESS(distance)
        push    ax
        pop     di
        xor     al, ADDRESS(distance) ^ ADDRESS(loader_text)
        push    ax
        pop     si
        sub     [di], dh                ; this mends the backward jump,
        jnz     decode                  ; and this one empties the CPU's queue of old bytes
loader_text:
        times   LOADER_TEXT db "?"
decode: inc     di
%rep 3
        sub     dh, [si]
        inc     si
%endrep
        and     [di], bh
        xor     [di], dh
        db      75h                     ; JNZ, so a byte of zero ends the loader
distance:
        db      decode - ($ + 1) + (KEY >> 8)
