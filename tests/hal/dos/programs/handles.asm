%include "common.inc"
        NAMED   3D00h, "NONE.TXT"
        TRY     "open a missing file"
        NAMED   3D00h, "NONE\NONE.TXT"
        TRY     "open in a missing folder"
        NAMED   3C00h, "longfilename.text"
        SEE     "first handle", ax
        mov     bx, ax
        TEXT    dx, "0123456789"
        DOS     4000h, bx, 10
        SEE     "written", ax
        DOS     4201h, bx, -1, -4
        SEE     "back by four", dx, ax
        DOS     3F00h, bx, 100, buffer
        SEE     "read to the end", ax, word [buffer]
        DOS     4200h, bx, 0, 5
        DOS     4000h, bx, 0
        DOS     4202h, bx, 0, 0
        SEE     "cut at five", dx, ax
        DOS     4200h, bx, 1, 0
        DOS     4000h, bx, 1, buffer
        DOS     4202h, bx, 0, 0
        SEE     "written beyond the end", dx, ax
        DOS     4500h
        mov     si, ax
        DOS     4200h, bx, 0, 2
        DOS     3E00h
        DOS     3F00h, si, 2, buffer
        SEE     "a duplicate shares the position", si, word [buffer]
        DOS     3E00h
        DOS     3E00h
        TRY     "close twice"
        NAMED   3D00h, "c:\LongFile.Tex"
        TRY     "open by the short name"
        mov     bx, ax
        DOS     4000h, bx, 1, buffer
        TRY     "write to a file opened for reading"
        DOS     4400h
        and     dx, 00BFh
        SEE     "a file on C:", dx
        DOS     3E00h
        NAMED   5B00h, "LONGFILE.TEX"
        TRY     "create what must be new"
        NAMED   3D02h, "NUL"
        mov     bx, ax
        DOS     4400h
        and     dx, 0084h
        SEE     "NUL is a device", dx
        DOS     3E00h
        TEXT    si, "EXTENDED.TXT"
        DOS     6C00h, 2, 0, 01h
        TRY     "extended open of nothing"
%rep 2
        DOS     6C00h, 2, 0, 11h
        SEE     "open or create", cx
        mov     bx, ax
        DOS     3E00h
%endrep
        DOS     6C00h, 2, 0, 12h
        SEE     "replace", cx
        mov     bx, ax
        DOS     3E00h
        xor     si, si
more:   NAMED   3D00h, "EXTENDED.TXT"
        inc     si
        jnc     more
        SEE     "handles run out", si, ax
        DOS     4C00h
