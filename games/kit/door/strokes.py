"""Text at a place and in a colour, sent in as few bytes as can be."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from games.kit import ansi
from games.kit.ansi import Colour
from games.kit.door.arguments import require_colours, require_place, require_text
from hal.ansi import writer


class Stroke(NamedTuple):
    """The background may be a bright colour. Empty text blanks the rest of the row in it.

    `row` and `column` count from 1, as ANSI does.
    """

    row: int
    column: int
    text: str
    foreground: Colour
    background: Colour = Colour.BLACK

    @classmethod
    def at(
        cls, column: int, row: int, text: str, foreground: Colour, background: Colour = Colour.BLACK
    ) -> "Stroke":
        """The top left is 0, 0, as in the rest of the kit."""
        require_place(row, column, first=0)
        return cls(row + 1, column + 1, text, foreground, background)


class Brush(NamedTuple):
    """The terminal's cursor and colours. None means that it is not known."""

    cursor: tuple[int, int] | None = None
    colours: bytes | None = None


def encode(
    strokes: Iterable[Stroke], brush: Brush, select: Callable[[Colour, Colour], bytes]
) -> tuple[bytes, Brush]:
    data = bytearray()
    for row, column, text, foreground, background in strokes:
        require_text(text=text)
        require_colours(foreground=foreground, background=background)
        require_place(row, column)
        require_place(row, column + len(text[1:]))
        colours = select(foreground, background)
        data += writer.move(brush.cursor, row, column) + writer.change(brush.colours, colours)
        data += ansi.encode(text) or writer.CLEAR_LINE
        brush = Brush((row, column + len(text)), colours)
    return bytes(data), brush
