; The status line, which names RTERM's own keys. In text it is the last row. A picture has no room
; for it, so there it covers the last row only while Ctrl and Alt are held.

STATUS_ATTRIBUTE equ 70h
STATUS_COLOUR   equ 0Fh
STATUS_AFTER_MS equ 700                 ; so that it keeps out of a game that uses both keys
COVERED_PLANE   equ COLUMNS * TILE_HEIGHT

section .data
status_name:    db      " RTERM  ", 0
status_space:   db      " ", 0
status_keys:    db      "Ctrl+Alt+X exit  Ctrl+Alt+H hang up ", 0
STATUS_KEYS_WIDTH equ $ - status_keys - 1

section .bss
status_is_up:   resb    1               ; it covers part of a picture
        alignb  2
undisturbed_since: resw 1               ; no key has gone down, and nothing has been drawn
status_text:    resb    COLUMNS
covered:        resb    4 * COVERED_PLANE

section .text
status_write:
        mov     di, status_text
        mov     cx, COLUMNS
        mov     al, " "
        rep stosb
        mov     di, status_text
        mov     si, status_name
        call    .append
        mov     si, port_name
        call    .append
        mov     si, status_space
        call    .append
        mov     si, [speed]
        add     si, SPEED_TEXT
        call    .append
        mov     di, status_text + COLUMNS - STATUS_KEYS_WIDTH
        mov     si, status_keys
        call    .append
        mov     si, status_text + COLUMNS
        mov     bx, STATUS_ATTRIBUTE
        mov     dx, ROWS << 8 | COLUMNS
        cmp     byte [video_mode], TEXT_MODE
        je      .next
        mov     bl, STATUS_COLOUR
        mov     dl, [columns]           ; 40 columns have room for the keys alone
.next:  dec     dl                      ; from right to left
        js      .done
        dec     si
        push    si
        mov     ah, 02h
        int     10h
        pop     si
        push    si
        mov     al, [si]
        mov     ah, 09h
        mov     cx, 1
        int     10h
        pop     si
        jmp     .next
.done:  jmp     text_show_cursor
.copy:  stosb
.append:
        lodsb
        test    al, al
        jnz     .copy
        ret

status_serve:
        cmp     byte [video_mode], TEXT_MODE
        je      .done
        call    shift_flags
        not     al
        test    al, CTRL | ALT
        jnz     status_take_down
        mov     ax, [now]
        sub     ax, [undisturbed_since]
        cmp     ax, STATUS_AFTER_MS
        jb      .done
        cmp     byte [status_is_up], 0
        jne     .done
        call    pointer_hide
        inc     byte [status_is_up]
        call    last_row
        mov     si, di
        mov     di, covered
        mov     ax, GRAPHICS_SEGMENT
        mov     ds, ax
        mov     dx, GRAPHICS_PORT
        mov     ax, 3 << 8 | READ_MAP
.plane: out     dx, ax
        mov     cx, COVERED_PLANE
        rep movsb
        sub     si, COVERED_PLANE
        dec     ah
        jns     .plane
        push    cs
        pop     ds
        jmp     status_write
.done:  ret

; Puts back what the status line covered.
status_take_down:
        mov     ax, [now]
        mov     [undisturbed_since], ax
        cmp     byte [status_is_up], 0
        je      .done
        mov     byte [status_is_up], 0
        call    take_screen
        call    last_row
        mov     si, covered
        mov     ax, GRAPHICS_SEGMENT
        mov     es, ax
        mov     dx, SEQUENCER_PORT
        mov     ax, 8 << 8 | MAP_MASK
.plane: out     dx, ax
        mov     cx, COVERED_PLANE
        rep movsb
        sub     di, COVERED_PLANE
        shr     ah, 1
        jnz     .plane
        push    cs
        pop     es
.done:  ret

; Returns DI = the offset of a picture's last row of text: 8 lines of 200, or 14 of 350.
last_row:
        mov     ax, ROWS * 8
        cmp     byte [video_mode], TALL_MODE
        jne     .times
        mov     ax, ROWS * 14
.times: mul     word [columns]
        mov     di, ax
        ret
