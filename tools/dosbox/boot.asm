; A hard disk's boot sector that starts the .COM file behind it, for QEMU, which has no DOS.
; It gives the program the command line "COM2 115200", and INT 21h's two calls for vectors.

cpu 8086
org 7C00h

PSP             equ 1000h               ; the program's segment
MEMORY_TOP      equ 9000h
SECTORS         equ 64

        cld
        xor     ax, ax
        mov     ds, ax
        mov     si, packet
        mov     ah, 42h                 ; read, from the disk in DL
        int     13h
        mov     word [21h * 4], dos
        mov     word [21h * 4 + 2], 0
        mov     ax, PSP
        mov     es, ax
        mov     word [es:2], MEMORY_TOP
        mov     si, tail
        mov     di, 80h
        mov     cx, tail_end - tail
        rep movsb
        mov     ds, ax
        mov     ss, ax
        xor     sp, sp
        jmp     PSP:100h

dos:    cmp     ah, 4Ch                 ; exit
        je      $
        push    ax
        push    si
        mov     si, ax
        and     si, 0FFh
        times 2 shl si, 1
        cmp     ah, 35h                 ; get a vector
        jne     .set
        les     bx, [cs:si]
.set:   cmp     ah, 25h
        jne     .done
        mov     [cs:si], dx
        mov     [cs:si+2], ds
.done:  pop     si
        pop     ax
        iret

packet: dw      16, SECTORS, 100h, PSP
        dq      1
tail:   db      tail_end - tail - 1, "COM2 115200"
tail_end:
        times   510 - ($ - $$) db 0
        dw      0AA55h
