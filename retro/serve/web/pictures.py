"""Frames as messages, for `page/screen.js`.

A frame is cut into cells of a character's size, and those that have changed are sent. The page
keeps each cell that it has seen, so a letter or a card costs its pixels only once.
"""

import struct

import numpy as np
from numpy.typing import NDArray

from hal import Frame

PICTURE = 1
MOST_KEPT = 16_384  # cells

# Little-endian: PICTURE, whether to forget the kept cells first, the height of a cell, the width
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
        height, width = size = frame.indices.shape
        cells = _cut(frame.indices, 8 if height % 14 else 14)
        colours = frame.palette.tobytes(), bytes(frame.border)
        is_new_size = size != self._size
        places = np.flatnonzero(
            np.ones(len(cells)) if is_new_size else (cells != self._cells).any(axis=1)
        )
        if not (len(places) or is_new_size or colours != self._colours):
            return b""
        self._cells, self._size, self._colours = cells, size, colours
        if forgets := is_new_size or len(self._kept) + len(places) > MOST_KEPT:
            self._kept.clear()
        numbers, new = [], []
        for cell in cells[places].view(f"V{4 * cells.shape[1]}").ravel().tolist():
            numbers.append(number := self._kept.get(cell, 0))
            if not number:
                self._kept[cell] = len(self._kept) + 1
                new.append(cell)
        header = HEADER.pack(PICTURE, forgets, cells.shape[1], width, height, len(places), *colours)
        lists = np.concatenate([np.diff(places, prepend=0), numbers]).astype("<u2")
        return b"".join([header, lists.tobytes(), *new])


def _cut(indices: NDArray[np.uint8], lines: int) -> NDArray[np.uint32]:
    """A row for each cell, of a number for each of its lines. Its bytes are the pixels in pairs."""
    height, width = indices.shape
    if height % lines or width % 8:
        indices = np.pad(indices, ((0, -height % lines), (0, -width % 8)))
    pairs = np.ascontiguousarray(indices).view("<u2")
    packed = (pairs << 4 | pairs >> 8).astype(np.uint8).view(np.uint32)
    rows, columns = len(packed) // lines, packed.shape[1]
    return np.reshape(packed.reshape(rows, lines, columns).transpose(0, 2, 1), (-1, lines))
