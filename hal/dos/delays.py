"""Makes Turbo Pascal's Delay sleep instead of count.

Its Crt unit waits in a counted loop, which keeps the host busy. Worse, many doors were patched for
fast PCs to count a fixed number of rounds, and at an AT's speed their delays last 150 times too
long. The unit sets vector 1Bh as it starts, which shows where it is even in a packed program.
"""

import re

from hal.dos.memory import Memory

CTRL_BREAK = 0x1B

_UNIT_SIZE = 0x800
_DELAY = re.compile(  # it takes its argument, returns by RETF 2, and is followed by its inner loop
    rb"\x8b\xdc\x36\x8b[\x4f\x57]\x04.{12,28}\xca\x02\x00(\x2d\x01\x00\x83\xda\x00|\x26\x3a\x05)",
    re.DOTALL,
)
_BY_THE_BIOS = bytes.fromhex(
    "8bdc"  # mov bx, sp
    "b8e803"  # mov ax, 1000
    "36f76704"  # mul word [ss:bx+4]
    "89d1"  # mov cx, dx
    "92"  # xchg dx, ax
    "b486"  # mov ah, 86h
    "cd15"  # int 15h
    "ca0200"  # retf 2
)


def replace_counted_delay(memory: Memory, segment: int) -> None:
    if found := _DELAY.search(memory.read(segment * 16, _UNIT_SIZE)):
        memory.write(segment * 16 + found.start(), _BY_THE_BIOS)
