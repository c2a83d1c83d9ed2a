; The keyboard's interrupt. It notes each key's press and release, and leaves it to the BIOS, or to
; KEYB, to say what the key types.

KEYBOARD_DATA   equ 60h
GREY            equ 0E0h                ; comes before the code of a key that the XT lacked
PAUSE_PREFIX    equ 0E1h                ; two more bytes follow it
RELEASED        equ 80h
SCAN_LEFT_SHIFT equ 2Ah
SCAN_RIGHT_SHIFT equ 36h
BIOS_SHIFT_FLAGS equ 17h                ; these three are in the BIOS's data
BIOS_KEY_HEAD   equ 1Ah
BIOS_KEY_TAIL   equ 1Ch

section .bss
found_keyboard: resd    1
found_break:    resd    1
key_prefix:     resb    1
bytes_to_skip:  resb    1

section .text
keyboard_open:
        call    take_typed              ; or the first key would be paired with an older word
        mov     al, 1Bh                 ; Ctrl+Break must not reach DOS
        mov     dx, ignore_interrupt
        mov     di, found_break
        call    hook
        mov     al, 09h
        mov     dx, keyboard_interrupt
        mov     di, found_keyboard
        jmp     hook

keyboard_close:
        mov     al, 09h
        mov     di, found_keyboard
        call    unhook
        mov     al, 1Bh
        mov     di, found_break
        jmp     unhook

; Returns the BIOS's shift flags in AL. Changes only AX.
shift_flags:
        push    ds
        mov     ax, BIOS_DATA
        mov     ds, ax
        mov     al, [BIOS_SHIFT_FLAGS]
        pop     ds
        ret

; Empties the BIOS's buffer, and returns DX = its first word as INT 16h gives it, or 0. Changes BX.
take_typed:
        push    ds
        mov     bx, BIOS_DATA
        mov     ds, bx
        xor     dx, dx
        mov     bx, [BIOS_KEY_TAIL]
        xchg    bx, [BIOS_KEY_HEAD]
        cmp     bx, [BIOS_KEY_HEAD]
        je      .done
        mov     dx, [bx]
        cmp     dl, 0F0h                ; with a scan code, this only marks a newer combination
        jne     .done
        test    dh, dh
        jz      .done
        xor     dl, dl
.done:  pop     ds
        ret

keyboard_interrupt:
        push    ax
        push    bx
        push    cx
        push    dx
        push    ds
        in      al, KEYBOARD_DATA
        push    ax
        pushf
        call    far [cs:found_keyboard]
        pop     cx
        push    cs
        pop     ds
        call    note_key
        pop     ds
        pop     dx
        pop     cx
        pop     bx
        pop     ax
ignore_interrupt:
        iret

; Takes the keyboard's byte in CL.
note_key:
        call    take_typed
        xor     ch, ch
        xchg    ch, [key_prefix]
        sub     byte [bytes_to_skip], 1
        jnc     .done
        mov     byte [bytes_to_skip], 0
        cmp     cl, PAUSE_PREFIX
        je      .pause
        cmp     cl, GREY
        je      .prefix
        call    shift_flags
        mov     ah, al
        mov     al, MESSAGE_KEY_DOWN
        test    cl, RELEASED
        jz      .whole
        mov     al, MESSAGE_KEY_UP
.whole: and     cl, ~RELEASED & 0FFh
        jz      .done
        cmp     cx, GREY << 8 | SCAN_LEFT_SHIFT ; the keyboard makes these up, around grey keys
        je      .done
        cmp     cx, GREY << 8 | SCAN_RIGHT_SHIFT
        je      .done
        call    input_add
        cmp     al, MESSAGE_KEY_UP
        jne     .done
        mov     cx, dx                  ; a character typed with Alt and digits comes as Alt goes up
        jcxz    .done
        mov     al, MESSAGE_KEY
        xor     dx, dx
        jmp     input_add
.pause: mov     byte [bytes_to_skip], 2
        ret
.prefix:
        mov     [key_prefix], cl
.done:  ret
