; The tiles that RTERM keeps, in numbered slots in all the free memory, and drawing them.

FEWEST_SLOTS    equ 256
MOST_SLOTS      equ 4096
GRAPHICS_SEGMENT equ 0A000h
SEQUENCER_PORT  equ 3C4h
MAP_MASK        equ 2
GRAPHICS_PORT   equ 3CEh
ENABLE_SET_RESET equ 1
DATA_ROTATE     equ 3
READ_MAP        equ 4
GRAPHICS_MODE   equ 5
BIT_MASK        equ 8

section .bss
        alignb  2
slots_segment:  resw    1
slot_count:     resw    1

section .text
; Counts the slots that fit, or ends the program with one line.
slots_find:
        call    first_free_segment
        mov     [slots_segment], ax
        neg     ax
        add     ax, [MEMORY_TOP]
        mov     cx, 16
        mul     cx
        mov     cx, TILE_BYTES
        div     cx
        cmp     ax, FEWEST_SLOTS
        jae     .enough
        FAIL    STATUS_FAILED, "there is too little free memory; unload a resident program"
.enough:
        cmp     ax, MOST_SLOTS
        jbe     .count
        mov     ax, MOST_SLOTS
.count: mov     [slot_count], ax
        mov     es, [slots_segment]     ; slot 0 is always blank
        xor     di, di
        xor     ax, ax
        mov     cx, TILE_BYTES / 2
        rep stosw
        push    cs
        pop     es
        ret

; Returns AX:SI = the address of slot AX. A slot is three and a half paragraphs long.
slot_address:
        mov     si, ax
        shl     ax, 1
        shl     ax, 1
        shl     ax, 1
        sub     ax, si
        shr     ax, 1
        sbb     si, si
        and     si, 8
        add     ax, [slots_segment]
        ret

; Copies slot AX to DI. Changes AX, CX, SI and DI.
slot_fetch:
        call    slot_address
        mov     ds, ax
        mov     cx, TILE_BYTES / 2
        rep movsw
        push    cs
        pop     ds
        ret

; Copies the tile at DI to slot AX.
slot_store:
        call    slot_address
        mov     es, ax
        xchg    si, di
        mov     cx, TILE_BYTES / 2
        rep movsw
        push    cs
        pop     es
        ret

; Draws slot AX in cell BX. Keeps BP.
slot_draw:
        cmp     byte [screen_is_taken], 0
        jne     .draw
        push    ax
        push    bx
        call    status_take_down
        call    take_screen
        pop     bx
        pop     ax
.draw:  call    slot_address
        xchg    ax, bx
        div     byte [columns]
        mov     cl, ah
        xor     ch, ch
        xor     ah, ah
        mul     word [cell_row_bytes]
        add     cx, ax                  ; the cell's offset on the screen
        mov     ax, GRAPHICS_SEGMENT
        mov     es, ax
        mov     ax, [columns]
        mov     ds, bx
        mov     bx, ax
        dec     bx
        mov     dx, SEQUENCER_PORT
        mov     ax, 1 << 8 | MAP_MASK
.plane: out     dx, ax
        mov     di, cx
%rep TILE_HEIGHT - 1
        movsb
        add     di, bx
%endrep
        movsb
        shl     ah, 1
        cmp     ah, 10h
        jb      .plane
        mov     ax, cs
        mov     ds, ax
        mov     es, ax
        ret

; Hides the pointer, and makes the EGA store bytes just as they are written.
take_screen:
        call    pointer_hide
        mov     byte [screen_is_taken], 1
        mov     dx, GRAPHICS_PORT
        mov     ax, ENABLE_SET_RESET
        out     dx, ax
        mov     al, DATA_ROTATE
        out     dx, ax
        mov     al, GRAPHICS_MODE
        out     dx, ax
        mov     ax, 0FFh << 8 | BIT_MASK
        out     dx, ax
        ret

; The BIOS and the mouse driver cannot read the EGA's registers, and expect all planes enabled.
give_screen_back:
        shr     byte [screen_is_taken], 1
        jnc     .done
        mov     dx, SEQUENCER_PORT
        mov     ax, 0Fh << 8 | MAP_MASK
        out     dx, ax
.done:  ret
