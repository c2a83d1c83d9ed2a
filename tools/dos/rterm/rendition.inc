; ESC [ ... m: the colours of the text that follows.

BRIGHT          equ 08h
BLINK           equ 80h
PLAIN           equ 07h

section .bss
colours:        resb    1               ; the attribute, before any reversal
is_reversed:    resb    1

section .text
set_rendition:
        mov     dl, [colours]
        mov     dh, [is_reversed]
        xor     si, si
.each:  mov     ax, [parameters+si]
        call    apply_rendition
        add     si, 2
        cmp     si, [last_parameter]
        jbe     .each
        mov     [colours], dl
        mov     [is_reversed], dh
        test    dh, dh
        jz      .set
        mov     al, dl
        and     dl, BRIGHT | BLINK
        and     al, 77h
        mov     cl, 4
        rol     al, cl
        or      dl, al
.set:   mov     [attribute], dl
        ret

; Applies the code in AX to the colours in DL and the reversal in DH.
apply_rendition:
        mov     bx, rendition_rules
.rule:  cmp     ax, [bx]
        jne     .other
        and     dx, [bx+2]
        or      dx, [bx+4]
        ret
.other: add     bx, 6
        cmp     bx, rendition_rules_end
        jb      .rule
        cmp     ax, 100
        jae     .done
        aam                             ; AH = the tens, AL = the units
        cmp     al, 8
        je      .unknown
        ja      .done
        mov     bx, pc_colours
        xlatb
        cmp     ah, 4
        je      .background
        cmp     ah, 3
        je      .foreground
        cmp     ah, 9
        jne     .done
        or      al, BRIGHT
.foreground:
        and     dl, ~07h & 0FFh
        or      dl, al
.done:  ret
.background:
        mov     cl, 4
        shl     al, cl
        and     dl, ~70h & 0FFh
        or      dl, al
        ret
.unknown:
        cmp     ah, 3                   ; after 38 or 48 comes a colour that text modes lack
        jb      .done
        mov     si, [last_parameter]
        ret

section .data
; A code, the bits of DX that it keeps, and those that it sets.
rendition_rules:
        dw      0, 0, PLAIN
        dw      1, 0FFFFh, BRIGHT
        dw      5, 0FFFFh, BLINK
        dw      7, 0FFFFh, 100h
        dw      2, ~BRIGHT, 0
        dw      22, ~BRIGHT, 0
        dw      25, ~BLINK, 0
        dw      27, 0FFh, 0
        dw      39, 0FFFFh, PLAIN
        dw      49, ~70h, 0
rendition_rules_end:
pc_colours:     db      0, 4, 2, 6, 1, 5, 3, 7  ; ANSI counts red from bit 0, and the PC blue
