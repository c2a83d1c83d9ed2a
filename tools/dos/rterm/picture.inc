; Updates in the simple coding: a mode, a palette, and then the slot for each cell.
; hal/screens/tiles/simple/encoder.py is the other half of this.

NARROW_MODE     equ 0Dh
TALL_MODE       equ 10h
NUMBER_BITS     equ 12
; The map has a word for each cell: the slot that it shows, and from BEFORE on, its slot before.
BEFORE          equ 2 * 2048
MAP_SIZE        equ 2 * 4096
CODE_COUNT      equ 6

section .data
; A mode's number, its columns, and its rows of cells.
modes:  db      NARROW_MODE, 40, 15
        db      0Eh, 80, 15
        db      TALL_MODE, 80, 25
        align   2
codes:  dw      keep_cells, new_cell, slot_cell, next_slot_cell, copy_cells, copy_cells_from

section .bss
        alignb  2
map:            resb    MAP_SIZE
offsets:        resw    COLUMNS         ; from where each column was last copied, in the map
columns:        resw    1
cell_row_bytes: resw    1
cell_count:     resw    1               ; 0 until the session has set a mode
cell:           resw    1
code_list:      resw    1
newest_slot:    resw    1
named_slot:     resw    1
palette:        resb    17              ; the last is the border, which stays black

section .text
; The main loop. It ends only by a jump to `start_over` or `quit`.
show_pictures:
        call    bits_reset
        call    rows_reset
        xor     ax, ax
        mov     [cell_count], ax
        mov     [newest_slot], ax
        mov     [named_slot], ax
.update:
        call    bits_begin_update
        call    read_mode
        call    read_palette
        mov     word [cell], 0
        mov     word [code_list], CODE_LISTS
.code:  mov     bx, [code_list]
        READ_CHOICE
        cmp     al, CODE_COUNT
        jae     broken_picture
        cbw
        shl     ax, 1
        mov     bx, ax
        times 3 shl ax, 1
        add     ax, CODE_LISTS
        mov     [code_list], ax
        call    [codes+bx]
        mov     ax, [cell]
        cmp     ax, [cell_count]
        jb      .code
        jmp     .update

broken_picture:
        jmp     refuse

read_mode:
        mov     cx, 2
        call    read_number
        dec     ax
        jns     .set
        cmp     word [cell_count], 0
        je      broken_picture
        ret
.set:   mov     si, ax
        shl     si, 1
        add     si, ax
        mov     al, [modes+si+1]
        mov     [columns], ax
        mul     byte [modes+si+2]
        mov     [cell_count], ax
        mov     al, TILE_HEIGHT
        mul     byte [columns]
        mov     [cell_row_bytes], ax
        mov     di, map
        mov     cx, MAP_SIZE / 2 + COLUMNS      ; and `offsets` too
        xor     ax, ax
        rep stosw
        mov     al, [modes+si]
        push    bp                      ; an old video BIOS changes it
        call    display_set
        pop     bp
        ret

read_palette:
        READ_BIT
        jnc     .done
        mov     di, palette
.each:  mov     cx, 6
        call    read_number
        stosb
        cmp     di, palette + 16
        jb      .each
        push    bp
        mov     dx, palette
        mov     ax, 1002h
        int     10h
        pop     bp
.done:  ret

; Reads the length of a run into AX, and returns DX = the cell after the run.
read_run:
        call    read_length
        mov     dx, [cell]
        add     dx, ax
        cmp     dx, [cell_count]
        ja      .too_long
        ret
.too_long:
        jmp     refuse

keep_cells:
        call    read_run
        mov     [cell], dx
        ret

new_cell:
        xor     bx, bx
        mov     di, old_tile
        call    .neighbour
        mov     bx, 1
        mov     di, left_tile
        call    .neighbour
        mov     bx, [columns]
        mov     di, new_tile
        call    .neighbour
        call    read_tile
        mov     ax, [newest_slot]
        inc     ax
        cmp     ax, [slot_count]
        jb      .store
        mov     ax, 1
.store: mov     [newest_slot], ax
        mov     di, new_tile
        call    slot_store
        mov     ax, [newest_slot]
        jmp     put_and_draw
; Copies the tile that is BX cells before this one to DI.
.neighbour:
        neg     bx
        add     bx, [cell]
        shl     bx, 1
        and     bx, MAP_SIZE - 1
        mov     ax, [map+bx]
        jmp     slot_fetch

next_slot_cell:
        mov     ax, [named_slot]
        inc     ax
        jmp     named_cell
slot_cell:
        mov     cx, NUMBER_BITS
        call    read_number
named_cell:
        mov     [named_slot], ax
        cmp     ax, [slot_count]
        jb      put_and_draw
        jmp     refuse

; Gives the next cell slot AX.
put_and_draw:
        call    put_cell
        jmp     slot_draw

; Notes that the next cell has slot AX, and returns BX = that cell, with ZF set if it had it already.
put_cell:
        mov     bx, [cell]
        inc     word [cell]
        mov     si, bx
        mov     dx, ax
        xchg    dx, [map+bx+si]
        mov     [map+BEFORE+bx+si], dx
        cmp     ax, dx
        ret

copy_cells_from:
        mov     cx, NUMBER_BITS
        call    read_number
        push    ax
        call    read_run
        mov     cx, ax
        call    column_offset
        pop     ax
        push    cx
        push    di
.set:   mov     [offsets+di], ax
        call    next_column
        loop    .set
        pop     di
        pop     cx
        jmp     copy_run
copy_cells:
        call    read_run
        mov     cx, ax
        call    column_offset
; Gives each of CX cells the slot at its column's offset. DI is the first one's place in `offsets`.
copy_run:
        mov     bx, [offsets+di]
        add     bx, [cell]
        shl     bx, 1
        and     bx, MAP_SIZE - 1
        mov     ax, [map+bx]
        call    put_cell
        je      .same
        push    cx
        push    di
        call    slot_draw
        pop     di
        pop     cx
.same:  call    next_column
        loop    copy_run
        ret

; Returns DI = the place in `offsets` of the next cell's column. Changes AX.
column_offset:
        mov     ax, [cell]
        div     byte [columns]
        mov     al, ah
        cbw
        shl     ax, 1
        mov     di, ax
        ret

next_column:
        shr     di, 1
        inc     di
        cmp     di, [columns]
        jb      .within
        xor     di, di
.within:
        shl     di, 1
        ret
