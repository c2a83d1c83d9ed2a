; RPROBE [COMn] [baud]: runs conformance cases on this PC for `retro conformance --probe`.
; docs/program/probe.md describes the protocol.
;
; The host loads a case's ops into a buffer, has them run, and fetches what they saw. It is the
; host that decides which ops are safe (hal/conformance/probe/guard.py).

%define PROGRAM "RPROBE"

%include "common/program.inc"
%include "common/arguments.inc"
%include "common/serial.inc"
%include "common/adapter.inc"
%include "rprobe/frames.inc"
%include "rprobe/requests.inc"
%include "rprobe/ops.inc"
%include "rprobe/board.inc"

section .data
greeting:
        db      "RPROBE is waiting for: retro conformance --probe LINE", CR, LF
        db      "Leave the keyboard and the mouse alone while it runs. Esc ends it.", CR, LF, 0

section .text
main:   call    read_arguments
        call    display_find
        call    serial_find
        call    buffer_find
        mov     si, greeting
        call    print
        call    board_open
        call    serial_open
        call    stopper_open
.serve: cli
        call    serial_read
        jc      .idle
        sti
        call    frame_take
        jc      .serve
        call    request_serve
        jmp     .serve
.idle:  sti                             ; no interrupt can come between these two
        hlt
        mov     ah, 1
        int     16h
        jz      .serve
        xor     ah, ah
        int     16h
        cmp     al, ESC
        jne     .serve
quit:   call    serial_close
        call    display_close
        call    board_close
        xor     al, al
        jmp     exit

END_OF_PROGRAM
