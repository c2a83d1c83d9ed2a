; An .EXE file with its header written out, and one relocation.
        db      "MZ"
        dw      (finish - $$) % 512, 1, 1, 2    ; bytes in the last page, pages, relocations, header
        dw      20h, 0FFFFh, 8, 100h            ; least and most extra memory, SS, SP
        dw      0, 0, 0, 1Ch, 0                 ; checksum, IP, CS, the table's place, overlay
        dw      1, 0
image:  mov     ax, (message - image) / 16
        mov     ds, ax
        xor     dx, dx
        mov     ah, 09h
        int     21h
        mov     ax, 4C00h
        int     21h
        align   16
message: db     "relocated", 13, 10, "$"
finish:
