; What every case begins with. A case is built as T.COM, and prints one line that begins with
; "ok", "FAIL" or "skip". Its exit status is 0, 1 or 2 likewise.
        cpu     8086
        org     100h
        jmp     begin

%macro dos 1
        mov     ax, %1
        int     21h
%endmacro

%macro text 2+                          ; point a register at these bytes and a zero
        jmp     %%end
%%text: db      %2, 0
%%end:  mov     %1, %%text
%endmacro

%macro expect 2                         ; a word and its right value; it fails if they differ
        mov     ax, %1
        mov     word [expected], %2
        call    compare
%endmacro

%macro unless 2                         ; fail with these words unless the condition holds
        j%+1    %%good
        text    si, "FAIL ", %2
        jmp     failed
%%good:
%endmacro

%macro needs 2                          ; skip the case unless the condition holds
        j%+1    %%good
        text    si, "skip it needs ", %2
        jmp     skipped
%%good:
%endmacro

%macro must 1                           ; a call that only sets the case up
        dos     %1
        %defstr %%function %1
        unless  nc, {"function ", %%function, " did not work"}
%endmacro

%macro make 2                           ; a file of that name and so many bytes
        text    dx, %1
        xor     cx, cx
        must    3C00h
        mov     bx, ax
        mov     cx, %2
        must    4000h
        must    3E00h
%endmacro

%macro open 2                           ; a name and a mode; the handle is left in BX
        text    dx, %1
        must    3D00h + %2
        mov     bx, ax
%endmacro

%macro find 1                           ; its date is then at FOUND_DATE, and so on
        mov     dx, 80h
        dos     1A00h
        text    dx, %1
        xor     cx, cx
        must    4E00h
%endmacro
FOUND_DATE equ 80h + 18h
FOUND_SIZE equ 80h + 1Ah

%macro tail 1                           ; a command tail at SI
        %strlen %%length %1
        text    si, %%length, %1, 13
%endmacro

%macro shell 1                          ; have %COMSPEC% run a line
        %strcat %%line " /C ", %1
        tail    %%line
        call    run_shell
%endmacro

%macro child 0                          ; run this program again, which goes on at `as_child`
        tail    " !"
        text    dx, "T.COM"
        call    run
%endmacro

%macro if_child 0
        cmp     byte [82h], "!"
        jne     %%parent
        cmp     byte [80h], 2
        jb      %%parent
        jmp     as_child
%%parent:
%endmacro

%macro needs_ems 0
        dos     3567h
        mov     di, 0Ah
        text    si, "EMMXXXX0"
        mov     cx, 8
        repe    cmpsb
        push    cs
        pop     es
        needs   e, "an EMS driver"
%endmacro

%macro keep_date 0                      ; today's date is put back at the end
        dos     2A00h
        mov     [%%year + 1], cx
        mov     [%%day + 1], dx
        mov     word [undo], %%year
        jmp     %%on
%%year: mov     cx, 0
%%day:  mov     dx, 0
        dos     2B00h
        ret
%%on:
%endmacro

expected: dw    0
undo:   dw      nothing                 ; a routine that puts the PC back as it was found
block:  dw      0, 0, 0, 5Ch, 0, 6Ch, 0

compare:
        cmp     ax, [expected]
        jne     .wrong
nothing equ     $
        ret
.wrong: mov     di, .got
        call    hexadecimal
        mov     ax, [expected]
        mov     di, .right
        call    hexadecimal
        mov     si, .words
        jmp     failed
.words: db      "FAIL it gave "
.got:   db      "0000h, expected "
.right: db      "0000h", 0

hexadecimal:                            ; AX, to four characters at DI
        mov     cx, 0404h
.digit: rol     ax, cl
        mov     bl, al
        and     bl, 0Fh
        cmp     bl, 10
        jb      .store
        add     bl, 7
.store: add     bl, "0"
        mov     [di], bl
        inc     di
        dec     ch
        jnz     .digit
        ret

run_shell:                              ; with the tail at SI
        mov     es, [2Ch]
        xor     di, di
.next:  cmp     byte [es:di], 0
        needs   ne, "COMSPEC"
        push    si
        text    si, "COMSPEC="
        mov     cx, 8
        repe    cmpsb
        pop     si
        je      .found
        dec     di
        mov     al, 0
        mov     ch, 80h
        repne   scasb
        jmp     .next
.found: push    es
        pop     ds
        mov     dx, di
run:    push    cs                      ; the program at DS:DX, with the tail at CS:SI
        pop     es
        mov     bx, block
        mov     [es:bx + 2], si
        mov     [es:bx + 4], cs
        mov     [es:bx + 8], cs
        mov     [es:bx + 12], cs
        dos     4B00h
        push    cs
        pop     ds
        unless  nc, "a program could not be started"
        ret

passed: text    si, "ok"
        mov     al, 0
        jmp     finish
failed: mov     al, 1
        jmp     finish
skipped:
        mov     al, 2
finish: sti
        push    cs
        pop     ds
        push    ax
        push    si
        call    [undo]
        pop     si
        call    new_line
.print: lodsb
        test    al, al
        jz      .done
        mov     dl, al
        dos     0200h
        jmp     .print
.done:  call    new_line
        pop     ax
        mov     ah, 4Ch
        int     21h

new_line:
        text    dx, 13, 10, "$"
        dos     0900h
        ret

fail_the_call:                          ; for INT 24h, so that DOS asks nobody
        mov     al, 3
        iret

begin:  cld
        mov     sp, 8000h
        mov     bx, 800h
        dos     4A00h
        mov     dx, fail_the_call
        dos     2524h
SCRATCH equ     4000h
