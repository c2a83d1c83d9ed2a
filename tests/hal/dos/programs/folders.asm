%include "common.inc"
        NAMED   3900h, "sub"
        TRY     "make"
        NAMED   3900h, "SUB"
        TRY     "make again"
        NAMED   3900h, "none\sub"
        TRY     "make in a missing folder"
        NAMED   3B00h, "none"
        TRY     "enter a missing folder"
        NAMED   3900h, "sub/deep"
        NAMED   3B00h, "\sub\.\deep\..\deep"
        TRY     "enter"
        mov     si, buffer
        DOS     4700h, 0, 0, 0
        DUMP    "current", buffer, 4
        TEXT    si, "..\Other.Text"
        mov     di, buffer
        DOS     6000h
        DUMP    "true name", buffer, 8
        NAMED   3B00h, ".."
        NAMED   3C00h, "A.TXT"
        mov     bx, ax
        DOS     4000h, bx, 3, buffer
        DOS     3E00h
        NAMED   3C00h, "B"
        mov     bx, ax
        DOS     3E00h
        DOS     1A00h, 0, 0, buffer
        NAMED   4E00h, "?.t*"
        TRY     "find"
        DUMP    "its size and name", buffer + 26, 5
        DOS     4F00h
        TRY     "find next"
        NAMED   4E00h, "*.*"
        call    count
        SEE     "files", si
        NAMED   4E00h, "*.*", 10h
        call    count
        SEE     "with folders and dots", si
        NAMED   4E00h, "*"
        call    count
        SEE     "without an extension", si
        NAMED   4E00h, "none\*.*"
        TRY     "find in a missing folder"
        NAMED   4300h, "A.TXT"
        SEE     "attributes", cx
        NAMED   4300h, "DEEP"
        and     cx, 10h
        SEE     "of a folder", cx
        TEXT    di, "DEEP\C.TXT"
        NAMED   5600h, "A.TXT"
        TRY     "rename into a folder"
        NAMED   5600h, "B"
        TRY     "rename onto a file"
        NAMED   3A00h, "DEEP"
        TRY     "remove a full folder"
        NAMED   4100h, "DEEP\C.TXT"
        TRY     "delete"
        NAMED   4100h, "DEEP\C.TXT"
        TRY     "delete again"
        NAMED   3A00h, "DEEP"
        TRY     "remove"
        DOS     1900h
        cbw
        SEE     "drive", ax
        NAMED   3B00h, "\"
        DOS     4C00h

count:  mov     si, 0
        jc      .done
.next:  inc     si
        DOS     4F00h
        jnc     .next
.done:  ret
