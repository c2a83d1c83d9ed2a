"""A new tile, row by row: each is one of five guesses, or else is spelt out in colours."""

import struct

from hal.screens.tiles.simple.bits import Bits, new_lists

ABOVE, REMEMBERED, PATCHED, OLD, DISPLACED, SPELT = range(6)

_ROWS = struct.Struct("<14I")  # a tile: in each row a byte for each plane, plane 0 lowest
_LOWEST_BITS = 0x01010101
_REMEMBERED_ROWS = 2048
# The colour of a pixel, from its four bits as they lie in a row.
_COLOURS = {sum((n >> plane & 1) << 8 * plane for plane in range(4)): n for n in range(16)}


def _place(above: int, beside: int) -> int:
    """Where to remember the row that follows `above`, with the row `beside` on its left."""
    high, edge = above >> 16, beside & 0x0303 | beside >> 14 & 0x0C0C
    mixed = above + (high << 5 | high >> 11) + (edge << 3) & 0xFFFF
    return (mixed * 0x9E37 & 0xFFFF) >> 5


class RowCoder:
    def __init__(self) -> None:
        self._remembered = [(0, 0)] * _REMEMBERED_ROWS  # the last two different rows in each place
        self._ways = new_lists(16)  # by the way of the row before, and whether two guesses agree
        self._colours = new_lists(256)  # by the colours to the left and above

    def code(self, bits: Bits, tile: bytes, old: bytes, left: bytes, upper: bytes) -> None:
        """`old` is what the cell held; `left` and `upper` are in the cells beside and above it."""
        above, change, way = _ROWS.unpack(upper)[-1], 0, ABOVE
        for row, old_row, beside in zip(*map(_ROWS.unpack, (tile, old, left)), strict=True):
            place = _place(above, beside)
            remembered, displaced = self._remembered[place]
            guesses = above, remembered, old_row ^ change, old_row, displaced
            ways = self._ways[2 * way + (above == remembered)]
            way = next((it for it in ways if it < SPELT and guesses[it] == row), SPELT)
            bits.choice(ways, way)
            if way == SPELT:
                self._spell(bits, row, above, beside)
            if row != remembered:
                self._remembered[place] = row, remembered
            above, change = row, row ^ old_row

    def _spell(self, bits: Bits, row: int, above: int, beside: int) -> None:
        colour = _COLOURS[beside & _LOWEST_BITS]
        for shift in range(7, -1, -1):
            recent = self._colours[colour << 4 | _COLOURS[above >> shift & _LOWEST_BITS]]
            colour = _COLOURS[row >> shift & _LOWEST_BITS]
            bits.choice(recent, colour)
