"""The 256 characters of code page 437, as a PC shows them."""

# Python's cp437 codec leaves 00h-1Fh and 7Fh as controls; on screen they are pictures.
CP437 = (
    " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼"
    + bytes(range(0x20, 0x7F)).decode("ascii")
    + "⌂"
    + bytes(range(0x80, 0x100)).decode("cp437")
)
