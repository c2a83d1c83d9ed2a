"""Drawing for mode 3, within the 79x24 cells that every terminal can show."""

from games.kit.ansi import COLUMNS, ROWS, Colour, glyph_codes
from games.kit.local.widgets import Box
from hal import Machine

_VIDEO_MEMORY = 0xB8000
_PITCH = 2 * 80
SINGLE, DOUBLE = "┌─┐│└┘", "╔═╗║╚╝"


class TextScreen:
    def __init__(self, pc: Machine) -> None:
        self._pc = pc
        pc.interrupt(0x10, ax=0x0003)
        pc.interrupt(0x10, ah=0x01, cx=0x2000)  # no cursor
        self._cells = bytearray(b" \x07" * 80 * ROWS)
        self._shown = bytes(self._cells)

    def text(
        self,
        column: int,
        row: int,
        text: str,
        ink: Colour,
        paper: Colour | None = None,
        right_edge: int = COLUMNS,
    ) -> None:
        """Without `paper`, the background that is there stays."""
        codes = glyph_codes(text)[max(-column, 0) : max(right_edge - column, 0)]
        if not 0 <= row < ROWS:
            return
        start = row * _PITCH + 2 * max(column, 0)
        end = start + 2 * len(codes)
        self._cells[start:end:2] = codes
        under = self._cells[start + 1 : end : 2] if paper is None else [paper << 4] * len(codes)
        self._cells[start + 1 : end : 2] = [attribute & 0xF0 | ink for attribute in under]

    def fill(self, box: Box, paper: Colour) -> None:
        for row in range(box.row, box.row + box.height):
            self.text(box.column, row, " " * box.width, Colour.GREY, paper)

    def frame(self, box: Box, ink: Colour, paper: Colour, lines: str = SINGLE) -> None:
        top_left, across, top_right, down, bottom_left, bottom_right = list(lines)
        inside = box.width - 2
        rows = [
            top_left + across * inside + top_right,
            *[down + " " * inside + down] * (box.height - 2),
            bottom_left + across * inside + bottom_right,
        ]
        for row, text in enumerate(rows, box.row):
            self.text(box.column, row, text, ink, paper)

    def show(self) -> None:
        if self._cells != self._shown:
            self._shown = bytes(self._cells)
            self._pc.interrupt(0x33, ax=0x02)  # the mouse pointer is in this memory too
            self._pc.write(_VIDEO_MEMORY, self._shown)
            self._pc.interrupt(0x33, ax=0x01)
