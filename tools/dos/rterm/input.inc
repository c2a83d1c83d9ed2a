; Keys and clicks, in the order in which they happened. Interrupts queue them, already in the form
; of `tiles` messages, and the main loop passes them to the session or to the ANSI terminal.

EVENT_SIZE      equ 8
EVENT_RING_SIZE equ 64 * EVENT_SIZE
EVENT_KIND      equ 0
EVENT_SCAN      equ 1                   ; of a key going down or up
EVENT_CODE      equ 3
EVENT_SHIFT     equ 5
EVENT_TYPED     equ 1                   ; the code of a MESSAGE_KEY
EVENT_X         equ 1                   ; of a click
EVENT_Y         equ 3
EVENT_BUTTONS   equ 5
CTRL            equ 04h                 ; in the BIOS's shift flags
ALT             equ 08h
SCAN_H          equ 23h
SCAN_X          equ 2Dh
DTR_LOW_MS      equ 600

section .bss
        alignb  2
event_head:     resw    1
event_tail:     resw    1
event_ring:     resb    EVENT_RING_SIZE
event:          resb    EVENT_SIZE      ; the one being served
held_keys:      resb    256             ; those that the far end was told of; 80h on for E0h keys

section .text
; Queues an event: AL = its kind, CX and DX = its words, AH = its last byte. Changes only BX.
input_add:
        pushf
        cli
        mov     bx, [event_head]
        mov     [event_ring+bx], al
        mov     [event_ring+bx+1], cx
        mov     [event_ring+bx+3], dx
        mov     [event_ring+bx+5], ah
        add     bx, EVENT_SIZE
        and     bx, EVENT_RING_SIZE - 1
        cmp     bx, [event_tail]
        je      .full
        mov     [event_head], bx
.full:  popf
        ret

input_serve:
        mov     bx, [event_tail]
        cmp     bx, [event_head]
        je      .done
        lea     si, [event_ring+bx]
        mov     di, event
        mov     cx, EVENT_SIZE
        rep movsb
        add     bx, EVENT_SIZE
        and     bx, EVENT_RING_SIZE - 1
        mov     [event_tail], bx
        call    serve_event
        jmp     input_serve
.done:  ret

serve_event:
        cmp     byte [event+EVENT_KIND], MESSAGE_KEY_DOWN
        jne     .pass_on
        mov     al, [event+EVENT_SHIFT]
        cmp     byte [session_state], NO_SESSION
        jne     .own_keys
        or      al, CTRL                ; text has no use for Alt keys, so Alt alone will do
.own_keys:
        not     al
        test    al, CTRL | ALT
        jnz     .pass_on
        cmp     word [event+EVENT_SCAN], SCAN_H
        je      hang_up
        cmp     word [event+EVENT_SCAN], SCAN_X
        jne     .pass_on
        jmp     quit
.pass_on:
        cmp     byte [session_state], NO_SESSION
        jne     send_event
        jmp     ansi_send_event

hang_up:
        UART_OUT UART_MCR, MCR_ON & ~MCR_DTR
        mov     bx, [now]
.wait:  hlt
        mov     ax, [now]
        sub     ax, bx
        cmp     ax, DTR_LOW_MS
        jb      .wait
        UART_OUT UART_MCR, MCR_ON
        ret

send_event:
        mov     si, event
        mov     al, [si+EVENT_KIND]
        mov     cx, 6
        cmp     al, MESSAGE_MOUSE
        je      .send
        mov     cl, 4
        cmp     al, MESSAGE_KEY
        je      .send
        mov     bx, [si+EVENT_SCAN]
        and     bh, 80h
        or      bl, bh
        xor     bh, bh
        sub     al, MESSAGE_KEY_UP      ; not zero for a key that goes down
        cmp     al, [held_keys+bx]
        je      .done                   ; the far end repeats a held key by itself
        mov     [held_keys+bx], al
        mov     dx, [now]
        mov     [undisturbed_since], dx
        mov     cl, 5
        test    al, al
        jnz     .send
        mov     cl, 3
.send:  jmp     link_send_message
.done:  ret

; Tells the far end that every key is up.
release_keys:
        xor     cx, cx
.each:  push    cx
        test    cl, cl
        jns     .plain
        add     cx, (GREY << 8) - 80h
.plain: mov     byte [event+EVENT_KIND], MESSAGE_KEY_UP
        mov     [event+EVENT_SCAN], cx
        call    send_event
        pop     cx
        inc     cl
        jnz     .each
        ret
