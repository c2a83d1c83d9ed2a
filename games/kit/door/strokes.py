"""Text at a place and in a colour, sent in as few bytes as can be."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from games.kit import ansi
from games.kit.ansi import Colour
from hal.ansi import writer


class Stroke(NamedTuple):
    """The background may be a bright colour. Empty text blanks the rest of the row in it."""

    row: int
    column: int
    text: str
    foreground: Colour
    background: Colour = Colour.BLACK


class Brush(NamedTuple):
    """The terminal's cursor and colours. None means that it is not known."""

    cursor: tuple[int, int] | None = None
    colours: bytes | None = None


def check_place(row: int, column: int) -> None:
    if not (1 <= row <= ansi.ROWS and 1 <= column <= ansi.COLUMNS):
        raise ValueError(f"row {row}, column {column} is outside 24 rows of 79 columns")


def encode(
    strokes: Iterable[Stroke], brush: Brush, select: Callable[[Colour, Colour], bytes]
) -> tuple[bytes, Brush]:
    data = bytearray()
    for row, column, text, foreground, background in strokes:
        check_place(row, column)
        check_place(row, column + len(text[1:]))
        colours = select(foreground, background)
        data += writer.move(brush.cursor, row, column) + writer.change(brush.colours, colours)
        data += ansi.encode(text) or writer.CLEAR_LINE
        brush = Brush((row, column + len(text)), colours)
    return bytes(data), brush
