; Carries out a case. Each op is a byte for its kind, and then its arguments.
;
; Here DS:SI is the next byte of the ops, and ES:DI is where the next byte that is seen goes. Both
; are in the buffer, so variables are reached through CS. As on hal.Machine, interrupts are served
; only in waits and in calls that enable them.

FINISHED        equ 0                   ; the outcomes
STOPPED         equ 1
DAMAGED         equ 2
REGISTER_COUNT  equ 9

section .data
op_routines:    dw      op_end, op_out, op_in, op_write, op_read, op_copy, op_int, op_wait
OP_KINDS        equ ($ - op_routines) / 2

section .bss
        alignb  2
this_op:        resw    1
stack_of_run:   resw    1               ; zero unless a case is running
handler:        resd    1
driver_vector:  resd    1
registers:      resw    REGISTER_COUNT + 1      ; the last is the flags
outcome:        resb    1

section .text
; Runs the ops, puts what they see from offset DI on, and sets `outcome`. Leaves interrupts off.
ops_run:
        cli
        mov     [stack_of_run], sp
        mov     es, [buffer]
        mov     ds, [buffer]
        xor     si, si
.next:  mov     [cs:this_op], si
        lodsb
        cmp     al, OP_KINDS
        jae     .unknown
        cbw
        shl     ax, 1
        xchg    ax, bx
        call    [cs:op_routines+bx]
        jmp     .next
.unknown:
        mov     al, DAMAGED
        jmp     leave_case

op_end: mov     al, FINISHED
; Returns from `ops_run` with the outcome in AL, from any depth and any stack.
leave_case:
        cli
        cld
        mov     bx, cs
        mov     ds, bx
        mov     es, bx
        mov     ss, bx
        mov     sp, [stack_of_run]
        mov     word [stack_of_run], 0
        mov     [outcome], al
        ret

; Any byte from the host stops a running case, which is how one that hangs is ended.
; `serial_close` takes this routine out of the vector table again.
stopper_open:
        mov     al, [uart_vector]
        mov     dx, stopper
        mov     di, driver_vector
        jmp     hook

stopper:
        pushf
        call    far [cs:driver_vector]
        cmp     word [cs:stack_of_run], 0
        je      .done
        push    ax
        mov     ax, [cs:receive_head]
        cmp     ax, [cs:receive_tail]
        pop     ax
        je      .done
        mov     al, STOPPED
        jmp     leave_case
.done:  iret

op_out: lodsw                           ; port, value
        xchg    ax, dx
        lodsb
        out     dx, al
        ret

op_in:  lodsw                           ; port
        xchg    ax, dx
        in      al, dx
        stosb
        ret

op_write:                               ; count, far pointer, bytes
        push    es
        push    di
        lodsw
        xchg    ax, cx
        les     di, [si]
        add     si, 4
        call    move
        pop     di
        pop     es
        ret

op_copy:                                ; count, far pointer from, far pointer to
        push    es
        push    di
        les     di, [si+6]
        call    op_read
        add     si, 4
        pop     di
        pop     es
        ret

op_read:                                ; count, far pointer
        push    ds
        push    si
        mov     cx, [si]
        lds     si, [si+2]
        call    move
        pop     si
        pop     ds
        add     si, 6
        ret

; Moves CX bytes one at a time, because emulators take short cuts with REP.
move:   jcxz    .done
.byte:  lodsb
        stosb
        loop    .byte
.done:  ret

; Number; a bit for each register that is not zero, and their values; a bit for each to be seen.
op_int: lodsb
        xor     ah, ah
        shl     ax, 1
        shl     ax, 1
        xchg    ax, bx
        push    ds
        xor     ax, ax
        mov     ds, ax
        lds     ax, [bx]
        mov     [cs:handler], ax
        mov     [cs:handler+2], ds
        pop     ds
        lodsw
        xchg    ax, dx
        mov     bx, registers
        mov     cx, REGISTER_COUNT
.given: xor     ax, ax
        shr     dx, 1
        jnc     .set
        lodsw
.set:   mov     [cs:bx], ax
        inc     bx
        inc     bx
        loop    .given

        in      al, PIC_MASK            ; the call must be stoppable, whatever the case has masked
        mov     ah, [cs:uart_irq_bit]
        and     ah, al
        xor     al, ah
        out     PIC_MASK, al
        push    ax
        call    call_handler
        pop     bx
        in      al, PIC_MASK
        or      al, bh
        out     PIC_MASK, al

        lodsw
        xchg    ax, dx
        mov     bx, registers
        mov     cx, REGISTER_COUNT + 1
.seen:  shr     dx, 1
        jnc     .skip
        mov     ax, [cs:bx]
        stosw
.skip:  inc     bx
        inc     bx
        loop    .seen
        ret

; Calls `handler` as an interrupt, with `registers`. Keeps DS, SI, ES and DI.
call_handler:
        push    ds
        push    si
        push    es
        push    di
        mov     ax, [cs:registers]
        mov     bx, [cs:registers+2]
        mov     cx, [cs:registers+4]
        mov     dx, [cs:registers+6]
        mov     si, [cs:registers+8]
        mov     di, [cs:registers+10]
        mov     bp, [cs:registers+12]
        mov     es, [cs:registers+14]
        mov     ds, [cs:registers+16]
        test    sp, sp                  ; ZF and CF go in clear
        pushf
        call    far [cs:handler]
        pushf
        cli
        cld
        mov     [cs:registers], ax
        mov     [cs:registers+2], bx
        mov     [cs:registers+4], cx
        mov     [cs:registers+6], dx
        mov     [cs:registers+8], si
        mov     [cs:registers+10], di
        mov     [cs:registers+12], bp
        mov     [cs:registers+14], es
        mov     [cs:registers+16], ds
        pop     word [cs:registers+18]
        pop     di
        pop     es
        pop     si
        pop     ds
        ret

op_wait:                                ; clocks of the timer, in 32 bits
        push    di
        lodsw
        xchg    ax, di
        lodsw
        xchg    ax, bp
        call    board_wait
        pop     di
        ret
