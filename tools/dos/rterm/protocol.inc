; The numbers of the `tiles` protocol, under their names in docs/internals/tiles.md.

TILES_VERSION   equ 1
LONGEST_BODY    equ 256
WINDOW          equ 16
NUMBERS         equ 64

; A packet's first byte. One below KIND_ACK is data.
PICTURE_CHANNEL equ 40h
KIND_ACK        equ 80h
KIND_POLL       equ 81h
KIND_MOVE       equ 82h
KIND_BYE        equ 83h
KIND_OFFER      equ 90h
KIND_HELLO      equ 91h

; What a greeting can state.
CAN_SIMPLE      equ 02h
CAN_HELD_KEYS   equ 04h

MESSAGE_KEY     equ 1
MESSAGE_MOUSE   equ 2
MESSAGE_SHAPE   equ 3
MESSAGE_SHOWN   equ 4
MESSAGE_PLACE   equ 5
MESSAGE_CLOCK   equ 6
MESSAGE_NOTE    equ 7
MESSAGE_KEY_DOWN equ 8
MESSAGE_KEY_UP  equ 9

TILE_HEIGHT     equ 14
TILE_BYTES      equ 4 * TILE_HEIGHT     ; here, the 14 rows of plane 0 come first, and so on
