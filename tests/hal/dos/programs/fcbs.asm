%include "common.inc"
fcb     equ     buffer + 1000h
%macro FCB 2
        DOS     %1, bx, cx, fcb
        cbw
        SEE     %2, ax
%endmacro
%macro PARSE 1
        TEXT    si, %1
        mov     bp, si
        mov     di, fcb
        DOS     2901h
        cbw
        sub     si, bp
%endmacro
        PARSE   " c:ab*.t?t rest"
        SEE     "parse wildcards", ax, si
        DUMP    "into", fcb, 6
        PARSE   "record.dat"
        FCB     0F00h, "open a missing file"
        FCB     1600h, "create"
        SEE     "record size", word [fcb + 0Eh]
        TEXT    dx, "abcdefghijkl"
        DOS     1A00h
        mov     word [fcb + 0Eh], 4
        mov     byte [fcb + 20h], 0
        FCB     1500h, "write"
        FCB     1500h, "write"
        mov     word [fcb + 21h], 2
        mov     word [fcb + 23h], 0
        mov     cx, 3
        FCB     2800h, "write a block"
        SEE     "records, random record, size", cx, word [fcb + 21h], word [fcb + 10h]
        FCB     1000h, "close"
        DOS     1A00h, 0, 0, buffer
        FCB     0F00h, "open"
        mov     word [fcb + 0Eh], 8
        mov     word [fcb + 21h], 1
        FCB     2100h, "read at random"
        DUMP    "it is", buffer, 4
        FCB     1400h, "read it again"
        FCB     1400h, "read a part"
        DUMP    "it is", buffer, 4
        FCB     1400h, "read beyond the end"
        FCB     1000h, "close"
        FCB     2300h, "size"
        SEE     "in records", word [fcb + 21h]
        PARSE   "record.*"
        FCB     1100h, "find"
        DUMP    "it is", buffer, 6
        FCB     1200h, "find next"
        PARSE   "record.dat"
        TEXT    si, "renamed.dat"
        mov     di, fcb + 10h
        DOS     2901h
        FCB     1700h, "rename"
        PARSE   "renamed.d*"
        FCB     1300h, "delete"
        FCB     1300h, "delete again"
        DOS     4C00h
