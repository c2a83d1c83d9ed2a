; Changes of the video mode.

section .bss
video_mode:     resb    1

section .text
; Sets mode AL, which clears the screen.
display_set:
        push    ax
        call    pointer_hide
        pop     ax
        mov     [video_mode], al
        mov     byte [status_is_up], 0
        xor     ah, ah
        int     10h
        jmp     mouse_follow_mode
