; The ANSI terminal: control characters and escape sequences, as on a BBS of the time.
; Left out: scrolling regions, inserting and deleting, and ANSI music, which is skipped.

BEL             equ 07h
FF              equ 0Ch
END_OF_MUSIC    equ 0Eh
MOST_PARAMETERS equ 8

; An entry of a table for `dispatch`: a byte, and the routine for it.
%macro ON 2
        db      %1
        dw      %2
%endmacro

section .data
controls:       ON      BEL, beep
                ON      BS, backspace
                ON      TAB, tab
                ON      LF, text_line_feed
                ON      FF, clear_screen
                ON      CR, carriage_return
                ON      ESC, begin_escape
                ON      0, text_put
escapes:        ON      "[", begin_sequence
                ON      "7", save_cursor
                ON      "8", restore_cursor
                ON      "c", ansi_reset
                ON      "(", begin_charset
                ON      ")", begin_charset
                ON      ESC, begin_escape
                ON      0, nothing
finals:         ON      "m", set_rendition
                ON      "H", place_cursor
                ON      "f", place_cursor
                ON      "A", cursor_up
                ON      "B", cursor_down
                ON      "C", cursor_right
                ON      "D", cursor_left
                ON      "G", place_column
                ON      "J", erase_in_screen
                ON      "K", erase_in_row
                ON      "s", save_cursor
                ON      "u", restore_cursor
                ON      "n", report
                ON      "c", identify
                ON      "M", begin_music_or_not
                ON      "N", begin_music
                ON      "|", begin_music
                ON      0, nothing
private_finals: ON      "h", set_modes
                ON      "l", set_modes
                ON      0, nothing
; "RTRM". It is not `retro term`'s answer, so a host without the simple coding sends text.
identity:       db      ESC, "[=82;84;82;77;1c", 0
terminal_ready: db      ESC, "[0n", 0

section .bss
        alignb  2
ansi_state:     resw    1               ; the routine that takes the next byte
parameters:     resw    MOST_PARAMETERS
last_parameter: resw    1               ; its offset in `parameters`
saved_cursor:   resw    1
is_private:     resb    1

section .text
ansi_reset:
        mov     word [ansi_state], in_text
        mov     byte [wraps], 1
        mov     byte [reports_clicks], 0
        mov     word [parameters], 0
        mov     word [last_parameter], 0
        call    set_rendition
        jmp     clear_screen

; Takes the byte in AL. The pointer must be hidden.
ansi_take:
        mov     bx, in_text
        xchg    bx, [ansi_state]        ; a state that is to last sets itself again
        jmp     bx

; Shows the text at SI, which ends with a zero.
ansi_print:
        lodsb
        test    al, al
        jz      nothing
        push    si
        call    ansi_take
        pop     si
        jmp     ansi_print

in_text:
        test    al, al
        jz      nothing
        mov     si, controls
        cmp     al, " "
        jb      dispatch
        jmp     text_put

; Jumps to the routine for AL in the table at SI, or else to that of the closing entry for 0.
dispatch:
        cmp     al, [si]
        je      .found
        cmp     byte [si], 0
        je      .found
        add     si, 3
        jmp     dispatch
.found: jmp     [si+1]

begin_escape:
        mov     word [ansi_state], in_escape
nothing:
        ret
in_escape:
        mov     si, escapes
        jmp     dispatch

begin_charset:                          ; there is only one, so its letter is dropped
        mov     word [ansi_state], nothing
        ret

begin_music_or_not:                     ; ESC [ M is music only if F or B comes next
        mov     word [ansi_state], .next
        ret
.next:  cmp     al, "F"
        je      begin_music
        cmp     al, "B"
        jne     in_text
begin_music:
        mov     word [ansi_state], in_music
        ret
in_music:
        cmp     al, ESC
        je      begin_escape
        cmp     al, END_OF_MUSIC
        jne     begin_music
        ret

begin_sequence:
        mov     di, parameters
        mov     cx, MOST_PARAMETERS
        xor     ax, ax
        rep stosw
        mov     [last_parameter], ax
        mov     [is_private], al
stay_in_sequence:
        mov     word [ansi_state], in_sequence
        ret
in_sequence:
        cmp     al, " "
        jb      in_text
        cmp     al, "@"
        jae     .final
        mov     bx, [last_parameter]
        cmp     al, ";"
        je      .separator
        sub     al, "0"
        cmp     al, 9
        ja      .private
        cmp     word [parameters+bx], 1000      ; more digits would overflow
        jae     stay_in_sequence
        cbw
        mov     cx, ax
        mov     ax, 10
        mul     word [parameters+bx]
        add     ax, cx
        mov     [parameters+bx], ax
        jmp     stay_in_sequence
.separator:
        cmp     bx, 2 * (MOST_PARAMETERS - 1)
        jae     .reuse
        add     bx, 2
.reuse: mov     [last_parameter], bx
        mov     word [parameters+bx], 0
        jmp     stay_in_sequence
.private:
        mov     byte [is_private], 1
        jmp     stay_in_sequence
; A final byte's routine gets CX = the first parameter, or 1 in place of 0.
.final: mov     cx, [parameters]
        cmp     cx, 1
        adc     cx, 0
        mov     si, finals
        cmp     byte [is_private], 0
        je      .obey
        mov     si, private_finals
.obey:  jmp     dispatch

carriage_return:
        mov     cx, 1
place_column:
        call    text_where
        mov     dx, cx
        dec     dx
        jmp     text_go
place_cursor:
        mov     ax, cx
        mov     dx, [parameters+2]
        dec     ax
        dec     dx
        jmp     text_go
cursor_up:
        neg     cx
cursor_down:
        call    text_where
        add     ax, cx
        jmp     text_go
backspace:
        mov     cx, 1
cursor_left:
        neg     cx
cursor_right:
        call    text_where
        add     dx, cx
        jmp     text_go
tab:    call    text_where
        or      dx, 7
        inc     dx
        jmp     text_go
save_cursor:
        mov     ax, [cursor]
        mov     [saved_cursor], ax
        ret
restore_cursor:
        mov     ax, [saved_cursor]
        mov     [cursor], ax
        ret

clear_screen:
        mov     word [parameters], 2
erase_in_screen:
        call    text_offset
        xor     dx, dx
        mov     cx, ROWS * ROW_BYTES
        cmp     word [parameters], 2
        jne     erase_part
        mov     [cursor], dx
        jmp     erase_part
erase_in_row:
        call    text_offset
        mov     cx, dx
        add     cx, ROW_BYTES
; Of the cells from DX up to CX: 0 erases from the cursor at DI on, 1 up to it, and 2 all.
erase_part:
        mov     ax, [parameters]
        cmp     ax, 2
        ja      .done
        cmp     ax, 1
        jb      .erase
        ja      .from_start
        lea     cx, [di+2]
.from_start:
        mov     di, dx
.erase: jmp     text_erase
.done:  ret

identify:
        mov     si, identity
        jmp     serial_write_text

report: mov     si, terminal_ready
        cmp     cx, 5
        je      .text
        cmp     cx, 6
        jne     .done
        call    send_csi
        call    text_where
        push    dx
        inc     ax
        mov     cl, ";"
        call    send_number
        pop     ax
        inc     ax
        mov     cl, "R"
        jmp     send_number
.text:  jmp     serial_write_text
.done:  ret

; AL is "h" to set each mode that is named, or "l" to reset it.
set_modes:
        cmp     al, "l"
        sbb     dl, dl
        mov     si, [last_parameter]
.each:  mov     ax, [parameters+si]
        cmp     ax, 7
        jne     .mouse
        mov     [wraps], dl
.mouse: cmp     ax, 1006                ; xterm's SGR reports, the only kind that is sent
        jne     .cursor
        mov     [reports_clicks], dl
.cursor:
        cmp     ax, 25
        jne     .next
        mov     cx, 0607h
        test    dl, dl
        jnz     .shape
        mov     cx, 2000h
.shape: push    si
        mov     ah, 01h
        int     10h
        pop     si
.next:  sub     si, 2
        jnc     .each
        ret
