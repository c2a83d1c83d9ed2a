; A new tile, row by row: each is one of five guesses, or else is spelt out in colours.
; hal/screens/tiles/simple/rows.py is the other half of this.
;
; A row is in CX and DX: plane 0 in CL, 1 in CH, 2 in DL and 3 in DH.

WAY_ABOVE       equ 0
WAY_REMEMBERED  equ 1
WAY_PATCHED     equ 2
WAY_OLD         equ 3
WAY_DISPLACED   equ 4
WAY_SPELT       equ 5
REMEMBERED_SIZE equ 2048 * 8            ; each place has its last row, and the one that it displaced

; Does an instruction for each plane of row DI in a tile: EACH_PLANE mov, old_tile
%macro EACH_PLANE 2
        %1      cl, [%2+di]
        %1      ch, [%2+di+TILE_HEIGHT]
        %1      dl, [%2+di+2*TILE_HEIGHT]
        %1      dh, [%2+di+3*TILE_HEIGHT]
%endmacro

section .data
hash_factor:    dw      9E37h

section .bss
        alignb  2
old_tile:       resb    TILE_BYTES      ; what the cell held
left_tile:      resb    TILE_BYTES
new_tile:       resb    TILE_BYTES      ; on entry, the tile above
change:         resd    1               ; the row before, XOR its old self
way_list:       resw    1               ; the lists for a row that follows the last one's way
remembered:     resb    REMEMBERED_SIZE

section .text
rows_reset:
        mov     di, remembered
        mov     cx, REMEMBERED_SIZE / 2
        xor     ax, ax
        rep stosw
        ret

; Reads `new_tile`.
read_tile:
        mov     di, TILE_HEIGHT - 1
        EACH_PLANE mov, new_tile
        xor     di, di
        mov     [change], di
        mov     [change+2], di
        mov     word [way_list], WAY_LISTS
.row:   call    remembered_place
        mov     bx, [way_list]
        cmp     cx, [remembered+si]
        jne     .choose
        cmp     dx, [remembered+si+2]
        jne     .choose
        add     bx, LIST_SIZE           ; two guesses agree
.choose:
        READ_CHOICE
        cmp     al, WAY_SPELT
        jbe     .known
        jmp     refuse
.known: cbw
        mov     bx, ax
        shl     bx, 1
        mov     ax, [way_lists+bx]
        mov     [way_list], ax
        jmp     [ways+bx]
.remembered:
        mov     cx, [remembered+si]
        mov     dx, [remembered+si+2]
        jmp     .store
.displaced:
        mov     cx, [remembered+si+4]
        mov     dx, [remembered+si+6]
        jmp     .found
.patched:
        mov     cx, [change]
        mov     dx, [change+2]
        EACH_PLANE xor, old_tile
        jmp     .found
.old:   EACH_PLANE mov, old_tile
        jmp     .found
.spelt: call    read_spelt_row
.found: mov     ax, [remembered+si]
        mov     bx, [remembered+si+2]
        cmp     ax, cx
        jne     .remember
        cmp     bx, dx
        je      .store
.remember:
        mov     [remembered+si], cx
        mov     [remembered+si+2], dx
        mov     [remembered+si+4], ax
        mov     [remembered+si+6], bx
.store: mov     [new_tile+di], cl
        mov     [new_tile+di+TILE_HEIGHT], ch
        mov     [new_tile+di+2*TILE_HEIGHT], dl
        mov     [new_tile+di+3*TILE_HEIGHT], dh
        mov     ax, cx
        mov     bx, dx
        EACH_PLANE xor, old_tile
        mov     [change], cx
        mov     [change+2], dx
        mov     cx, ax
        mov     dx, bx
        inc     di
        cmp     di, TILE_HEIGHT
        jae     .done
        jmp     .row
.done:  ret

section .data
ways:   dw      read_tile.found, read_tile.remembered, read_tile.patched, read_tile.old
        dw      read_tile.displaced, read_tile.spelt
way_lists:
%assign way 0
%rep WAY_SPELT + 1
        dw      WAY_LISTS + 2 * way * LIST_SIZE
%assign way way + 1
%endrep

section .text
; Returns SI = the offset in `remembered` for the row that follows the one in CX and DX. It is a
; hash of that row and of the two pixels on the left of row DI.
remembered_place:
        mov     al, [left_tile+di+2*TILE_HEIGHT]
        mov     ah, [left_tile+di+3*TILE_HEIGHT]
        mov     bl, [left_tile+di]
        mov     bh, [left_tile+di+TILE_HEIGHT]
        and     ax, 0303h
        and     bx, 0303h
        times 2 shl ax, 1
        or      ax, bx
        times 3 shl ax, 1
        add     ax, cx
        mov     si, dx
        times 5 rol dx, 1
        add     ax, dx
        mul     word [hash_factor]
        mov     dx, si
        times 2 shr ax, 1
        and     ax, REMEMBERED_SIZE - 8
        mov     si, ax
        ret

; Shifts the colour in AL into the row from the right. The pixel of the row above that falls out on
; the left is the next one's upper neighbour, so BX becomes the offset of the next pixel's list.
%macro SHIFT_PIXEL 0
        mov     bh, al
        xor     bl, bl
        shr     al, 1
        rcl     cl, 1
        rcr     bl, 1
        shr     al, 1
        rcl     ch, 1
        rcr     bl, 1
        shr     al, 1
        rcl     dl, 1
        rcr     bl, 1
        shr     al, 1
        rcl     dh, 1
        rcr     bl, 1
%endmacro

; Replaces the row above, in CX and DX, with row DI. Keeps SI and DI.
read_spelt_row:
        xor     al, al                  ; it starts from the last pixel of the tile on the left
%assign plane 3
%rep 4
        mov     ah, [left_tile+di+plane*TILE_HEIGHT]
        shr     ah, 1
        rcl     al, 1
%assign plane plane - 1
%endrep
%rep 8
        SHIFT_PIXEL
        READ_CHOICE
%endrep
        SHIFT_PIXEL
        ret
