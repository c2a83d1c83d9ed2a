; A case as a real-mode program. probe.py writes its ops, as the macros below, to ops.inc.
;
;   nasm -f bin probe.asm          a .COM file, which leaves what it saw in SEEN.BIN
;   nasm -f bin -DDISK probe.asm   a boot disk for QEMU, which sends that to port E9h
;   -DHOLD                         do not end, so that the screen can be captured
;
; What is seen piles up at 60000h. 50000h-5FFFFh is free for a case's own buffers.

        cpu     386
        bits    16

SEEN    equ     6000h
LOADED  equ     2000h

%macro OUT_ 2                           ; port, value
        mov     dx, %1
        mov     al, %2
        out     dx, al
%endmacro

%macro IN_ 1                            ; port
        mov     dx, %1
        in      al, dx
        call    note
%endmacro

%macro COPY_ 3                          ; to, from, count
        push    word (%1) >> 4
        push    word (%2) >> 4
        mov     di, (%1) & 15
        mov     si, (%2) & 15
        mov     cx, %3
        call    copy
%endmacro

%macro WRITE_ 2+                        ; address, bytes
        jmp     %%end
%%data: db      %2
%%end:  push    word (%1) >> 4
        push    cs
        mov     di, (%1) & 15
        mov     si, %%data
        mov     cx, %%end - %%data
        call    copy
%endmacro

%macro READ_ 2                          ; address, count
        push    word (%1) >> 4
        mov     si, (%1) & 15
        mov     cx, %2
        call    read
%endmacro

%macro INT_ 10                          ; number, AX BX CX DX SI DI BP ES DS
        call    load
        dw      %2, %3, %4, %5, %6, %7, %8, %9, %10
        int     %1
        call    note_registers
%endmacro

%macro WAIT_ 2                          ; microseconds, high word first
        mov     cx, %1
        mov     dx, %2
        call    delay
%endmacro

%ifdef DISK
        section boot start=0 vstart=7C00h
        xor     ax, ax
        mov     ds, ax
        mov     si, packet
        mov     ah, 42h
        int     13h
        push    LOADED
        pop     ss
        xor     sp, sp
        jmp     LOADED:100h
packet: dw      16, 126, 100h, LOADED   ; size, sectors, offset, segment
        dq      1
        times   510 - ($ - $$) db 0
        dw      0AA55h
        section program start=512 vstart=100h
%else
        org     100h
%endif

        cld
        cli                             ; as in the HAL, IRQs are served only in waits
        jmp     ops

noted:  dw      0
name:   db      "SEEN.BIN", 0

; Append AL. Keeps every register.
note:   push    es
        push    di
        push    SEEN
        pop     es
        mov     di, [cs:noted]
        mov     [es:di], al
        inc     word [cs:noted]
        pop     di
        pop     es
        ret

delay:  sti
        mov     ah, 86h
        int     15h
        cli
        ret

; One byte at a time: emulators take short cuts with REP.
copy:   pop     bx
        pop     ds
        pop     es
        jcxz    .done
.byte:  lodsb
        stosb
        loop    .byte
.done:  jmp     bx

read:   pop     bx
        pop     ds
        jcxz    .done
.byte:  lodsb
        call    note
        loop    .byte
.done:  jmp     bx

; The registers follow the call. Both flags go in clear, as they do in the HAL.
load:   pop     si
        lea     ax, [si + 18]
        push    ax
        push    cs
        pop     ds
        mov     ax, [si]
        mov     bx, [si + 2]
        mov     cx, [si + 4]
        mov     dx, [si + 6]
        mov     di, [si + 10]
        mov     bp, [si + 12]
        mov     es, [si + 14]
        push    word [si + 16]
        mov     si, [si + 8]
        pop     ds
        test    sp, sp
        ret

note_registers:                         ; DI SI BP SP BX DX CX AX ES DS FLAGS
        pushf
        push    ds
        push    es
        pusha
        cld
        mov     si, sp
        push    ss
        mov     cx, 22
        call    read
        add     sp, 22
        ret

ops:
%include "ops.inc"

        mov     al, 0B8h                ; a case may have masked any IRQ
        out     21h, al
        mov     al, 0AAh                ; the end mark
        call    note
%ifdef DISK
        push    SEEN
        pop     ds
        xor     si, si
        mov     cx, [cs:noted]
        mov     dx, 0E9h
        rep outsb
%else
        push    cs
        pop     ds
        mov     dx, name
        xor     cx, cx
        mov     ah, 3Ch                 ; create
        int     21h
        mov     bx, ax
        mov     cx, [noted]
        push    SEEN
        pop     ds
        xor     dx, dx
        mov     ah, 40h                 ; write
        int     21h
        mov     ah, 3Eh                 ; close
        int     21h
%endif

%ifdef HOLD
hold:   sti
        hlt
        jmp     hold
%elifdef DISK
        out     0F4h, al                ; QEMU's isa-debug-exit
%else
        mov     ax, 4C00h
        int     21h
%endif

        times   -($ - $$ > 126 * 512) db 0      ; an error if the case does not fit
