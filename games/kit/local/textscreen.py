"""Drawing for mode 3, within the 79x24 cells that every terminal can show."""

from typing import Self

from games.kit.ansi import COLUMNS, ROWS, Colour, glyph_codes
from games.kit.cells import Box, check_cells
from hal import Machine

_VIDEO_MEMORY = 0xB8000
_PITCH = 2 * 80
_INKS, _PAPERS = frozenset(range(16)), frozenset(range(8))  # a brighter paper would blink
SINGLE, DOUBLE = "┌─┐│└┘", "╔═╗║╚╝"


class TextScreen:
    """Cells count from 0, 0 at the top left. Nothing appears until `show`."""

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
        if not type(column) is type(row) is int:
            check_cells(column=column, row=row)
        if ink not in _INKS or not (paper is None or paper in _PAPERS):
            raise ValueError(f"ink must be 0-15 and paper 0-7, not {ink!r} and {paper!r}")
        codes = glyph_codes(text)[max(-column, 0) : max(right_edge - column, 0)]
        if not 0 <= row < ROWS:
            return
        start = row * _PITCH + 2 * max(column, 0)
        end = start + 2 * len(codes)
        self._cells[start:end:2] = codes
        attributes = slice(start + 1, end, 2)
        if paper is None:
            self._cells[attributes] = [under & 0xF0 | ink for under in self._cells[attributes]]
        else:
            self._cells[attributes] = bytes([paper << 4 | ink]) * len(codes)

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

    def window(
        self,
        column: int,
        row: int,
        width: int,
        height: int,
        title: str | None = None,
        ink: Colour = Colour.GREY,
        paper: Colour = Colour.BLACK,
    ) -> "TextWindow":
        """With a `title`, even an empty one, its outermost cells are a frame."""
        check_cells(column=column, row=row, width=width, height=height)
        box, edge = Box(column, row, width, height), title is not None
        if min(width, height) <= 2 * edge:
            raise ValueError(f"a window of {width}x{height} has no room for text")
        if min(column, row) < 0 or column + width > COLUMNS or row + height > ROWS:
            raise ValueError(f"a window must lie within {COLUMNS} columns and {ROWS} rows")
        inside = Box(column + edge, row + edge, width - 2 * edge, height - 2 * edge)
        window = TextWindow(self, box, inside, ink, paper)
        if title is not None:
            self.frame(box, ink, paper, DOUBLE)
            heading = f" {title} "[: width - 2] * bool(title)
            self.text(box.centred(heading), row, heading, ink)
        window.clear()
        return window

    def _take(self, box: Box) -> list[bytearray]:
        return [self._cells[span] for span in _spans(box)]

    def _put(self, box: Box, rows: list[bytearray]) -> None:
        for span, cells in zip(_spans(box), rows, strict=False):
            self._cells[span] = cells

    def show(self) -> None:
        if self._cells != self._shown:
            self._shown = bytes(self._cells)
            self._pc.interrupt(0x33, ax=0x02)  # the mouse pointer is in this memory too
            self._pc.write(_VIDEO_MEMORY, self._shown)
            self._pc.interrupt(0x33, ax=0x01)


def _spans(box: Box) -> list[slice]:
    starts = (row * _PITCH + 2 * box.column for row in range(box.row, box.row + box.height))
    return [slice(start, start + 2 * box.width) for start in starts]


class TextWindow:
    """A part of the screen in which text wraps and scrolls, as in Turbo Pascal's Crt unit."""

    def __init__(self, screen: TextScreen, box: Box, inside: Box, ink: Colour, paper: Colour):
        self._screen, self._box, self._inside = screen, box, inside
        self._covered = screen._take(box)
        self._column = self._row = 0
        self.colour(ink, paper)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def colour(self, ink: Colour, paper: Colour | None = None) -> None:
        """For what is written next."""
        if paper is not None and Colour(paper) > Colour.GREY:
            raise ValueError(f"{Colour(paper).name} is too bright for a background")
        self._ink = Colour(ink)
        if paper is not None:
            self._paper = paper

    def move_to(self, column: int, row: int) -> None:
        check_cells(column=column, row=row)
        if not (0 <= column < self._inside.width and 0 <= row < self._inside.height):
            raise ValueError(f"column {column}, row {row} is outside the window")
        self._column, self._row = column, row

    def goto(self, column: int, row: int) -> None:
        """The older name of `move_to`. A door's `goto` takes the row first."""
        self.move_to(column, row)

    def clear(self) -> None:
        self._screen.fill(self._inside, self._paper)
        self.move_to(0, 0)

    def write(self, text: str) -> None:
        """`\\n` starts a new line."""
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {text!r}")
        inside = self._inside
        for character in text:
            if character == "\n" or self._column == inside.width:
                self._new_line()
            if character != "\n":
                place = inside.column + self._column, inside.row + self._row
                self._screen.text(*place, character, self._ink, self._paper)
                self._column += 1

    def close(self) -> None:
        """Put back what the window covered."""
        self._screen._put(self._box, self._covered)

    def _new_line(self) -> None:
        screen, inside = self._screen, self._inside
        self._column, self._row = 0, self._row + 1
        if self._row == inside.height:
            self._row -= 1
            screen._put(inside, screen._take(inside)[1:])
            screen.fill(inside._replace(row=inside.row + self._row, height=1), self._paper)
