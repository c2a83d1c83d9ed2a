; The text screen: 24 rows for the far end, above the status line. It writes to the adapter's
; memory itself, because on an XT the BIOS cannot keep up with 9600 baud.

TEXT_SEGMENT    equ 0B800h
COLUMNS         equ 80
ROWS            equ 24
ROW_BYTES       equ 2 * COLUMNS

section .bss
cursor:                                 ; as a word, it is laid out as INT 10h takes it
column:         resb    1
row:            resb    1
attribute:      resb    1
wraps:          resb    1

section .text
; Shows an empty text screen, unless the text screen is up already.
text_open:
        cmp     byte [video_mode], TEXT_MODE
        je      .done
        mov     al, TEXT_MODE
        call    display_set
        mov     word [cursor], 0
        call    status_write
.done:  ret

text_show_cursor:
        mov     dx, [cursor]
        mov     ah, 02h
        xor     bh, bh
        int     10h
        ret

; Moves to row AX and column DX, or as near as the screen allows. Both are signed.
text_go:
        mov     bx, ROWS - 1
        call    .limit
        mov     [row], al
        mov     ax, dx
        mov     bx, COLUMNS - 1
        call    .limit
        mov     [column], al
        ret
.limit: test    ax, ax
        jns     .high
        xor     ax, ax
.high:  cmp     ax, bx
        jbe     .done
        mov     ax, bx
.done:  ret

; Returns AX = the cursor's row and DX = its column.
text_where:
        mov     al, [column]
        cbw
        mov     dx, ax
        mov     al, [row]
        ret

; Returns DI = the offset of the cursor's cell, and DX = that of its row. Changes AX.
text_offset:
        mov     al, ROW_BYTES
        mul     byte [row]
        mov     dx, ax
        mov     al, [column]
        cbw
        shl     ax, 1
        add     ax, dx
        mov     di, ax
        ret

; Writes the character in AL, and moves on. As in ANSI.SYS, column 80 wraps at once.
text_put:
        mov     bl, al
        call    text_offset
        mov     al, bl
        mov     cx, 1
        call    text_fill
        cmp     byte [column], COLUMNS - 1
        jae     .edge
        inc     byte [column]
.done:  ret
.edge:  cmp     byte [wraps], 0
        je      .done
        mov     byte [column], 0
text_line_feed:
        cmp     byte [row], ROWS - 1
        jae     .scroll
        inc     byte [row]
        ret
.scroll:
        mov     ax, TEXT_SEGMENT
        mov     ds, ax
        mov     es, ax
        mov     si, ROW_BYTES
        xor     di, di
        mov     cx, (ROWS - 1) * COLUMNS
        rep movsw
        push    cs
        pop     ds
        mov     cx, ROWS * ROW_BYTES
; Blanks the cells from offset DI up to offset CX.
text_erase:
        sub     cx, di
        shr     cx, 1
        mov     al, " "
; Writes the character in AL to CX cells, from offset DI.
text_fill:
        mov     bx, TEXT_SEGMENT
        mov     es, bx
        mov     ah, [attribute]
        rep stosw
        push    cs
        pop     es
        ret
