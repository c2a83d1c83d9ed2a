; An 8250, 16450 or 16550A, driven by interrupts in both directions: 8 bits, no parity, 1 stop bit.
; It uses the port and the speed of arguments.inc. There is no flow control, so three wires do.

RECEIVE_SIZE    equ 8192                ; both sizes are powers of two
SEND_SIZE       equ 1024

; The UART's registers, from its base address.
UART_DATA       equ 0                   ; with LCR_DLAB, 0 and 1 are the divisor
UART_IER        equ 1
UART_IIR        equ 2                   ; written, it is the FIFO control register
UART_LCR        equ 3
UART_MCR        equ 4
UART_LSR        equ 5
UART_MSR        equ 6
IER_DATA        equ 03h                 ; interrupt for a byte received, and for room to send
IIR_NONE        equ 01h
IIR_FIFOS       equ 0C0h                ; both bits are set only where the FIFOs work
FCR_ON          equ 47h                 ; enabled, emptied, and interrupting at four bytes
LCR_8N1         equ 03h
LCR_DLAB        equ 80h
MCR_DTR         equ 01h
MCR_ON          equ 0Bh                 ; DTR, RTS, and OUT2, which connects the interrupt
LSR_RECEIVED    equ 01h
LSR_ROOM        equ 20h
LSR_ALL_SENT    equ 40h

; These go through AL, and change DX. The jump gives an old chip time to recover on a fast PC.
%macro UART_IN 1
        mov     dx, [uart]
        add     dx, %1
        in      al, dx
        jmp     short $+2
%endmacro
%macro UART_OUT 2
        mov     al, %2
        mov     dx, [uart]
        add     dx, %1
        out     dx, al
        jmp     short $+2
%endmacro

section .data
usual_uarts:    dw      3F8h, 2F8h, 3E8h, 2E8h

section .bss
uart:           resw    1               ; the base address
uart_vector:    resb    1
uart_irq_bit:   resb    1
found_vector:   resd    1               ; this and the next six are how the port was found
found_divisor:  resw    1
found_ier:      resb    1
found_iir:      resb    1
found_lcr:      resb    1
found_mcr:      resb    1
found_mask:     resb    1
        alignb  2
; Each ring is written at its head and read at its tail. It is empty when they are equal.
receive_head:   resw    1
receive_tail:   resw    1
send_head:      resw    1
send_tail:      resw    1
receive_ring:   resb    RECEIVE_SIZE
send_ring:      resb    SEND_SIZE

section .text
; Finds the port, or ends the program with one line. It changes nothing yet.
serial_find:
        mov     bl, [port_digit]
        sub     bl, "1"
        xor     bh, bh
        shl     bx, 1
        push    ds
        mov     ax, BIOS_DATA
        mov     ds, ax
        mov     ax, [bx]
        pop     ds
        test    ax, ax
        jnz     .listed
        mov     ax, [usual_uarts+bx]    ; an old BIOS does not look for COM3 and COM4
.listed:
        mov     [uart], ax
        mov     word [uart_vector], 10h << 8 | 0Ch      ; ports at 3xxh have IRQ 4,
        cmp     ah, 3
        je      .test
        mov     word [uart_vector], 08h << 8 | 0Bh      ; and those at 2xxh have IRQ 3
.test:  UART_IN UART_IIR
        mov     [found_iir], al
        test    al, 30h                 ; always zero in a UART, and ones where there is none
        jnz     .missing
        ret
.missing:
        FAIL    STATUS_FAILED, "this PC has no such serial port; name another, from COM1 to COM4"

; Takes the port over, and raises DTR and RTS.
serial_open:
        mov     al, [uart_vector]
        mov     dx, serial_interrupt
        mov     di, found_vector
        call    hook
        cli
        UART_IN UART_LCR
        mov     [found_lcr], al
        mov     bx, [speed]
        mov     bx, [bx]
        call    swap_divisor
        mov     [found_divisor], bx
        UART_IN UART_IER
        mov     [found_ier], al
        UART_IN UART_MCR
        mov     [found_mcr], al
        UART_OUT UART_IER, 0
        UART_OUT UART_IIR, FCR_ON
        UART_IN UART_IIR
        cmp     al, IIR_FIFOS
        jae     .clear
        UART_OUT UART_IIR, 0            ; the first 16550 had FIFOs that lose bytes
.clear: UART_IN UART_LSR                ; reading these ends any interrupt that was pending
        UART_IN UART_DATA
        UART_IN UART_MSR
        UART_OUT UART_MCR, MCR_ON
        in      al, PIC_MASK
        mov     ah, [uart_irq_bit]
        mov     [found_mask], al
        and     [found_mask], ah
        not     ah
        and     al, ah
        out     PIC_MASK, al
        UART_OUT UART_IER, IER_DATA
        sti
        ret

; Sends what is left, and leaves the port, its vector and its IRQ as they were found.
serial_close:
        mov     bx, [send_tail]
        xor     cx, cx                  ; it gives up on a port that has stopped sending
.drain: cmp     bx, [send_tail]
        jne     serial_close
        call    serial_nudge
        call    serial_unsent
        jnz     .wait
        UART_IN UART_LSR
        test    al, LSR_ALL_SENT
        jnz     .sent
.wait:  loop    .drain
.sent:  cli
        UART_OUT UART_IER, 0
        in      al, PIC_MASK
        or      al, [found_mask]
        out     PIC_MASK, al
        cmp     byte [found_iir], IIR_FIFOS
        jae     .fifos_were_on
        UART_OUT UART_IIR, 0
.fifos_were_on:
        mov     bx, [found_divisor]
        call    swap_divisor
        UART_OUT UART_MCR, [found_mcr]
        mov     al, [uart_vector]
        mov     di, found_vector
        call    unhook
        UART_OUT UART_IER, [found_ier]
        UART_OUT UART_LCR, [found_lcr]
        sti
        ret

; Sets the divisor in BX and 8N1, and returns the divisor that was there in BX.
swap_divisor:
        UART_OUT UART_LCR, LCR_DLAB | LCR_8N1
        UART_IN UART_DATA
        xchg    al, bl
        out     dx, al
        UART_IN UART_DATA + 1
        xchg    al, bh
        out     dx, al
        UART_OUT UART_LCR, LCR_8N1
        ret

; Returns the next byte in AL, or CF set if none has come. Changes only AL and BX.
serial_read:
        mov     bx, [receive_tail]
        cmp     bx, [receive_head]
        stc
        je      .none
        mov     al, [receive_ring+bx]
        inc     bx
        and     bx, RECEIVE_SIZE - 1    ; this clears CF
        mov     [receive_tail], bx
.none:  ret

; Queues the byte in AL, and waits only if the ring is full. Changes no register.
serial_write:
        push    bx
        mov     bx, [send_head]
        mov     [send_ring+bx], al
        inc     bx
        and     bx, SEND_SIZE - 1
.wait:  cmp     bx, [send_tail]
        jne     .room
        call    serial_nudge
        jmp     .wait
.room:  mov     [send_head], bx
        pop     bx
; Starts the transmitter if it has run dry; its interrupt does the rest. Changes no register.
serial_nudge:
        push    ax
        push    bx
        push    dx
        pushf
        cli
        UART_IN UART_LSR
        mov     dx, [uart]
        call    send_if_room
        popf
        pop     dx
        pop     bx
        pop     ax
        ret

; Queues the text at SI, which ends with a zero. Changes only AL and SI.
serial_write_text:
        lodsb
        test    al, al
        jz      .done
        call    serial_write
        jmp     serial_write_text
.done:  ret

; Returns AX = the number of bytes still queued, with ZF set if there are none.
serial_unsent:
        mov     ax, [send_head]
        sub     ax, [send_tail]
        and     ax, SEND_SIZE - 1
        ret

; Given AL = the line status and DX = the base address. Any DS will do. Changes AL and BX.
send_if_room:
        test    al, LSR_ROOM
        jz      .done
        mov     bx, [cs:send_tail]
        cmp     bx, [cs:send_head]
        je      .done
        mov     al, [cs:send_ring+bx]
        out     dx, al
        inc     bx
        and     bx, SEND_SIZE - 1
        mov     [cs:send_tail], bx
.done:  ret

; It goes by the line status and not by the cause in the IIR, because an 8250 can lose its
; "room to send" interrupt when a byte arrives at the same moment.
serial_interrupt:
        push    ax
        push    bx
        push    dx
        mov     dx, [cs:uart]
.look:  add     dx, UART_LSR
        in      al, dx
        sub     dx, UART_LSR
        test    al, LSR_RECEIVED
        jz      .send
        in      al, dx
        mov     bx, [cs:receive_head]
        mov     [cs:receive_ring+bx], al
        inc     bx
        and     bx, RECEIVE_SIZE - 1
        cmp     bx, [cs:receive_tail]
        je      .look                   ; the ring is full, so the byte is dropped
        mov     [cs:receive_head], bx
        jmp     .look
.send:  call    send_if_room
        inc     dx
        inc     dx
        in      al, dx                  ; UART_IIR
        dec     dx
        dec     dx
        test    al, IIR_NONE
        jz      .look
        mov     al, END_OF_INTERRUPT
        out     PIC_COMMAND, al
        pop     dx
        pop     bx
        pop     ax
        iret
