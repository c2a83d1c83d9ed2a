; Scrolls mode 0Dh up by a line at each retrace, with a latch copy of the whole screen, and draws
; the new line. After SECONDS it writes how many frames it made to FRAMES.BIN.
        cpu     186
        org     100h
        mov     ax, 000Dh
        int     10h
        mov     ah, 00h
        int     1Ah
        mov     [began], dx
        push    0A000h
        pop     es
frame:  mov     dx, 3DAh
.shown: in      al, dx
        test    al, 08h
        jnz     .shown
.blank: in      al, dx
        test    al, 08h
        jz      .blank
        mov     dx, 3CEh
        mov     ax, 0105h               ; write mode 1
        out     dx, ax
        mov     si, 40
        xor     di, di
        mov     cx, 199 * 40
        es rep movsb
        mov     ax, 0205h               ; write mode 2
        out     dx, ax
        mov     al, [frames]
        mov     cx, 40
.line:  stosb
        inc     al
        loop    .line
        inc     word [frames]
        mov     ah, 00h
        int     1Ah
        sub     dx, [began]
        cmp     dx, SECONDS * 182 / 10
        jb      frame
        mov     dx, name
        xor     cx, cx
        mov     ah, 3Ch
        int     21h
        mov     bx, ax
        mov     cx, 2
        mov     dx, frames
        mov     ah, 40h
        int     21h
        ret

began:  dw      0
frames: dw      0
name:   db      "FRAMES.BIN", 0
