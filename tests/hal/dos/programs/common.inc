; What the test programs share. Each is a .COM file that prints what it sees.
        cpu     186
        org     100h
        jmp     start

%macro DOS 1-4 bx, cx, dx               ; AX, and BX, CX and DX if they matter
        mov     dx, %4
        mov     cx, %3
        mov     bx, %2
        mov     ax, %1
        int     21h
%endmacro

%macro TEXT 2+                          ; point a register at these bytes and a zero
        jmp     %%end
%%text: db      %2, 0
%%end:  mov     %1, %%text
%endmacro

%macro NAMED 2-3 0                      ; AX, the name at DX, and CX
        TEXT    dx, %2
        DOS     %1, bx, %3
%endmacro

%macro SEE 1-*                          ; a label, and words in hexadecimal. It changes nothing.
        call    print_inline
        db      %1, 0
%rep %0 - 1
%rotate 1
        push    %1
        call    print_word
%endrep
        call    print_inline
        db      13, 10, 0
%endmacro

%macro TRY 1                            ; the label, and "ok" or the error
        jc      %%failed
        SEE     {%1, " ok"}
        jmp     %%end
%%failed:
        SEE     {%1, " failed"}, ax
%%end:
%endmacro

%macro DUMP 3                           ; a label, an offset in DS, and a count of words
        call    print_inline
        db      %1, 0
%assign at 0
%rep %3
        push    word [%2 + at]
        call    print_word
%assign at at + 2
%endrep
        SEE     ""
%endmacro

%macro SHRINK 0                         ; give back all but 64 KB
        DOS     4A00h, 1000h
%endmacro

print_character:                        ; DL
        push    ax
        mov     ah, 02h
        int     21h
        pop     ax
        ret

print_inline:
        pushf
        pusha
        mov     bp, sp
        mov     si, [bp + 18]
.next:  mov     dl, [cs:si]
        inc     si
        test    dl, dl
        jz      .done
        call    print_character
        jmp     .next
.done:  mov     [bp + 18], si
        popa
        popf
        ret

print_word:
        pushf
        pusha
        mov     bp, sp
        mov     bx, [bp + 20]
        mov     dl, " "
        call    print_character
        mov     cx, 4
.digit: rol     bx, 4
        mov     al, bl
        and     al, 0Fh
        cmp     al, 10
        sbb     al, 69h
        das
        mov     dl, al
        call    print_character
        loop    .digit
        popa
        popf
        ret     2

buffer  equ     8000h
start:
