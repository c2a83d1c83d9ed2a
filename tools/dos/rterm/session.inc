; A `tiles` session: the greetings that begin it, the host's messages, and its end.

NO_SESSION      equ 0
GREETING        equ 1                   ; HELLO has been sent, and nothing has come under it yet
IN_SESSION      equ 2
OFFER_VERSION   equ 1                   ; the fields of an OFFER
OFFER_SESSION   equ 2
OFFER_ABILITIES equ 6
HELLO_EVERY_MS  equ 1500
READY_EVERY_MS  equ 2000
READIES         equ 3
TEXT_EVIDENCE   equ 4                   ; spaces, brackets or line ends, which no packet has
MOST_STRAY      equ 128
BIOS_TICKS      equ 6Ch

; A message from the host: its size, and the routine that takes it.
%macro MESSAGE 2
        dw      %1, %2
%endmacro

section .data
        align   2
host_messages:  MESSAGE SHAPE_SIZE, pointer_set_shape   ; MESSAGE_SHAPE, and so on in order
                MESSAGE 1, pointer_set_shown
                MESSAGE 4, pointer_set_place
                MESSAGE 3, tones_clock
                MESSAGE 4, tones_note
other_version:  db      CR, LF, "RTERM: the far end's tiles are of another release; upgrade it, "
                db      "or use", CR, LF, "--screen ansi there", CR, LF, 0
broken_tiles:   db      CR, LF, "RTERM: the far end's tiles are broken; use --screen ansi there"
                db      CR, LF, 0

section .bss
        alignb  2
session:        resd    1
session_seed:   resd    1               ; twice the session, where each CRC starts
greeted_at:     resw    1               ; when HELLO, or "terminal ready", was last sent
stray_count:    resw    1
stray:          resb    MOST_STRAY      ; what has come since the last packet
evidence:       resb    1
session_state:  resb    1
readies_left:   resb    1
has_said_upgrade: resb  1
has_new_text:   resb    1

section .text
; A program that is waiting for a key sends nothing, so a silent line is told that we are here.
session_open:
        mov     byte [readies_left], READIES
        mov     ax, [now]
        sub     ax, READY_EVERY_MS - 400
        mov     [greeted_at], ax
        ret

session_close:
        cmp     byte [session_state], IN_SESSION
        jne     .done
        call    release_keys
        call    link_serve
.done:  ret

session_serve:
        cmp     byte [session_state], GREETING
        jbe     .greet
        jmp     link_serve
.greet: mov     ax, [now]
        je      .hello
        cmp     byte [readies_left], 0
        je      .done
        sub     ax, [greeted_at]
        cmp     ax, READY_EVERY_MS
        jb      .done
        add     [greeted_at], ax
        dec     byte [readies_left]
        mov     si, terminal_ready
        jmp     serial_write_text
.hello: sub     ax, [greeted_at]
        cmp     ax, HELLO_EVERY_MS
        jae     send_hello
.done:  ret

send_hello:
        mov     ax, [now]
        mov     [greeted_at], ax
        mov     di, outgoing
        mov     ax, TILES_VERSION << 8 | KIND_HELLO
        stosw
        mov     si, session
        movsw
        movsw
        mov     al, CAN_SIMPLE | CAN_HELD_KEYS
        stosb
        mov     ax, [slot_count]
        stosw
        mov     cx, 9
        xor     ax, ax
        cwd
        jmp     send_sealed_with

; Takes the packet in `incoming`, whose body has CX bytes, if its CRC is right.
take_packet:
        mov     byte [readies_left], 0
        cmp     byte [incoming], KIND_OFFER
        je      take_offer
        cmp     byte [session_state], NO_SESSION
        je      .done
        mov     ax, [session_seed]
        mov     dx, [session_seed+2]
        call    is_sealed_with
        jne     .done
        mov     byte [session_state], IN_SESSION
        call    forget_stray
        cmp     byte [incoming], KIND_BYE
        je      .bye
        jmp     link_receive
.bye:   mov     byte [outgoing], KIND_BYE
        mov     cx, 1
        call    send_packet
        call    end_session
        jmp     start_over
.done:  ret

take_offer:
        xor     ax, ax
        cwd
        call    is_sealed_with
        jne     .done
        call    forget_stray
        cmp     cx, OFFER_ABILITIES
        jbe     .unfit
        cmp     byte [incoming+OFFER_VERSION], TILES_VERSION
        jne     .unfit
        test    byte [incoming+OFFER_ABILITIES], CAN_SIMPLE
        jz      .unfit
        cmp     byte [session_state], GREETING
        je      .done
        jb      begin_session
        mov     si, incoming + OFFER_SESSION
        mov     di, session
        mov     cx, 4
        repe cmpsb
        jne     begin_session
.done:  ret
.unfit: mov     al, 1
        xchg    al, [has_said_upgrade]
        test    al, al
        jnz     .done
        mov     si, other_version
        jmp     end_session_saying

begin_session:
        push    ds                      ; the time of day makes a number that the last run had not
        mov     ax, BIOS_DATA
        mov     ds, ax
        mov     dx, [BIOS_TICKS]
        pop     ds
        and     dh, 7Fh
        xor     al, al
        out     PIT_CONTROL, al
        in      al, PIT_COUNTER_0
        mov     ah, al
        in      al, PIT_COUNTER_0
        add     ax, [session]
        or      al, 1
        mov     [session], ax
        mov     [session+2], dx
        shl     ax, 1
        rcl     dx, 1
        mov     [session_seed], ax
        mov     [session_seed+2], dx
        mov     byte [session_state], GREETING
        mov     byte [far_pointer_shown], 0
        mov     di, held_keys
        mov     cx, 256
        xor     al, al
        rep stosb
        call    link_reset
        call    send_hello
        jmp     start_over

; The host sent something that passed the CRC, but is wrong.
refuse: mov     si, broken_tiles
end_session_saying:
        push    si
        call    end_session
        pop     si
        call    ansi_print
        call    text_show_cursor
        jmp     start_over

end_session:
        mov     byte [session_state], NO_SESSION
        call    link_reset
        call    pointer_hide
        jmp     text_open

forget_stray:
        mov     word [stray_count], 0
        mov     byte [evidence], 0
        ret

; Takes the byte in AL, which is in no packet. In a session it is most likely what noise has left
; of one, and is kept only in case more text follows.
take_text:
        cmp     byte [session_state], NO_SESSION
        je      show_text
        mov     bx, [stray_count]
        and     bx, MOST_STRAY - 1
        mov     [stray+bx], al
        inc     bx
        mov     [stray_count], bx
        cmp     al, " "
        je      .evidence
        cmp     al, "["
        je      .evidence
        cmp     al, CR
        je      .evidence
        cmp     al, LF
        jne     .done
.evidence:
        inc     byte [evidence]
        cmp     byte [evidence], TEXT_EVIDENCE
        jae     .resume
.done:  ret
.resume:
        call    end_session
        xor     si, si
.again: mov     al, [stray+si]
        push    si
        call    show_text
        pop     si
        inc     si
        cmp     si, [stray_count]
        jb      .again
        call    forget_stray
        call    finish_text
        jmp     start_over

show_text:
        cmp     al, ESC                 ; the far end has taken us for a terminal already
        jne     .show
        mov     byte [readies_left], 0
.show:  push    ax
        call    pointer_hide
        pop     ax
        mov     byte [has_new_text], 1
        mov     byte [has_said_upgrade], 0
        jmp     ansi_take

finish_text:
        shr     byte [has_new_text], 1
        jnc     .done
        jmp     text_show_cursor
.done:  ret

; Obeys the messages in the CX bytes at SI.
take_messages:
        lodsb
        dec     cx
        sub     al, MESSAGE_SHAPE
        cmp     al, MESSAGE_NOTE - MESSAGE_SHAPE
        ja      .broken
        cbw
        shl     ax, 1
        shl     ax, 1
        mov     bx, ax
        mov     ax, [host_messages+bx]
        sub     cx, ax
        jb      .broken
        add     ax, si
        push    ax
        push    cx
        call    [host_messages+bx+2]
        pop     cx
        pop     si
        test    cx, cx
        jnz     take_messages
        ret
.broken:
        jmp     refuse
