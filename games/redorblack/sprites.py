"""Small pictures made of characters, which the game puts on the table."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from games.kit.door import Colour, Stroke

Pen = tuple[Colour, Colour]  # foreground and background
Sprite = list[Stroke]


def plain(lines: Sequence[str], pen: Pen) -> Sprite:
    return [Stroke(row, 0, line, *pen) for row, line in enumerate(lines)]


def coloured(lines: Sequence[str], masks: Sequence[str], pens: Mapping[str, Pen]) -> Sprite:
    """A mask has the letter of a pen for each character, or `.` where nothing is drawn."""
    strokes = []
    for row, (line, mask) in enumerate(zip(lines, masks, strict=True)):
        column = 0
        for letter, run in groupby(mask):
            end = column + len(list(run))
            if letter != ".":
                strokes.append(Stroke(row, column, line[column:end], *pens[letter]))
            column = end
    return strokes


def placed(sprite: Sprite, row: int, column: int) -> Sprite:
    return [it._replace(row=it.row + row, column=it.column + column) for it in sprite]
