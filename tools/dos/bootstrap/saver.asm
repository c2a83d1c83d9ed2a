; The last stage of `retro dos-tools --send`. It reads a file's name, its bytes and a checksum, up
; to a carriage return. If the sum is right it saves the file and prints "+"; else it prints "-".
;
; It runs wherever the loader has put it, so it has no addresses of its own.

cpu 8086

BUFFER          equ 400h
BUFFER_END      equ 0F000h
NAME_SIZE       equ 13

        mov     di, BUFFER
next:   mov     ah, 07h
        int     21h
        cmp     al, 13
        je      check
        mov     dl, al
        int     21h
        cmp     al, 13
        je      failed
        mov     ah, dl
        aad
        stosb
        cmp     di, BUFFER_END
        jb      next
        jmp     failed

check:  lea     cx, [di-BUFFER-NAME_SIZE-2]
        cmp     di, BUFFER + NAME_SIZE + 2
        jb      failed
        mov     si, BUFFER
        dec     di
        dec     di
        xor     dx, dx
        xor     ah, ah
.sum:   lodsb
        rol     dx, 1
        add     dx, ax
        cmp     si, di
        jb      .sum
        cmp     dx, [di]
        jne     failed

        push    cx
        mov     dx, BUFFER
        xor     cx, cx
        mov     ah, 3Ch                 ; create
        int     21h
        pop     cx
        jc      failed
        xchg    ax, bx
        mov     dx, BUFFER + NAME_SIZE
        mov     ah, 40h                 ; write
        int     21h
        jc      failed
        cmp     ax, cx
        jne     failed
        mov     ah, 3Eh                 ; close
        int     21h
        mov     dl, "+"
        jnc     report
failed: mov     dl, "-"
report: mov     ah, 02h
        int     21h
        mov     ax, 4C00h
        int     21h
