; A clock in milliseconds. Notes need finer time than the BIOS's 55 ms, so the timer runs 16 times
; as fast, and the BIOS gets every sixteenth tick.

PIT_COUNTER_0   equ 40h
PIT_COUNTER_2   equ 42h
PIT_CONTROL     equ 43h
TICKS_A_BIOS_TICK equ 16
TICK_MS         equ 3                   ; a tick is 3.4329 ms
TICK_MS_FRACTION equ 28369              ; of 65536

section .bss
found_timer:    resd    1
now:            resw    1               ; it wraps, so compare two times by subtracting them
now_fraction:   resw    1
ticks:          resb    1

section .text
clock_open:
        mov     al, 08h
        mov     dx, timer_interrupt
        mov     di, found_timer
        call    hook
        mov     bx, 10000h / TICKS_A_BIOS_TICK
; Starts counter 0 with the count in BX.
set_tick:
        cli
        mov     al, 36h                 ; counter 0, both bytes, square wave
        out     PIT_CONTROL, al
        mov     al, bl
        out     PIT_COUNTER_0, al
        mov     al, bh
        out     PIT_COUNTER_0, al
        sti
        ret

clock_close:
        xor     bx, bx
        call    set_tick
        mov     al, 08h
        mov     di, found_timer
        jmp     unhook

timer_interrupt:
        push    ax
        push    bx
        push    ds
        push    cs
        pop     ds
        add     word [now_fraction], TICK_MS_FRACTION
        adc     word [now], TICK_MS
        call    tones_tick
        pop     ds
        pop     bx
        add     byte [cs:ticks], 256 / TICKS_A_BIOS_TICK
        jc      .bios
        mov     al, END_OF_INTERRUPT
        out     PIC_COMMAND, al
        pop     ax
        iret
.bios:  pop     ax
        jmp     far [cs:found_timer]
