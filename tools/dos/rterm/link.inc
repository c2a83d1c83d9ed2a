; Delivery in order over a line that loses packets, in both directions.
;
; Packets from the host are held until those before them have come. Each packet to the host has one
; message; if the oldest is not acknowledged in time, they are all sent again.

UP_LENGTH       equ 0                   ; of a queued packet: its length, and then its body
UP_BODY         equ 1
UP_SIZE         equ 8
MOVE_EVERY_MS   equ 60
LEAST_PATIENCE_MS equ 300
PATIENCE_A_DIVISOR equ 35               ; ms; an ACK may have to wait for 400 bytes of a picture

section .bss
        alignb  2
link_state:                             ; all of this starts at zero in each session
held_lengths:   resw    WINDOW          ; 0 where no packet is held
wanted:         resb    1               ; these four count packets, and wrap
up_oldest:      resb    1               ; the first that is not acknowledged,
up_sending:     resb    1               ; the next to be sent,
up_next:        resb    1               ; and the next to be queued
last_token:     resb    1
LINK_STATE_SIZE equ $ - link_state
        alignb  2
last_sent_at:   resw    1
last_move_at:   resw    1
held:           resb    WINDOW * LONGEST_BODY
up_queue:       resb    NUMBERS * UP_SIZE

section .text
link_reset:
        mov     di, link_state
        mov     cx, LINK_STATE_SIZE
        xor     al, al
        rep stosb
        ret

; Takes the body of CX bytes in `incoming`.
link_receive:
        mov     ax, [incoming]
        cmp     al, KIND_ACK
        je      take_ack
        jb      .data
        cmp     al, KIND_POLL
        jne     .done
        mov     [last_token], ah
        jmp     send_ack
.data:  mov     dl, al
        sub     dl, [wanted]
        and     dl, NUMBERS - 1
        cmp     dl, WINDOW
        jae     send_ack                ; it has been here before, so our ACK was lost
        call    place_of
        mov     [held_lengths+bx], cx
        mov     di, si
        mov     si, incoming
        rep movsb
        jmp     send_ack
.done:  ret

; For packet number AL, returns BX = its offset in `held_lengths`, and SI = its place in `held`.
place_of:
        mov     bh, al
        and     bx, (WINDOW - 1) << 8
        lea     si, [held+bx]
        xchg    bl, bh
        shl     bx, 1
        ret

; AH is the number that the host wants next.
take_ack:
        sub     ah, [up_oldest]
        and     ah, NUMBERS - 1
        mov     al, [up_next]
        sub     al, [up_oldest]
        cmp     ah, al
        ja      .done
        add     [up_oldest], ah
        mov     al, [up_oldest]
        cmp     [up_sending], al
        jns     .done
        mov     [up_sending], al
.done:  ret

send_ack:
        mov     al, [wanted]
        add     al, WINDOW
        mov     cx, WINDOW
.held:  dec     ax                      ; DX gets a bit for each packet held, the wanted one lowest
        call    place_of
        cmp     word [held_lengths+bx], 1
        cmc
        rcl     dx, 1
        loop    .held
.whole: test    dl, 1                   ; those that only wait for the decoder count as delivered
        jz      .send
        shr     dx, 1
        inc     ax
        jmp     .whole
.send:  mov     ah, al
        and     ah, NUMBERS - 1
        mov     al, KIND_ACK
        mov     [outgoing], ax
        mov     [outgoing+2], dx
        mov     al, [last_token]
        mov     [outgoing+4], al
        mov     cx, 5
        jmp     send_packet

; Waits for the next packet of a picture, and returns its CX bytes at SI. They stay there until the
; next call, because only this routine takes packets from the line.
next_picture_packet:
        mov     al, [wanted]
        call    place_of
        xor     cx, cx
        xchg    cx, [held_lengths+bx]
        jcxz    .wait
        inc     byte [wanted]
        lodsb
        dec     cx
        jz      next_picture_packet
        test    al, PICTURE_CHANNEL
        jnz     .done
        call    take_messages
        jmp     next_picture_packet
.wait:  call    take_turn
        jmp     next_picture_packet
.done:  ret

; Queues the message of CX bytes at SI. It is dropped if the far end has long stopped answering.
link_send_message:
        mov     al, [up_next]
        sub     al, [up_oldest]
        cmp     al, NUMBERS - 1
        jae     .full
        mov     al, [up_next]
        inc     byte [up_next]
        call    queued_packet
        mov     di, bx
        mov     ah, al
        mov     al, cl
        inc     al
        stosw                           ; UP_LENGTH, and the body's first byte
        rep movsb
.full:  ret

; For packet AL, returns BX = its place in `up_queue`, and AL = its sequence number.
queued_packet:
        and     ax, NUMBERS - 1
        mov     bx, ax
        shl     bx, 1
        shl     bx, 1
        shl     bx, 1
        add     bx, up_queue
        ret

; Sends the messages that are due, or else the mouse's place.
link_serve:
        mov     al, [up_sending]
        cmp     al, [up_next]
        je      .overdue
        sub     al, [up_oldest]
        cmp     al, WINDOW
        jae     .overdue
        mov     al, [up_sending]
        inc     byte [up_sending]
        call    queued_packet
        cmp     byte [bx+UP_BODY+1], MESSAGE_KEY_UP
        jne     .once
        push    bx                      ; while a lost release is waited for, its key would repeat
        call    send_queued
        pop     bx
.once:  call    send_queued
        jmp     link_serve
.overdue:
        mov     bl, [up_oldest]
        cmp     bl, [up_next]
        je      send_move
        mov     si, [speed]
        mov     ax, PATIENCE_A_DIVISOR
        mul     word [si]
        add     ax, LEAST_PATIENCE_MS
        mov     dx, [now]
        sub     dx, [last_sent_at]
        cmp     dx, ax
        jb      send_move
        call    serial_unsent
        jnz     send_move
        mov     [up_sending], bl
        ret

send_queued:
        mov     cl, [bx+UP_LENGTH]
        xor     ch, ch
        push    cx
        lea     si, [bx+UP_BODY]
        mov     di, outgoing
        rep movsb
        pop     cx
        mov     ax, [now]
        mov     [last_sent_at], ax
        jmp     send_packet

send_move:
        cmp     byte [has_moved], 0
        je      .done
        mov     dx, [now]
        mov     ax, dx
        sub     ax, [last_move_at]
        cmp     ax, MOVE_EVERY_MS
        jb      .done
        call    serial_unsent
        jnz     .done
        mov     [last_move_at], dx
        cli
        mov     ax, [event_head]        ; a click that still waits must go first
        cmp     ax, [event_tail]
        jne     .later
        mov     byte [has_moved], 0
        mov     di, outgoing
        mov     al, KIND_MOVE
        mov     ah, [up_next]
        stosw
        mov     si, mouse_x
        movsw
        movsw
        sti
        mov     cx, 6
        jmp     send_packet
.later: sti
.done:  ret
