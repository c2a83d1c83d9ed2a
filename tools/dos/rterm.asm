; RTERM [COMn] [baud]: a terminal for a PC with an EGA or a VGA. It is an ANSI terminal until the
; far end offers `tiles` (docs/internals/tiles.md), and then shows that program's own pixels.
;
; The picture decoder is the main loop. Whenever it needs a byte that has not come, it calls
; `take_turn`, which does everything else. So a picture is drawn while it arrives, and needs no
; buffer. Interrupts only fill and empty queues, and play the tones.

%define PROGRAM "RTERM"

%include "common/program.inc"
%include "common/arguments.inc"
%include "common/serial.inc"
%include "common/adapter.inc"
%include "rterm/protocol.inc"
%include "rterm/clock.inc"
%include "rterm/tones.inc"
%include "rterm/display.inc"
%include "rterm/text.inc"
%include "rterm/status.inc"
%include "rterm/ansi.inc"
%include "rterm/rendition.inc"
%include "rterm/input.inc"
%include "rterm/keyboard.inc"
%include "rterm/mouse.inc"
%include "rterm/ansi_input.inc"
%include "rterm/packets.inc"
%include "rterm/link.inc"
%include "rterm/session.inc"
%include "rterm/bits.inc"
%include "rterm/slots.inc"
%include "rterm/rows.inc"
%include "rterm/picture.inc"

section .text
main:   call    read_arguments
        call    display_find
        call    serial_find
        call    slots_find
        call    mouse_find
        call    packets_prepare
        call    clock_open
        call    keyboard_open
        call    serial_open
        call    text_open
        call    ansi_reset
        call    session_open
; A session's start or end comes here from any depth of calls.
start_over:
        mov     sp, stack_top
        jmp     show_pictures

; Serves the user and the line once, and sleeps if nothing has come.
take_turn:
        call    pointer_show
        call    input_serve
        call    status_serve
        call    session_serve
        call    take_line_input
        jnc     .done
        hlt
.done:  ret

quit:   call    session_close
        call    serial_close
        call    mouse_close
        call    keyboard_close
        call    clock_close
        call    speaker_off
        call    display_close
        xor     al, al
        jmp     exit

END_OF_PROGRAM
