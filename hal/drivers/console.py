"""An ANSI-BBS terminal on the machine's own text screen.

As with ANSI.SYS, ESC [ 2 J also homes the cursor, column 80 wraps at once, and bold is bright.
As on a BBS terminal, a form feed clears the screen.
"""

import re
from itertools import islice

from hal.ansi.parser import AnsiParser, Csi, Escape, Music
from hal.ansi.writer import PC_COLOUR
from hal.bios.video import VideoBios
from hal.drivers.mouse import MouseDriver
from hal.registers import Registers
from hal.sound.music import MusicReader
from hal.sound.tune import Tune

AUTO_WRAP, CURSOR_VISIBLE, ICE_COLOURS = 7, 25, 33
MOUSE_BUTTONS, SGR_MOUSE = 1000, 1006

_RUNS = re.compile(rb"[^\x00\x07-\x0a\x0c\x0d]+|.", re.DOTALL)
_BRIGHT, _BLINK, _REVERSE, _CONCEALED = 1, 5, 7, 8
_COLOUR_ARGUMENTS = {5: 1, 2: 3}  # after 38 or 48: an index, or red, green and blue
_STYLE_OFF = {2: _BRIGHT, 22: _BRIGHT, 25: _BLINK, 27: _REVERSE, 28: _CONCEALED}


class Console:
    def __init__(
        self, video: VideoBios, mouse: MouseDriver, tune: Tune, identity: bytes = b"\x1b[?1;0c"
    ) -> None:
        """`identity` is the answer to ESC [ c."""
        self._video, self._cells, self._mouse, self._tune = video, video.cells, mouse, tune
        self._parser, self._music = AnsiParser(), MusicReader()
        self._identity, self._answers = identity, bytearray()
        self._row = self._column = 0
        self._reset()

    def feed(self, data: bytes) -> bytes:
        """Show the data, and return the terminal's answers to any questions in it."""
        self._answers.clear()
        video, page = self._video, self._cells.active_page
        self._go(*video.cursor(page))
        with self._mouse.lifted():
            for token in self._parser.feed(data):
                if isinstance(token, Csi):
                    self._obey(token)
                elif isinstance(token, Escape):
                    self._escape(token.final)
                elif isinstance(token, Music):
                    for note in self._music.notes(token.notes):
                        self._tune.add(*note)
                else:
                    for run in _RUNS.findall(token):
                        self._print(run)
        video.set_cursor(page, self._row, self._column)
        return bytes(self._answers)

    def _reset(self) -> None:
        self.modes = {AUTO_WRAP, CURSOR_VISIBLE}
        self._foreground, self._background = 7, 0
        self._styles: set[int] = set()
        self._saved = 0, 0
        self._region = 0, 255

    @property
    def attribute(self) -> int:
        front, back, styles = self._foreground, self._background, self._styles
        if _REVERSE in styles:
            front, back = back, front
        front = back if _CONCEALED in styles else front | 8 * (_BRIGHT in styles)
        return front | back << 4 | 0x80 * (_BLINK in styles)

    @property
    def _bottom(self) -> int:
        return min(self._region[1], self._cells.rows - 1)

    def _go(self, row: int, column: int) -> None:
        self._row = max(0, min(row, self._cells.rows - 1))
        self._column = max(0, min(column, self._cells.columns - 1))

    def _print(self, run: bytes) -> None:
        if run == b"\r":
            self._column = 0
        elif run == b"\n":
            self._line_feed()
        elif run == b"\f":
            self._erase("J", 2)
        elif run == b"\b":
            self._go(self._row, self._column - 1)
        elif run == b"\t":
            self._go(self._row, self._column // 8 * 8 + 8)
        elif run == b"\a":
            self._tune.beep()
        elif run != b"\0":
            self._write(run)

    def _write(self, text: bytes) -> None:
        cells, attribute, columns = self._cells, self.attribute, self._cells.columns
        for character in text:
            offset = cells.offset(cells.active_page, self._row, self._column)
            cells.put(offset, character, attribute if cells.is_text else attribute & 15, False)
            if self._column < columns - 1:
                self._column += 1
            elif AUTO_WRAP in self.modes:
                self._column = 0
                self._line_feed()

    def _line_feed(self) -> None:
        if self._row == self._bottom:
            self._scroll(self._region[0], 1)
        else:
            self._go(self._row + 1, self._column)

    def _scroll(self, top: int, up_by: int) -> None:
        self._move((top, 0, self._bottom, 255), up_by)

    def _move(self, window: tuple[int, int, int, int], up_by: int = 0) -> None:
        fill = self.attribute if self._cells.is_text else 0
        self._cells.scroll(self._cells.active_page, window, up_by, fill)

    def _escape(self, final: str) -> None:
        if final == "7":
            self._saved = self._row, self._column
        elif final == "8":
            self._go(*self._saved)
        elif final in "DE":
            self._column *= final == "D"
            self._line_feed()
        elif final == "M" and self._row == self._region[0]:
            self._scroll(self._row, -1)
        elif final == "M":
            self._go(self._row - 1, self._column)
        elif final == "c":
            self._set_modes((CURSOR_VISIBLE,), True)
            self._set_modes(tuple(self.modes & {ICE_COLOURS}), False)
            self._reset()
            self._erase("J", 2)

    def _obey(self, csi: Csi) -> None:
        row, column, count, final = self._row, self._column, csi.number(), csi.final
        moves = {
            "A": (row - count, column),
            "B": (row + count, column),
            "C": (row, column + count),
            "D": (row, column - count),
            "E": (row + count, 0),
            "F": (row - count, 0),
            "G": (row, count - 1),
            "d": (count - 1, column),
            "H": (count - 1, csi.number(1) - 1),
            "f": (count - 1, csi.number(1) - 1),
            "u": self._saved,
        }
        if csi.private:
            if csi.private in "?=" and final in ("h", "l"):
                self._set_modes(csi.parameters, final == "h")
        elif final in moves:
            self._go(*moves[final])
        elif final == "m":
            self._set_rendition(csi.parameters or (0,))
        elif final in ("J", "K") and count <= 2:  # ESC [ 3 J is for a scrollback buffer
            self._erase(final, csi.number(default=0))
        elif final in ("L", "M") and row >= self._region[0]:
            self._scroll(row, count if final == "M" else -count)
        elif final in ("S", "T"):
            self._scroll(self._region[0], count if final == "S" else -count)
        elif final in ("@", "P") and self._cells.is_text:  # graphics has no cells to read back
            self._shift_row(count if final == "P" else -count)
        elif final == "X":
            self._move((row, column, row, column + count - 1))
        elif final == "r" and count < min(csi.number(1, default=256), self._cells.rows):
            self._region = count - 1, csi.number(1, default=256) - 1
            self._go(0, 0)
        elif final == "s":
            self._saved = row, column
        elif final == "n":
            self._report(count)
        elif final == "c":
            self._answers += self._identity

    def _report(self, question: int) -> None:
        places = {
            6: (self._row + 1, self._column + 1),
            255: (self._cells.rows, self._cells.columns),
        }
        if question == 5:
            self._answers += b"\x1b[0n"
        elif question in places:
            self._answers += b"\x1b[%d;%dR" % places[question]

    def _erase(self, final: str, part: int) -> None:
        """Part 0 is from the cursor on, 1 is up to it, and 2 is all."""
        row, column = self._row, self._column
        self._move((row, column if part == 0 else 0, row, column if part == 1 else 255))
        if final == "J":
            if part != 0:
                self._move((0, 0, row - 1, 255))
            if part != 1:
                self._move((row + 1, 0, 255, 255))
            if part == 2:
                self._go(0, 0)

    def _shift_row(self, left_by: int) -> None:
        cells = self._cells
        columns = range(self._column, cells.columns)
        offsets = [cells.offset(cells.active_page, self._row, column) for column in columns]
        before = [cells.get(offset) for offset in offsets]
        for place, offset in enumerate(offsets, left_by):
            cell = before[place] if 0 <= place < len(before) else self.attribute << 8 | 0x20
            cells.put(offset, cell & 0xFF, cell >> 8, False)

    def _set_modes(self, modes: tuple[int, ...], on: bool) -> None:
        known = {AUTO_WRAP, CURSOR_VISIBLE, ICE_COLOURS, MOUSE_BUTTONS, SGR_MOUSE} & set(modes)
        self.modes = self.modes | known if on else self.modes - known
        if CURSOR_VISIBLE in known:
            self._video.set_cursor_shape(0x0607 if on else 0x2000)
        if ICE_COLOURS in known:
            self._video.interrupt(Registers(ax=0x1003, bl=not on))

    def _set_rendition(self, parameters: tuple[int, ...]) -> None:
        codes = iter(parameters)
        for code in codes:
            if code == 0:
                self._foreground, self._background, self._styles = 7, 0, set()
            elif code in (_BRIGHT, _BLINK, _REVERSE, _CONCEALED):
                self._styles.add(code)
            elif code in _STYLE_OFF:
                self._styles.discard(_STYLE_OFF[code])
            elif code in (38, 48):  # what follows is a colour that an EGA's text lacks
                list(islice(codes, _COLOUR_ARGUMENTS.get(next(codes, 0), 0)))
            elif 30 <= code <= 39:
                self._foreground = 7 if code == 39 else PC_COLOUR[code - 30]
            elif 40 <= code <= 49:
                self._background = 0 if code == 49 else PC_COLOUR[code - 40]
            elif 90 <= code <= 97:
                self._foreground = PC_COLOUR[code - 90] | 8
            elif 100 <= code <= 107:
                self._background = PC_COLOUR[code - 100]
