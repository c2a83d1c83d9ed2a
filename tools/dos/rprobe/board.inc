; The system board and the BIOS's variables: what a case may change, and how it is put back.
; The screen stays as the case left it until the next one, so that it can be looked at.

TIMER_0         equ 40h
TIMER_CONTROL   equ 43h
LATCH_0         equ 00h
RATE_0          equ 34h                 ; mode 2, which counts down in ones
SQUARE_WAVE_0   equ 36h                 ; mode 3, as the BIOS sets it
PORT_B          equ 61h
PIC_READ_REQUESTS equ 4Ah               ; it also ends the special mask mode
PIC_END_IRQ_0   equ 60h
PIC_USUAL_ORDER equ 0C7h
BREAK_INTERRUPT equ 1Bh
UPPER_FONT      equ 1Fh * 4             ; two vectors that a mode or a font sets
GRAPHICS_FONT   equ 43h * 4
; In the BIOS's data.
SHIFT_FLAGS     equ 17h
KEY_HEAD        equ 1Ah
KEY_TAIL        equ 1Ch
FIRST_KEY       equ 1Eh
TICKS           equ 6Ch
MIDNIGHT_FLAG   equ 70h
BREAK_FLAG      equ 71h
KEY_STATUS      equ 96h
LOCK_STATES     equ 0F0h                ; of SHIFT_FLAGS; its other bits are keys that are down
KEYBOARD_KIND   equ 0F0h                ; of KEY_STATUS, likewise
LAST_TICK       equ 1800AFh             ; of a day

section .bss
        alignb  2
found_break:    resd    1
found_fonts:    resd    2
kept_ticks:     resd    1               ; these are from before the case
kept_midnight:  resb    1
kept_locks:     resb    1
kept_mask:      resb    1
kept_port_b:    resb    1

section .text
board_open:
        mov     al, BREAK_INTERRUPT     ; or DOS would take a case's Ctrl-Break for the user's
        mov     dx, ignore
        mov     di, found_break
        call    hook
        push    ds
        xor     ax, ax
        mov     ds, ax
        mov     di, found_fonts
        mov     si, UPPER_FONT
        times 2 movsw
        mov     si, GRAPHICS_FONT
        times 2 movsw
        pop     ds
        mov     al, RATE_0
        jmp     set_timer

ignore: iret

board_close:
        call    restore_fonts
        mov     al, BREAK_INTERRUPT
        mov     di, found_break
        call    unhook
        mov     al, SQUARE_WAVE_0
; Gives counter 0 the control word in AL, and its usual 18.2 ticks a second.
set_timer:
        cli
        out     TIMER_CONTROL, al
        xor     al, al
%rep 2
        jmp     short $+2
        out     TIMER_0, al
%endrep
        sti
        ret

restore_fonts:
        push    es
        xor     ax, ax
        mov     es, ax
        mov     si, found_fonts
        mov     di, UPPER_FONT
        times 2 movsw
        mov     di, GRAPHICS_FONT
        times 2 movsw
        pop     es
        ret

; Leaves interrupts off.
board_before_case:
        cli
        in      al, PIC_MASK
        mov     [kept_mask], al
        in      al, PORT_B
        mov     [kept_port_b], al
        push    ds
        mov     ax, BIOS_DATA
        mov     ds, ax
        mov     si, TICKS
        mov     di, kept_ticks
        mov     cx, 5                   ; with the midnight flag
        rep movsb
        mov     al, [SHIFT_FLAGS]
        and     al, LOCK_STATES
        mov     [cs:kept_locks], al
        xor     ax, ax
        mov     [MIDNIGHT_FLAG], al
        call    reset_keyboard
        pop     ds
        ret

board_after_case:
        mov     al, [kept_port_b]
        out     PORT_B, al
        mov     al, PIC_READ_REQUESTS
        out     PIC_COMMAND, al
        mov     al, PIC_END_IRQ_0
.end:   out     PIC_COMMAND, al
        inc     al
        cmp     al, PIC_END_IRQ_0 + 8
        jb      .end
        mov     al, PIC_USUAL_ORDER
        out     PIC_COMMAND, al
        call    restore_fonts
        mov     al, [kept_mask]
        out     PIC_MASK, al
        sti                             ; the BIOS takes any scan code that the case has left
        mov     cx, 16
        loop    $
        cli
        push    es
        mov     ax, BIOS_DATA
        mov     es, ax
        mov     si, kept_ticks
        mov     di, TICKS
        mov     cx, 5
        rep movsb
        push    es
        pop     ds
        mov     al, [cs:kept_locks]
        xor     ah, ah
        call    reset_keyboard
        pop     es
        push    cs
        pop     ds
        sti
        ret

; Given DS = BIOS_DATA. Empties the key buffer, lets every key go, and sets the shift flags to AX.
reset_keyboard:
        mov     [SHIFT_FLAGS], ax
        and     byte [KEY_STATUS], KEYBOARD_KIND
        mov     byte [BREAK_FLAG], 0
        mov     ax, [KEY_HEAD]
        cmp     ax, FIRST_KEY + 32      ; a resident program may have moved the buffer
        jae     .empty
        mov     ax, FIRST_KEY
        mov     [KEY_HEAD], ax
.empty: mov     [KEY_TAIL], ax
        ret

; Lets BP:DI clocks of the timer pass, with interrupts on. Any DS will do, and SI is kept.
; An XT's BIOS has no call for this, and an AT's counts only whole milliseconds.
board_wait:
        call    read_timer
        sti
.more:  mov     bx, ax
        call    read_timer
        sub     bx, ax
        jnc     .count
        cmp     word [cs:kept_ticks+2], LAST_TICK >> 16
        jb      .tick
        cmp     word [cs:kept_ticks], LAST_TICK & 0FFFFh
        jae     .count                  ; the BIOS must see midnight itself
.tick:  add     word [cs:kept_ticks], 1 ; so the PC's clock does not lose the wait
        adc     word [cs:kept_ticks+2], 0
.count: sub     di, bx
        sbb     bp, 0
        jnc     .more
        cli
        ret

; Returns AX = counter 0.
read_timer:
        mov     al, LATCH_0
        out     TIMER_CONTROL, al
        jmp     short $+2
        in      al, TIMER_0
        mov     ah, al
        jmp     short $+2
        in      al, TIMER_0
        xchg    al, ah
        ret
