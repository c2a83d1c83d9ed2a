"""Build Red Or Black's .ANS files from the drawings in tools/art/ansi.

A drawing is a list of commands; later ones paint over earlier ones. Rows and columns count
from 1, and `;` starts a comment line. The colours are kbgcrmny (black, blue, green, cyan, red,
magenta, brown, grey), and in capitals their bright forms, which cannot be backgrounds.

  @ink LETTER GLYPH FG BG     a shade for `pixels`; where it fills only half a cell it goes plain
  @pixels ROW COLUMN [FILL]   the lines below are half a cell high each, a colour or ink for each
                              dot, with `.` clear; `#` takes FILL's first letter on the first
                              line, its second on the second, and so on
  @area ROW COLUMN ROWS COLUMNS INK
                              a rectangle in one colour or ink
  @text ROW COLUMN FG BG      the lines below are characters, with `.` alone for an empty line

A plain colour that reaches column 79 runs on to the edge of the screen.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, product, takewhile
from pathlib import Path
from typing import NamedTuple

from games.kit import ansi
from games.kit.ansi import Colour
from hal.ansi import writer

ART = Path(__file__).parent / "art" / "ansi"
DATA = Path(__file__).parent.parent / "games" / "redorblack" / "data"
SOURCES = {
    "ROBOPEN.ANS": "title.txt",
    "ROB.ANS": "table.txt",
    "STANDING.ANS": "standings.txt",
    "NEWS.ANS": "news.txt",
    "RECORD.ANS": "record.txt",
    "FAME.ANS": "fame.txt",
    "HELP1.ANS": "help1.txt",
    "HELP2.ANS": "help2.txt",
    "GOODBYE.ANS": "goodbye.txt",
}
COLOURS = dict(zip("kbgcrmnyKBGCRMNY", Colour, strict=True))
_SHORT_RUN = 4

Pen = tuple[Colour, Colour]  # foreground and background
_PENS = [pen for pen in product(Colour, Colour) if pen[1] <= Colour.GREY and pen[0] != pen[1]]


class DrawingError(Exception):
    pass


class Cell(NamedTuple):
    glyph: str
    foreground: Colour
    background: Colour

    @property
    def plain(self) -> Colour:
        """The nearest single colour, for half a cell."""
        if self.glyph == " " or (self.glyph in "░▒" and self.background != Colour.BLACK):
            return self.background
        return self.foreground


def _solid(colour: Colour) -> Cell:
    if colour > Colour.GREY:
        return Cell("█", colour, Colour.BLACK)
    return Cell(" ", Colour.WHITE, colour)


BLANK = _solid(Colour.BLACK)


class Drawing:
    def __init__(self) -> None:
        self._inks = {letter: _solid(colour) for letter, colour in COLOURS.items()}
        self._halves: dict[tuple[int, int], Cell] = {}  # by half-row and column

    def obey(self, words: list[str], lines: list[str]) -> None:
        match words:
            case ["@ink", letter, glyph, foreground, background]:
                self._inks[letter] = Cell(glyph, COLOURS[foreground], COLOURS[background])
            case ["@pixels", row, column, *fill]:
                for y, line in enumerate(lines):
                    dots = line.replace("#", fill[0][y]) if fill else line
                    for x, dot in enumerate(dots, start=int(column)):
                        if dot != ".":
                            self._paint(2 * int(row) + y, x, self._inks[dot])
            case ["@area", row, column, rows, columns, ink]:
                for y, x in product(range(2 * int(rows)), range(int(columns))):
                    self._paint(2 * int(row) + y, int(column) + x, self._inks[ink])
            case ["@text", row, column, foreground, background]:
                for y, line in enumerate(lines, start=int(row)):
                    for x, glyph in enumerate("" if line == "." else line, start=int(column)):
                        cell = Cell(glyph, COLOURS[foreground], COLOURS[background])
                        self._paint(2 * y, x, cell)
                        self._paint(2 * y + 1, x, cell)
            case _:
                raise ValueError("no such command")

    def rows(self) -> Iterator[list[Cell]]:
        last_row = max((half // 2 for half, _ in self._halves), default=0)
        for row in range(1, last_row + 1):
            yield [self._cell(row, column) for column in range(1, ansi.COLUMNS + 1)]

    def _paint(self, half: int, column: int, cell: Cell) -> None:
        if not (1 <= half // 2 < ansi.ROWS and 1 <= column <= ansi.COLUMNS):
            raise ValueError("it runs off the screen")
        if cell.background > Colour.GREY or cell.background == cell.foreground:
            raise ValueError("the background is too bright, or the same as the foreground")
        self._halves[half, column] = cell

    def _cell(self, row: int, column: int) -> Cell:
        top, bottom = (self._halves.get((2 * row + n, column), BLANK) for n in (0, 1))
        if top == bottom:
            return top
        upper, lower = top.plain, bottom.plain
        if upper == lower:
            return _solid(upper)
        if min(upper, lower) > Colour.GREY:
            raise DrawingError(f"row {row}, column {column} holds two bright colours")
        return Cell("▀", upper, lower) if upper > lower else Cell("▄", lower, upper)


def read_drawing(path: Path) -> Drawing:
    commands: list[tuple[int, list[str], list[str]]] = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if line and not line.startswith(";"):
            if line.startswith("@") or not commands:
                commands.append((number, line.split(), []))
            else:
                commands[-1][2].append(line)
    drawing = Drawing()
    for number, words, lines in commands:
        try:
            drawing.obey(words, lines)
        except (LookupError, ValueError) as error:
            raise DrawingError(f"{path.name}, line {number}: {words[0]}: {error!r}") from error
    return drawing


def _in_pen(cell: Cell, count: int, pen: Pen) -> bytes | None:
    """What draws a run of cells without a change of colour, if anything does."""
    glyph, foreground, background = cell
    if cell == BLANK and (count > _SHORT_RUN or pen[1] != Colour.BLACK):
        return b"\x1b[%dC" % count
    if glyph == " ":
        # In many fonts a field of blocks shows its seams.
        as_blocks = background == pen[0] and count <= _SHORT_RUN
        drawn = " " if background == pen[1] else "█" if as_blocks else None
    elif (foreground, background) == pen or (glyph, foreground) == ("█", pen[0]):
        drawn = glyph
    else:
        drawn = {"▀": "▄", "▄": "▀"}.get(glyph) if (background, foreground) == pen else None
    return ansi.encode(drawn * count) if drawn else None


def _reach(runs: list[tuple[Cell, int]], pen: Pen) -> int:
    return len(list(takewhile(lambda run: _in_pen(*run, pen), runs)))


def to_ansi(drawing: Drawing) -> bytes:
    """For a cleared screen. A byte costs 4 ms at 2400 baud, so take the pen that lasts longest."""
    out = bytearray()
    pen = (Colour.GREY, Colour.BLACK)
    for row in drawing.rows():
        runs = [(cell, len(list(run))) for cell, run in groupby(row)]
        edge = runs.pop()[0] if row[-1].glyph == " " else BLANK
        for index, run in enumerate(runs):
            while not (drawn := _in_pen(*run, pen)):
                before, pen = pen, max(_PENS, key=partial(_reach, runs[index:]))
                out += writer.change(writer.select(*before), writer.select(*pen))
            out += drawn
        if edge != BLANK:
            before, pen = pen, (pen[0], edge.background)
            out += writer.change(writer.select(*before), writer.select(*pen)) + writer.CLEAR_LINE
        out += b"\r\n"
    return bytes(out) + writer.RESET


def build(art: Path = ART) -> dict[str, bytes]:
    """Each file's content, by its name."""
    return {name: to_ansi(read_drawing(art / source)) for name, source in SOURCES.items()}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.build_ansi",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--art", type=Path, default=ART, metavar="DIR", help="read from DIR")
    parser.add_argument("--out", type=Path, default=DATA, metavar="DIR", help="write to DIR")
    options = parser.parse_args(arguments)
    try:
        for name, content in build(options.art).items():
            (options.out / name).write_bytes(content)
    except (DrawingError, OSError, UnicodeDecodeError) as error:
        print(f"build_ansi: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
