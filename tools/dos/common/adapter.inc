; The adapter: whether it will do, and the mode in which it was found.

TEXT_MODE       equ 03h
BIOS_LAST_ROW   equ 84h                 ; these two are in the BIOS's data
BIOS_EGA_INFO   equ 87h
EGA_INACTIVE    equ 08h
; A bit for each setting of an EGA's switches that means an Enhanced Color Display.
ENHANCED_SWITCHES equ 1 << 2 | 1 << 3 | 1 << 8 | 1 << 9

section .bss
found_mode:     resb    1
found_last_row: resb    1

section .text
; Notes the mode, or ends the program with one line. 350 lines could harm a CGA's monitor.
display_find:
        mov     ah, 12h
        mov     bx, 0FF10h
        int     10h
        test    bh, bh                  ; 0 for colour, 1 for monochrome, unchanged without an EGA
        jnz     .unfit
        test    bl, bl                  ; with 64 KB, 350 lines have only four colours
        jz      .unfit
        push    cx
        mov     ax, 1A00h
        int     10h
        pop     cx
        cmp     al, 1Ah                 ; only a VGA answers this
        je      .fit
        mov     ax, ENHANCED_SWITCHES
        and     cl, 0Fh
        shr     ax, cl
        test    al, 1
        jz      .unfit
.fit:   push    ds
        mov     ax, BIOS_DATA
        mov     ds, ax
        mov     al, [BIOS_LAST_ROW]
        test    byte [BIOS_EGA_INFO], EGA_INACTIVE
        pop     ds
        jnz     .unfit
        mov     [found_last_row], al
        mov     ah, 0Fh
        int     10h
        and     al, 7Fh
        mov     [found_mode], al
        ret
.unfit: FAIL    STATUS_FAILED, "needs a VGA, or an EGA with 128 KB and an enhanced colour monitor"

; Sets the mode that `display_find` noted.
display_close:
        mov     al, [found_mode]
        xor     ah, ah
        int     10h
        cmp     byte [found_mode], TEXT_MODE
        ja      .done
        cmp     byte [found_last_row], 42
        jb      .done
        mov     ax, 1112h               ; it had 43 or 50 rows, in the 8x8 font
        xor     bl, bl
        int     10h
.done:  ret
