; Packets on the wire: ESC _, then a body and its CRC-32 in base 85, then ESC \.

CHECK_SIZE      equ 4
MOST_DIGITS     equ (LONGEST_BODY + CHECK_SIZE) / 4 * 5
NO_DIGIT        equ 0FFh
TEXT_A_TURN     equ 256                 ; bytes, so that a flood of text cannot shut out the keys
FROM_HOST       equ 1

section .data
alphabet:       db      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                db      "!#$%&()*+-;<=>?@^_`{|}~"
        align   2
splitter_state: dw      outside_packet

section .bss
        alignb  2
crc_low:        resw    256
crc_high:       resw    256
digit_of:       resb    256
digit_count:    resw    1
incoming:       resb    MOST_DIGITS + 5 ; the digits, and then in their place the bytes
outgoing:       resb    24              ; the longest that is sent, with its check and padding

section .text
packets_prepare:
        mov     di, digit_of
        mov     cx, 256
        mov     al, NO_DIGIT
        rep stosb
        mov     si, 84
        xor     bh, bh
.digit: mov     bl, [alphabet+si]
        mov     ax, si
        mov     [digit_of+bx], al
        dec     si
        jns     .digit
        mov     bx, 2 * 255
.entry: mov     ax, bx
        shr     ax, 1
        xor     dx, dx
        mov     cx, 8
.bit:   shr     dx, 1
        rcr     ax, 1
        jnc     .even
        xor     dx, 0EDB8h              ; the polynomial of zlib's CRC-32
        xor     ax, 8320h
.even:  loop    .bit
        mov     [crc_low+bx], ax
        mov     [crc_high+bx], dx
        sub     bx, 2
        jnc     .entry
        ret

; Returns DX:AX = the CRC of the CX bytes at SI, starting from DX:AX, and SI just after them.
crc32:  not     ax
        not     dx
.byte:  xor     al, [si]
        inc     si
        mov     bl, al
        xor     bh, bh
        shl     bx, 1
        mov     al, ah
        mov     ah, dl
        mov     dl, dh
        xor     dh, dh
        xor     ax, [crc_low+bx]
        xor     dx, [crc_high+bx]
        loop    .byte
        not     ax
        not     dx
        ret

; Takes what has come, up to the end of one packet. Returns with CF set if nothing had come.
take_line_input:
        call    serial_read
        jc      .done
        mov     cx, TEXT_A_TURN
.byte:  push    cx
        call    [splitter_state]
        pop     cx
        jc      .enough
        dec     cx
        jz      .enough
        call    serial_read
        jnc     .byte
.enough:
        call    finish_text
        clc
.done:  ret

; Each state takes the byte in AL, and returns with CF set after a packet.
outside_packet:
        cmp     al, ESC
        je      .escape
        call    take_text
        clc
        ret
.escape:
        mov     word [splitter_state], after_escape
        ret

after_escape:
        mov     word [splitter_state], outside_packet
        cmp     al, "\"                 ; the end of a packet that has been taken already
        je      .done
        cmp     al, "_"
        je      .packet
        push    ax
        mov     al, ESC
        call    take_text
        pop     ax
        jmp     outside_packet
.packet:
        mov     word [splitter_state], inside_packet
        mov     word [digit_count], 0
.done:  ret

inside_packet:
        mov     di, [digit_count]
.byte:  cmp     al, ESC
        je      .whole
        mov     bx, digit_of
        xlatb
        cmp     al, NO_DIGIT            ; such as XON from a relay; if it was noise, the CRC fails
        je      .next
        cmp     di, MOST_DIGITS
        jae     .too_long
        mov     [incoming+di], al
        inc     di
.next:  call    serial_read
        jnc     .byte
        mov     [digit_count], di
        clc
        ret
.too_long:
        mov     word [splitter_state], outside_packet
        ret
.whole: mov     word [splitter_state], after_escape
        call    decode_digits
        sub     cx, CHECK_SIZE
        jbe     .done
        call    take_packet
.done:  stc
        ret

; Turns the DI digits in `incoming` into bytes, and returns their number in CX.
decode_digits:
        mov     ax, 84 << 8 | 84        ; a short last group is filled with the highest digit
        mov     [incoming+di], ax
        mov     [incoming+di+2], ax
        push    di
        lea     bp, [incoming+di]
        mov     si, incoming
        mov     di, si
        xor     cx, cx
        jmp     .more
.group: push    cx
        mov     cx, 85
        lodsb
        mul     cl
        add     al, [si]
        adc     ah, 0
        mul     cx                      ; DX:AX now holds two digits, times 85
        add     al, [si+1]
        adc     ah, 0
        adc     dx, 0
        mov     bx, ax
        mov     ax, 85 * 85
        mul     dx
        xchg    ax, bx
        mov     dx, 85 * 85
        mul     dx
        add     dx, bx                  ; and now three digits, times 85 twice
        mov     bx, ax
        mov     al, [si+2]
        mul     cl
        add     al, [si+3]
        adc     ah, 0
        add     bx, ax
        adc     dx, 0
        add     si, 4
        mov     ax, dx                  ; the highest byte comes first
        xchg    al, ah
        stosw
        mov     ax, bx
        xchg    al, ah
        stosw
        pop     cx
        inc     cx
.more:  cmp     si, bp
        jb      .group
        pop     ax
        xchg    ax, cx
        sub     cx, ax                  ; each group gives one byte fewer than it has digits
        ret

; Sets ZF if the CX bytes in `incoming` have the right CRC, starting from DX:AX. Keeps CX.
is_sealed_with:
        push    cx
        or      al, FROM_HOST
        mov     si, incoming
        call    crc32
        pop     cx
        cmp     ax, [si]
        jne     .done
        cmp     dx, [si+2]
.done:  ret

; Sends the CX bytes in `outgoing` as a packet of this session.
send_packet:
        mov     ax, [session_seed]
        mov     dx, [session_seed+2]
; The same, with the CRC starting from DX:AX.
send_sealed_with:
        mov     si, outgoing
        lea     bp, [si+CHECK_SIZE]
        add     bp, cx                  ; the end of what is to be sent
        call    crc32
        mov     di, si
        stosw
        mov     ax, dx
        stosw
        xor     ax, ax
        stosw
        stosb
        mov     al, "_"
        call    send_escaped
        mov     si, outgoing
.group: mov     di, bp
        sub     di, si                  ; n bytes need only the first n + 1 digits
        lodsw
        xchg    al, ah
        mov     bx, ax
        lodsw
        xchg    al, ah
        mov     cx, 5
.divide:
        xchg    ax, bx                  ; BX:AX is divided by 85, a word at a time
        xor     dx, dx
        div     word [eighty_five]
        xchg    ax, bx
        div     word [eighty_five]
        push    dx
        loop    .divide
        mov     cl, 5
        mov     bx, alphabet
.digit: pop     ax
        test    di, di
        js      .unneeded
        xlatb
        call    serial_write
.unneeded:
        dec     di
        loop    .digit
        cmp     si, bp
        jb      .group
        mov     al, "\"
send_escaped:
        mov     ah, al
        mov     al, ESC
        call    serial_write
        mov     al, ah
        jmp     serial_write

section .data
eighty_five:    dw      85
