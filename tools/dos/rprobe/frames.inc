; Frames on the line: FLAG, the content, its CRC (high byte first), FLAG.
; Inside a frame, a FLAG or an ESCAPE is sent as ESCAPE and then the byte with bit 5 flipped.

FLAG            equ 7Eh
ESCAPE          equ 7Dh
FLIP            equ 20h
CRC_START       equ 0FFFFh
CRC_SIZE        equ 2
LONGEST_PIECE   equ 256                 ; of a case, or of what it saw
LONGEST_FRAME   equ 5 + LONGEST_PIECE + CRC_SIZE

section .bss
frame:          resb    LONGEST_FRAME
frame_fill:     resw    1               ; more than LONGEST_FRAME once the frame is too long
frame_flip:     resb    1               ; FLIP after an ESCAPE
reply_crc:      resw    1

section .text
; Takes the byte in AL. If it ends a sound frame, returns CF clear and CX = the content's length.
frame_take:
        cmp     al, FLAG
        je      .end
        cmp     al, ESCAPE
        jne     .data
        mov     byte [frame_flip], FLIP
        jmp     .none
.data:  xor     al, [frame_flip]
        mov     byte [frame_flip], 0
        mov     bx, [frame_fill]
        mov     word [frame_fill], LONGEST_FRAME + 1
        cmp     bx, LONGEST_FRAME
        jae     .none
        mov     [frame+bx], al
        inc     bx
        mov     [frame_fill], bx
.none:  stc
        ret
.end:   xor     cx, cx
        mov     [frame_flip], cl
        xchg    cx, [frame_fill]
        cmp     cx, LONGEST_FRAME
        ja      .none
        push    cx
        mov     si, frame
        call    crc_of
        pop     cx
        test    dx, dx                  ; the CRC of data with its own CRC behind it is zero
        jnz     .none
        sub     cx, CRC_SIZE
        ret

; Returns DX = the CRC of CX bytes at DS:SI. Any DS will do.
crc_of: mov     dx, CRC_START
        jcxz    .done
.byte:  lodsb
        call    crc_add
        loop    .byte
.done:  ret

; Adds AL to the CRC in DX (CCITT, polynomial 1021h). Changes only AX and DX.
crc_add:
        push    cx
        xor     al, dh
        mov     dh, dl
        mov     dl, al
        mov     cl, 4
        shr     al, cl
        xor     dl, al                  ; DL is the quotient, which goes in at bits 0, 5 and 12
        mov     al, dl
        xor     ah, ah
        shl     ax, cl
        xor     dh, al
        shl     ax, 1
        xor     dx, ax
        pop     cx
        ret

reply_begin:
        mov     word [reply_crc], CRC_START
        mov     al, FLAG
        jmp     serial_write

; These two add AX or AL to the reply. They change only AX and DX.
reply_word:
        push    ax
        call    reply_byte
        pop     ax
        mov     al, ah
reply_byte:
        push    ax
        mov     dx, [reply_crc]
        call    crc_add
        mov     [reply_crc], dx
        pop     ax
        cmp     al, FLAG
        je      .escape
        cmp     al, ESCAPE
        jne     .send
.escape:
        mov     ah, al
        mov     al, ESCAPE
        call    serial_write
        mov     al, ah
        xor     al, FLIP
.send:  jmp     serial_write

reply_end:
        mov     ax, [reply_crc]
        xchg    al, ah
        call    reply_word
        mov     al, FLAG
        jmp     serial_write
