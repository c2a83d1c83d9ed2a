; The command line: [COMn] [baud], in either order and either case.

section .data
port_name:      db      "COM"
port_digit:     db      "1", 0
speed:          dw      default_speed   ; its entry in `speeds`

; An entry is the UART's divisor, and then the speed as text.
SPEED_TEXT      equ 2
SPEED_SIZE      equ 9
%macro SPEED 1
%%entry:
        dw      115200 / %1
        db      %str(%1)
        times   SPEED_SIZE - ($ - %%entry) db 0
%endmacro
speeds: SPEED   300
        SPEED   1200
        SPEED   2400
        SPEED   4800
default_speed:
        SPEED   9600
        SPEED   14400
        SPEED   19200
        SPEED   28800
        SPEED   38400
        SPEED   57600
        SPEED   115200
speeds_end:

COMMAND_TAIL    equ 80h                 ; in the PSP: a length, and then the text

section .text
; Sets `port_digit` and `speed`, or ends the program with one line.
read_arguments:
        mov     bl, [COMMAND_TAIL]
        and     bx, 7Fh
        mov     si, COMMAND_TAIL + 1
        lea     bp, [si+bx]             ; the end of the text
.skip:  cmp     si, bp
        jb      .look
        ret
.look:  cmp     byte [si], " "
        ja      .word
        inc     si
        jmp     .skip
.word:  mov     di, si
.more:  inc     di
        cmp     di, bp
        jae     .whole
        cmp     byte [di], " "
        ja      .more
.whole: mov     cx, di
        sub     cx, si
        push    di
        call    take_port
        je      .taken
        call    take_speed
        je      .taken
        FAIL    STATUS_USAGE, "give COM1 to COM4 and a usual speed, as in: ", PROGRAM, " COM2 9600"
.taken: pop     si
        jmp     .skip

; These two take the word of CX characters at SI if it is theirs, and then return with ZF set.
; They keep CX, SI and BP.
take_port:
        cmp     cx, 4
        je      .name
        cmp     cx, 5
        jne     .done
        cmp     byte [si+4], ":"
        jne     .done
.name:  mov     ax, [si]
        or      ax, 2020h               ; lower case
        cmp     ax, "co"
        jne     .done
        mov     ax, [si+2]
        or      al, 20h
        cmp     al, "m"
        jne     .done
        cmp     ah, "1"
        jb      .done
        cmp     ah, "4"
        ja      .done
        mov     [port_digit], ah
        cmp     al, al
.done:  ret

take_speed:
        mov     bx, speeds
.try:   push    cx
        push    si
        lea     di, [bx+SPEED_TEXT]
        repe cmpsb
        pop     si
        pop     cx
        jne     .next
        cmp     byte [di], 0
        jne     .next
        mov     [speed], bx
        ret
.next:  add     bx, SPEED_SIZE
        cmp     bx, speeds_end - SPEED_SIZE
        jbe     .try
        ret
