; Moves four sprites of 16x16 pixels over a pattern at each retrace, in MODE 4 (CGA) or 13 (EGA).
; After SECONDS it writes how many frames it made to FRAMES.BIN.
        cpu     186
        org     100h
%if MODE == 4
SCREEN  equ     0B800h
PITCH   equ     80
%else
SCREEN  equ     0A000h
PITCH   equ     40
%endif
WIDTH   equ     PITCH / 20              ; bytes in 16 pixels
PATTERN equ     0EEEEh

        mov     ax, MODE
        int     10h
        push    SCREEN
        pop     es
        xor     di, di
        mov     ax, PATTERN
        mov     cx, 2000h
        rep stosw
        mov     ah, 00h
        int     1Ah
        mov     [began], dx
frame:  mov     dx, 3DAh
.shown: in      al, dx
        test    al, 08h
        jnz     .shown
.blank: in      al, dx
        test    al, 08h
        jz      .blank
        mov     bx, sprites
.next:  mov     si, ground
        call    draw
        mov     ax, [bx + 2]
        inc     ax
        cmp     ax, PITCH - WIDTH
        jbe     .moved
        xor     ax, ax
.moved: mov     [bx + 2], ax
        mov     si, figure
        call    draw
        add     bx, 4
        cmp     bx, sprites + 4 * 4
        jb      .next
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

; Copies 16 lines from SI to the sprite at BX.
draw:   imul    di, [bx], 40
        add     di, [bx + 2]
        mov     dx, 16
.line:  mov     cx, WIDTH / 2
        rep movsw
%if MODE == 4
        xor     di, 2000h               ; odd lines lie 8 KB after the even ones
        sub     di, WIDTH
        test    di, 2000h
        jnz     .down
        add     di, PITCH
%else
        add     di, PITCH - WIDTH
%endif
.down:  dec     dx
        jnz     .line
        ret

sprites: dw     20, 0, 66, 25, 110, 9, 160, 30  ; each has its line and its byte in the line
ground: times 32 dw PATTERN
figure: times 16 dw 0F33Fh, 3CAAh
began:  dw      0
frames: dw      0
name:   db      "FRAMES.BIN", 0
