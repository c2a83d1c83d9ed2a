; What the ANSI terminal sends for keys and clicks.

; A key's scan code, the final byte of its sequence, and the number before that, or 0 for none.
%macro KEY 3
        db      %1, %2, %3
%endmacro

section .data
key_sequences:  KEY     48h, "A", 0     ; up
                KEY     50h, "B", 0     ; down
                KEY     4Dh, "C", 0     ; right
                KEY     4Bh, "D", 0     ; left
                KEY     47h, "H", 0     ; Home
                KEY     4Fh, "K", 0     ; End
                KEY     49h, "V", 0     ; Page Up
                KEY     51h, "U", 0     ; Page Down
                KEY     52h, "@", 0     ; Insert
                KEY     53h, "~", 3     ; Delete
                KEY     0Fh, "Z", 0     ; Shift+Tab
                KEY     3Bh, "~", 11    ; F1, and so on to F12
                KEY     3Ch, "~", 12
                KEY     3Dh, "~", 13
                KEY     3Eh, "~", 14
                KEY     3Fh, "~", 15
                KEY     40h, "~", 17
                KEY     41h, "~", 18
                KEY     42h, "~", 19
                KEY     43h, "~", 20
                KEY     44h, "~", 21
                KEY     85h, "~", 23
                KEY     86h, "~", 24
key_sequences_end:
xterm_buttons:  db      1, 4, 2         ; left, middle and right, as INT 33h has them

section .bss
told_buttons:   resb    1

section .text
ansi_send_event:
        mov     ax, [event+EVENT_CODE]
        mov     bl, [event+EVENT_KIND]
        cmp     bl, MESSAGE_MOUSE
        je      send_click
        cmp     bl, MESSAGE_KEY_DOWN
        je      send_key
        mov     ax, [event+EVENT_TYPED]
        cmp     bl, MESSAGE_KEY
        je      send_key
        ret

; Sends the key whose INT 16h word is in AX.
send_key:
        test    al, al
        jz      .special
        test    ah, ah
        jz      .character
        cmp     al, GREY
        je      .special
.character:
        mov     byte [readies_left], 0
        jmp     serial_write
.special:
        mov     si, key_sequences
.find:  cmp     ah, [si]
        je      .found
        add     si, 3
        cmp     si, key_sequences_end
        jb      .find
        ret
.found: call    send_csi
        mov     cl, [si+1]
        mov     al, [si+2]
        cbw
        test    al, al
        jnz     send_number
        mov     al, cl
        jmp     serial_write

send_click:
        mov     al, [event+EVENT_BUTTONS]
        xchg    al, [told_buttons]
        xor     al, [told_buttons]
        and     al, [reports_clicks]
        mov     ch, al                  ; the buttons that have changed
        xor     si, si
.each:  test    ch, [xterm_buttons+si]
        jz      .next
        call    send_csi
        mov     al, "<"
        call    serial_write
        mov     ax, si
        mov     cl, ";"
        call    send_number
        mov     ax, [event+EVENT_X]
        call    send_cell
        mov     al, [told_buttons]
        mov     cl, "M"
        test    al, [xterm_buttons+si]
        jnz     .row
        mov     cl, "m"
.row:   mov     ax, [event+EVENT_Y]
        call    send_cell
.next:  inc     si
        cmp     si, 3
        jb      .each
        ret

; Sends the driver's coordinate in AX as a cell, counted from 1, and then the byte in CL.
send_cell:
        shr     ax, 1
        shr     ax, 1
        shr     ax, 1
        inc     ax
; Sends AX in decimal, and then the byte in CL. Changes AX, BX and DX.
send_number:
        mov     bx, 10
        call    .digits
        mov     al, cl
        jmp     serial_write
.digits:
        xor     dx, dx
        div     bx
        push    dx
        test    ax, ax
        jz      .last
        call    .digits
.last:  pop     ax
        add     al, "0"
        jmp     serial_write

send_csi:
        mov     al, ESC
        call    serial_write
        mov     al, "["
        jmp     serial_write
