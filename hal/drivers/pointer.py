"""The graphics pointer: its shape, and laying it over a frame."""

import struct
from typing import NamedTuple

from hal.ega.frame import Frame

_ARROW = """
#...............
##..............
#o#.............
#oo#............
#ooo#...........
#oooo#..........
#ooooo#.........
#oooooo#........
#ooooooo#.......
#oooooooo#......
#ooooo#####.....
#oo#oo#.........
#o#.#oo#........
##..#oo#........
.....#oo#.......
.....####.......
"""


class Shape(NamedTuple):
    """As INT 33h function 09h takes it: 16 words of screen mask, then 16 of cursor mask."""

    masks: bytes
    hot_x: int = 0
    hot_y: int = 0


def _mask(ones: str) -> bytes:
    rows = (sum(0x8000 >> x for x, dot in enumerate(row) if dot in ones) for row in _ARROW.split())
    return struct.pack("<16H", *rows)


ARROW = Shape(_mask(".") + _mask("o"))


class Pointer(NamedTuple):
    shape: Shape
    x: int  # of the hot spot, in pixels of the frame
    y: int

    def lay_over(self, frame: Frame) -> None:
        """AND with the screen mask and XOR with the cursor mask, in all four planes."""
        import numpy as np

        words = np.frombuffer(self.shape.masks, "<u2").astype(">u2")
        keep, invert = np.unpackbits(words.view(np.uint8)).reshape(2, 16, 16) * np.uint8(0x0F)
        left, top = self.x - self.shape.hot_x, self.y - self.shape.hot_y
        under = frame.indices[max(top, 0) : max(top + 16, 0), max(left, 0) : max(left + 16, 0)]
        if under.size:
            down, across = max(-top, 0), max(-left, 0)
            part = np.s_[down : down + under.shape[0], across : across + under.shape[1]]
            under[:] = under & keep[part] ^ invert[part]
