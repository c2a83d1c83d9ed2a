"""Guesses a new tile's pixels from those around it, so that only the surprises cost bytes.

For card art it takes about half the bytes of deflate. Both ends learn from the same pixels, so
their guesses always agree.
"""

import struct

from hal.screens.tiles.range_coder import Estimates, RangeCoder

_ROWS = struct.Struct(">14I")  # a tile: eight pixels to a word, the leftmost highest
_MOST_MEMORIES = 100_000
_SURE = 3


class PixelModel:
    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._estimates: Estimates = {}
        self._next_rows: dict[tuple[int, int], tuple[int, int]] = {}  # guess, times right
        self._next_pixels: dict[int, tuple[int, int]] = {}
        self._likely_colours: dict[int, list[int]] = {}

    def coder(self, data: bytes | None = None) -> RangeCoder:
        return RangeCoder(self._estimates, data)

    def code(self, coder: RangeCoder, tile: bytes, old: bytes, left: bytes, above: bytes) -> bytes:
        """Write `tile`, or read one in its place. `old` is what the cell held."""
        if len(self._next_pixels) + len(self._next_rows) + len(self._estimates) > _MOST_MEMORIES:
            for memory in (self._estimates, self._next_rows, self._next_pixels):
                memory.clear()
        *_, two_up, one_up = _ROWS.unpack(above)  # a row is kept with two pixels from its left
        two_up, one_up = two_up >> 28 << 32 | two_up, one_up >> 28 << 32 | one_up
        rows, change, how = [], 0, 0
        for row, old_row, beside in zip(*map(_ROWS.unpack, (tile, old, left)), strict=True):
            beside &= 0xFF
            context = one_up << 40 | two_up, beside
            guess, hits = self._next_rows.get(context, (one_up & 0xFFFFFFFF, -1))
            patched = old_row ^ change  # changed like the row before, as by an outline
            if coder.answer((0, hits, how, guess == patched), row == guess):
                row, how = guess, 1
            elif patched != guess and coder.answer((1, how, not change), row == patched):
                row, how = patched, 2
            else:
                row, how = self._code_row(coder, row, old_row, beside, one_up, two_up), 3
            self._next_rows[context] = row, min(hits + 1, _SURE) if row == guess else 0
            rows.append(row)
            change, two_up, one_up = row ^ old_row, one_up, beside << 32 | row
        return _ROWS.pack(*rows)

    def _code_row(
        self, coder: RangeCoder, row: int, old_row: int, done: int, one_up: int, two_up: int
    ) -> int:
        # The pixels to the right have not been sent yet, so the last one is repeated.
        one_up, two_up = one_up << 8 | (one_up & 15) * 0x11, two_up << 8 | (two_up & 15) * 0x11
        for shift in range(28, -4, -4):
            north, west = one_up >> shift & 0xFFFFF, done & 15
            near = (north & 0xFFF0) | west
            far = (two_up >> shift + 4 & 0xFFF) << 28 | north << 8 | done & 0xFF
            guess, hits = self._next_pixels.get(far, (-1, -1))
            colours = self._likely_colours.get(near)
            if colours is None:
                first = west, north >> 8 & 15, north >> 4 & 15
                colours = self._likely_colours[near] = list(dict.fromkeys((*first, *range(16))))
            actual, old = row >> shift & 15, old_row >> shift & 15
            kept = (done ^ old_row >> shift + 4) & 15 == 0
            up, up_right = north >> 8 & 15, north >> 4 & 15
            edges = up == north >> 12 & 15, west == done >> 4 & 15, up == two_up >> shift + 8 & 15
            tries = colours if hits < 0 else [guess, *(it for it in colours if it != guess)]
            for rank, colour in enumerate(tries):
                likeness = colour == west, colour == up, colour == up_right, kept and colour == old
                question = (rank, hits, colour == colours[0], likeness, edges) if rank < 3 else rank
                if coder.answer(question, colour == actual):
                    break
            self._next_pixels[far] = colour, min(hits + 1, _SURE) if colour == guess else 0
            if colour != colours[0]:
                colours.remove(colour)
                colours.insert(0, colour)
            done = done << 4 | colour
        return done & 0xFFFFFFFF
