"""Frames as messages, for `page/screen.js`.

A frame is cut into cells of a character's size, and those that have changed are sent. The page
keeps each cell that it has seen, so a letter or a card costs its pixels only once. It is also told
how the picture looks in each phase of blinking, so a waiting screen costs nothing.
"""

import struct

import numpy as np
from numpy.typing import NDArray

from hal import Frame

# A message's first byte is its phase. Bit 0 is set if the cursor is dark, and bit 1 if blinking
# text is. Phase 0 is the picture itself, and each other one says how it differs from that.
PHASES = range(4)
MOST_KEPT = 16_384  # cells

# Little-endian: the phase, whether to forget the kept cells first, the height of a cell, the width
# and height, the number of changed cells, the palette and the border. Three lists follow:
# - for each changed cell, 16 bits: how many places it lies after the one before, in reading order;
# - for each, 16 bits: its number among those kept, from 1, or 0 for the next new one;
# - the new ones, at two pixels a byte with the left one in the high half.
HEADER = struct.Struct("<B?HHHH48s3sx")


class Pictures:
    def __init__(self) -> None:
        self._kept: dict[bytes, int] = {}
        self._cells: NDArray[np.uint32] | None = None  # as the page has them
        self._size: tuple[int, ...] = ()
        self._colours = b"", b""

    def update(self, frame: Frame) -> bytes:
        """The message that turns the last frame into this one; empty if they are the same."""
        cells, colours = _cut(frame.indices), (frame.palette.tobytes(), bytes(frame.border))
        is_new_size = frame.indices.shape != self._size
        places = np.arange(len(cells)) if is_new_size else self._differences(cells)
        if not (len(places) or colours != self._colours):
            return b""
        self._cells, self._size, self._colours = cells, frame.indices.shape, colours
        return self._message(0, cells, places, forgets=is_new_size)

    def blink(self, phase: int, frame: Frame) -> bytes:
        """`frame` is the last one that `update` got, as it looks in this phase."""
        cells = _cut(frame.indices)
        return self._message(phase, cells, self._differences(cells), forgets=False)

    def _differences(self, cells: NDArray[np.uint32]) -> NDArray[np.intp]:
        return np.flatnonzero((cells != self._cells).any(axis=1))

    def _message(
        self, phase: int, cells: NDArray[np.uint32], places: NDArray[np.intp], forgets: bool
    ) -> bytes:
        (height, width), lines = self._size, cells.shape[1]
        if forgets := forgets or len(self._kept) + len(places) > MOST_KEPT:
            self._kept.clear()
        numbers, new = [], []
        for cell in cells[places].view(f"V{4 * lines}").ravel().tolist():
            numbers.append(number := self._kept.get(cell, 0))
            if not number:
                self._kept[cell] = len(self._kept) + 1
                new.append(cell)
        header = HEADER.pack(phase, forgets, lines, width, height, len(places), *self._colours)
        lists = np.concatenate([np.diff(places, prepend=0), numbers]).astype("<u2")
        return b"".join([header, lists.tobytes(), *new])


def _cut(indices: NDArray[np.uint8]) -> NDArray[np.uint32]:
    """A row for each cell, of a number for each of its lines. Its bytes are the pixels in pairs."""
    height, width = indices.shape
    lines = 8 if height % 14 else 14
    if height % lines or width % 8:
        indices = np.pad(indices, ((0, -height % lines), (0, -width % 8)))
    pairs = np.ascontiguousarray(indices).view("<u2")
    packed = (pairs << 4 | pairs >> 8).astype(np.uint8).view(np.uint32)
    rows, columns = len(packed) // lines, packed.shape[1]
    return np.reshape(packed.reshape(rows, lines, columns).transpose(0, 2, 1), (-1, lines))
