; The mouse, through its INT 33h driver, which also draws the pointer. Without a driver there is
; only the keyboard. Places are kept in pixels; the driver always counts 640 across.

SHAPE_SIZE      equ 4 + 64              ; the hot spot, and the two masks
ALL_MOUSE_EVENTS equ 7Fh

%macro MOUSE 1
        mov     ax, %1
        call    mouse_call
%endmacro

section .bss
        alignb  2
mouse_x:        resw    1
mouse_y:        resw    1
pointer_shape:  resb    SHAPE_SIZE
has_shape:      resb    1
has_mouse:      resb    1
has_moved:      resb    1               ; since the far end was last told
mouse_buttons:  resb    1
far_pointer_shown: resb 1               ; the program at the far end shows its pointer
reports_clicks: resb    1               ; the ANSI terminal has been asked for clicks
pointer_is_up:  resb    1
screen_is_taken: resb   1               ; the EGA's registers are set for our own drawing

section .text
mouse_find:
        push    es
        mov     ax, 3533h
        int     21h
        mov     ax, es
        pop     es
        or      ax, bx                  ; DOS 2 leaves this vector at zero
        jz      .none
        xor     ax, ax
        int     33h
        mov     [has_mouse], al
.none:  ret

mouse_call:
        cmp     byte [has_mouse], 0
        je      .none
        int     33h
.none:  ret

; Resets the driver, which hides the pointer and forgets our routine.
mouse_close:
        MOUSE   21h                     ; this reset is quick, but old drivers lack it
        inc     ax
        jz      .done
        MOUSE   00h
.done:  ret

mouse_follow_mode:
        call    mouse_close
        mov     byte [screen_is_taken], 0
        mov     cx, ALL_MOUSE_EVENTS
        mov     dx, mouse_event
        MOUSE   0Ch
        call    apply_shape
apply_place:
        mov     cx, [mouse_x]
        mov     dx, [mouse_y]
        cmp     byte [video_mode], NARROW_MODE
        jne     .place
        shl     cx, 1
.place: MOUSE   04h
        ret

; These three take the message at SI.
pointer_set_place:
        lodsw
        mov     [mouse_x], ax
        lodsw
        mov     [mouse_y], ax
        jmp     apply_place
pointer_set_shown:
        lodsb
        mov     [far_pointer_shown], al
        jmp     pointer_hide            ; the next turn shows it, if it is to be seen
pointer_set_shape:
        mov     di, pointer_shape
        mov     cx, SHAPE_SIZE
        rep movsb
        mov     byte [has_shape], 1
        call    pointer_hide
apply_shape:
        cmp     byte [has_shape], 0
        je      .done
        cmp     byte [video_mode], TEXT_MODE
        je      .done
        mov     bx, [pointer_shape]
        mov     cx, [pointer_shape+2]
        mov     dx, pointer_shape + 4
        MOUSE   09h
.done:  ret

; The driver draws at any moment and changes the EGA's registers, so the pointer is hidden whenever
; RTERM draws. Changes only AX.
pointer_hide:
        cmp     byte [pointer_is_up], 0
        je      .done
        mov     byte [pointer_is_up], 0
        MOUSE   02h
.done:  ret

pointer_show:
        call    give_screen_back
        cmp     byte [pointer_is_up], 0
        jne     .done
        mov     al, [reports_clicks]
        cmp     byte [video_mode], TEXT_MODE
        je      .decide
        cmp     byte [status_is_up], 0
        jne     .done
        mov     al, [far_pointer_shown]
.decide:
        test    al, al
        jz      .done
        mov     [pointer_is_up], al
        MOUSE   01h
.done:  ret

; The driver calls this from its interrupt, with the buttons in BL and the place in CX and DX.
mouse_event:
        push    ds
        push    cs
        pop     ds
        cmp     byte [video_mode], NARROW_MODE
        jne     .in_pixels
        shr     cx, 1
.in_pixels:
        mov     [mouse_x], cx
        mov     [mouse_y], dx
        mov     byte [has_moved], 1
        and     bl, 7
        cmp     bl, [mouse_buttons]
        je      .done
        mov     [mouse_buttons], bl
        mov     byte [has_moved], 0
        mov     ah, bl
        mov     al, MESSAGE_MOUSE
        call    input_add
.done:  pop     ds
        retf
