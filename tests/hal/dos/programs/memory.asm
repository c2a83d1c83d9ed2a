%include "common.inc"
        DOS     4800h, 100h
        TRY     "a .COM file has all memory"
        SHRINK
        TRY     "shrink"
        mov     bp, cs
        DOS     4800h, 100h
        mov     si, ax
        sub     ax, bp
        SEE     "first fit", ax
        DOS     4800h, 10h
        DOS     4800h, 80h
        mov     di, ax
        DOS     4800h, 10h
        mov     es, si
        DOS     4900h
        mov     es, di
        DOS     4900h
        DOS     5801h, 1
        DOS     4800h, 70h
        sub     ax, bp
        SEE     "best fit", ax
        DOS     5801h, 0
        DOS     4800h, 80h
        mov     es, ax
        DOS     4A00h, 200h
        SEE     "it can grow only into its gap", ax, bx
        mov     ax, es
        dec     ax
        mov     es, ax
        mov     ax, [es:1]
        sub     ax, bp
        mov     bx, [es:0]
        mov     bh, 0
        SEE     "its control block", bx, ax
        DOS     4900h
        TRY     "free what is no block"
        DOS     5801h, 2
        DOS     4800h, 100h
        add     ax, 100h
        sub     ax, [2]
        SEE     "last fit ends at the top", ax
        DOS     5801h, 0
        DOS     6200h
        sub     bx, bp
        SEE     "PSP", bx, word [0], word [32h], word [50h]
        DOS     3000h
        SEE     "version", ax
        DOS     3800h, 0, 0, buffer
        DUMP    "country", buffer, 9
        DOS     6520h, 0, 0, "q"
        SEE     "capital", dx
        DOS     4C00h
