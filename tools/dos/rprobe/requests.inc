; The host's requests. Each has a letter, a number, and then its arguments. The reply has the
; letter in lower case and the same number. A request that makes no sense gets no reply.
;
; The buffer is a whole segment, so no offset that the host names can lie outside it.

VERSION         equ 1
BUFFER_PARAGRAPHS equ 1000h
LOWER_CASE      equ 20h
request_letter  equ frame
request_number  equ frame + 1
argument_1      equ frame + 3
argument_2      equ frame + 5

section .bss
buffer:         resw    1               ; its segment
run_number:     resw    1               ; of the last request that ran a case

section .text
buffer_find:
        call    first_free_segment
        mov     [buffer], ax
        add     ax, BUFFER_PARAGRAPHS
        jc      .short
        cmp     ax, [MEMORY_TOP]
        ja      .short
        ret
.short: FAIL    STATUS_FAILED, "there is too little free memory; unload a resident program"

; Serves the request of CX bytes in `frame`.
request_serve:
        mov     al, [request_letter]
        sub     cx, argument_1 - frame
        jb      .done
        jz      .bare
        sub     cx, 2
        jb      .done
        cmp     al, "L"
        je      load
        cmp     cx, 2
        jne     .done
        cmp     al, "F"
        je      fetch
        cmp     al, "R"
        jne     .done
        jmp     run
.bare:  cmp     al, "H"
        je      hello
        cmp     al, "Q"
        je      goodbye
        cmp     al, "S"
        jne     .done
        jmp     status
.done:  ret

; L offset, bytes: put them into the buffer. CX is their count.
load:   push    es
        mov     es, [buffer]
        mov     di, [argument_1]
        mov     si, argument_2
        rep movsb
        pop     es
        call    answer
        jmp     reply_end

; F offset, count: send those bytes of the buffer.
fetch:  call    answer
        mov     si, [argument_1]
        mov     cx, [argument_2]
        jcxz    .sent
        push    es
        mov     es, [buffer]
.byte:  es lodsb
        call    reply_byte
        loop    .byte
        pop     es
.sent:  jmp     reply_end

; Q: end.
goodbye:
        call    answer
        call    reply_end
        jmp     quit

; H: send the version, the UART's address and divisor, and the segments that nothing uses.
hello:  mov     word [run_number], 0
        call    answer
        mov     ax, VERSION
        call    reply_word
        mov     ax, [uart]
        call    reply_word
        mov     bx, [speed]
        mov     ax, [bx]
        call    reply_word
        mov     ax, [buffer]
        add     ax, BUFFER_PARAGRAPHS
        call    reply_word
        mov     ax, [MEMORY_TOP]
        call    reply_word
        jmp     reply_end

; R length, CRC: run the ops at the start of the buffer if they are whole, and reply as to S.
run:    mov     ax, [request_number]
        mov     [run_number], ax
        mov     byte [outcome], DAMAGED
        mov     cx, [argument_1]
        push    ds
        mov     ds, [buffer]
        xor     si, si
        call    crc_of
        pop     ds
        cmp     dx, [argument_2]
        jne     status
        call    board_before_case
        mov     di, [argument_1]
        call    ops_run
        call    board_after_case
; S: send the number of the last run, its outcome, and the offset of the op that it came to.
status: call    answer
        mov     ax, [run_number]
        call    reply_word
        mov     al, [outcome]
        call    reply_byte
        mov     ax, [this_op]
        call    reply_word
        jmp     reply_end

answer: call    reply_begin
        mov     al, [request_letter]
        or      al, LOWER_CASE
        call    reply_byte
        mov     ax, [request_number]
        jmp     reply_word
