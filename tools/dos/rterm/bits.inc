; The bits of an update: plain numbers, lengths, and choices among 16 things.
;
; BP holds the unread bits of a byte at its top, followed by a one that marks their end. So BP is
; reserved throughout the decoder.

NO_BITS         equ 8000h
LONGEST_LENGTH  equ 11                  ; digits; a screen has fewer than 2,048 cells
; Each list has the 16 choices of one context, the likeliest first. These are offsets in `lists`.
LIST_SIZE       equ 16
COLOUR_LISTS    equ 0
WAY_LISTS       equ 256 * LIST_SIZE
CODE_LISTS      equ WAY_LISTS + 16 * LIST_SIZE
LISTS_SIZE      equ CODE_LISTS + 8 * LIST_SIZE

; Reads one bit into CF. Changes only BP.
%macro READ_BIT 0
        add     bp, bp
        jnz     %%read
        call    refill
%%read:
%endmacro

; Reads into AL a choice from the list at offset BX. Ranks 0 to 3 are that many ones and a zero; the
; others are four ones and four bits. From second place the choice moves to first, and from any
; later place to second. Changes only AX and BP.
%macro READ_CHOICE 0
        mov     al, [lists+bx]
        add     bp, bp
        jnc     %%read
        call    finish_choice
%%read:
%endmacro

section .bss
        alignb  2
next_byte:      resw    1
bytes_left:     resw    1
lists:          resb    LISTS_SIZE

section .text
bits_reset:
        mov     di, lists
        xor     al, al
.entry: stosb
        inc     al
        and     al, LIST_SIZE - 1
        cmp     di, lists + LISTS_SIZE
        jb      .entry
        ret

; An update starts a packet, so whatever is left of this one is padding.
bits_begin_update:
        mov     word [bytes_left], 0
        mov     bp, NO_BITS
        ret

; Takes the next byte into BP, and its first bit into CF. All else in RTERM happens inside here.
refill: push    ax
        push    si
        sub     word [bytes_left], 1
        jc      .next_packet
        mov     si, [next_byte]
.take:  lodsb
        mov     [next_byte], si
        mov     ah, al
        mov     al, 80h
        mov     bp, ax
        pop     si
        pop     ax
        add     bp, bp
        ret
.next_packet:
        push    bx
        push    cx
        push    dx
        push    di
        call    next_picture_packet
        dec     cx
        mov     [bytes_left], cx
        pop     di
        pop     dx
        pop     cx
        pop     bx
        jmp     .take

; Returns AX = a number of CX bits.
read_number:
        xor     ax, ax
; Shifts CX more bits into AX.
read_digits:
        READ_BIT
        rcl     ax, 1
        loop    read_digits
        ret

; Returns AX = a length of 1 or more: a zero for each digit after the first, then all the digits.
read_length:
        xor     cx, cx
        mov     ax, 1
.zero:  READ_BIT
        jc      .digits
        inc     cx
        cmp     cx, LONGEST_LENGTH
        jb      .zero
        jmp     refuse
.digits:
        test    cx, cx
        jnz     read_digits
        ret

; The rest of READ_CHOICE, once it has shifted a one out of BP. ZF is set if that was the end mark.
finish_choice:
        jnz     .later
        call    refill
        jc      .later
        ret
.later: push    di
        mov     di, 1
.ones:  READ_BIT
        jnc     .ranked
        inc     di
        cmp     di, 4
        jb      .ones
        push    cx
        mov     cx, di
        call    read_number
        pop     cx
        mov     di, ax
.ranked:
        mov     al, [lists+bx+di]
        test    di, di
        jz      .put
.move:  mov     ah, [lists+bx+di-1]
        mov     [lists+bx+di], ah
        dec     di
        cmp     di, 1
        ja      .move
.put:   mov     [lists+bx+di], al
        pop     di
        ret
