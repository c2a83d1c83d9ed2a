; The speaker. Notes come after they were played, with their times, and are played a little late.

SPEAKER_PORT    equ 61h
SPEAKER_ON      equ 03h                 ; the gate of counter 2, and its way to the speaker
NOTE_START      equ 0
NOTE_END        equ 2
NOTE_COUNT      equ 4
NOTE_SIZE       equ 8
NOTE_RING_SIZE  equ 128 * NOTE_SIZE
PHRASE_GAP_TICKS equ 291                ; after a second of silence, a new phrase begins
FARTHEST_AHEAD_MS equ 10000
TOO_LATE_MS     equ 10
DELAY_UNIT_MS   equ 20

section .bss
        alignb  2
note_ring:      resb    NOTE_RING_SIZE
note_head:      resw    1
note_tail:      resw    1
sounding:       resw    1               ; the timer count, or 0 in silence
phrase_ticks:   resw    1               ; until the phrase counts as over
last_stamp:     resw    1               ; a time on the far end's clock,
stamp_plays_at: resw    1               ; and when that moment is to be heard here

section .text
; Takes the CLOCK message at SI.
tones_clock:
        lodsw
        mov     dx, ax
        xchg    ax, [last_stamp]
        sub     dx, ax
        add     dx, [stamp_plays_at]
        cmp     word [phrase_ticks], 0
        je      .new_phrase
        mov     ax, dx
        sub     ax, [now]
        cmp     ax, FARTHEST_AHEAD_MS
        jle     .set
.new_phrase:
        mov     al, DELAY_UNIT_MS
        mul     byte [si]
        add     ax, [now]
        mov     dx, ax
.set:   mov     [stamp_plays_at], dx
        ret

; Takes the NOTE message at SI.
tones_note:
        lodsb
        xor     ah, ah
        mov     dx, [stamp_plays_at]
        sub     dx, ax
        mov     cx, [now]
        sub     cx, dx
        js      .in_time
        add     dx, cx                  ; it came late, so the rest of the phrase is put off too
        add     [stamp_plays_at], cx
.in_time:
        lodsb
        mov     cx, [si]
; Queues a note that starts at DX, lasts AX ms, and has the timer count CX.
add_note:
        mov     bx, [note_head]
        mov     [note_ring+bx+NOTE_START], dx
        add     dx, ax
        mov     [note_ring+bx+NOTE_END], dx
        cmp     cx, 1                   ; 0 stands for 65536, and 65535 sounds the same
        sbb     cx, 0
        mov     [note_ring+bx+NOTE_COUNT], cx
        add     bx, NOTE_SIZE
        and     bx, NOTE_RING_SIZE - 1
        cmp     bx, [note_tail]
        je      .full
        mov     [note_head], bx
        mov     word [phrase_ticks], PHRASE_GAP_TICKS
.full:  ret

beep:   mov     dx, [now]
        mov     ax, 150
        mov     cx, 1193182 / 880
        jmp     add_note

; Called at each timer tick. Changes only AX and BX.
tones_tick:
        mov     bx, [note_tail]
        cmp     bx, [note_head]
        je      .idle
        mov     word [phrase_ticks], PHRASE_GAP_TICKS
        mov     ax, [now]
        sub     ax, [note_ring+bx+NOTE_START]
        js      speaker_off
        mov     ax, [now]
        sub     ax, [note_ring+bx+NOTE_END]
        js      .play
        add     word [note_tail], NOTE_SIZE
        and     word [note_tail], NOTE_RING_SIZE - 1
        cmp     ax, TOO_LATE_MS         ; a click that is shorter than a tick still gets one
        jae     tones_tick
.play:  mov     bx, [note_ring+bx+NOTE_COUNT]
        cmp     bx, [sounding]
        je      .done
        mov     [sounding], bx
        mov     al, 0B6h                ; counter 2, both bytes, square wave
        out     PIT_CONTROL, al
        mov     al, bl
        out     PIT_COUNTER_2, al
        mov     al, bh
        out     PIT_COUNTER_2, al
        in      al, SPEAKER_PORT
        or      al, SPEAKER_ON
        out     SPEAKER_PORT, al
.done:  ret
.idle:  sub     word [phrase_ticks], 1
        adc     word [phrase_ticks], 0  ; it stops at zero
speaker_off:
        cmp     word [sounding], 0
        je      .done
        mov     word [sounding], 0
        in      al, SPEAKER_PORT
        and     al, ~SPEAKER_ON & 0FFh
        out     SPEAKER_PORT, al
.done:  ret
