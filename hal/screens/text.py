"""The text screen for terminals without graphics: as changed cells, or reprinted whole."""

from typing import NamedTuple

from hal.ansi import writer
from hal.ansi.writer import HIDE_CURSOR, MOUSE_OFF, MOUSE_ON, SHOW_CURSOR
from hal.ega import crtc
from hal.ega.adapter import PLANE_SIZE
from hal.lines.charset import glyphs
from hal.machine import Machine
from hal.screens.screen import TerminalScreen
from hal.screens.terminal import Terminal

SETTLE_SECONDS = 0.25

Cell = tuple[int, int]  # character, attribute
_BLANK: Cell = 0x20, 0x07
_NO_GRAPHICS = b"This program shows graphics. Call with retro term or a sixel terminal."
_GRAPHICS_ARE_OFF = b"This program shows graphics. Press Ctrl-T until they are back."
_WORTH_A_MOVE = 4  # fewer unchanged cells than this are cheaper to send again than to skip


class Page(NamedTuple):
    rows: list[list[Cell]]
    cursor: tuple[int, int] | None  # row, column


def _as_seen(character: int, attribute: int) -> Cell:
    """Cells that look the same compare equal. Blink and bright backgrounds do not travel."""
    if character in (0x00, 0x20, 0xFF) or attribute & 0x0F == attribute >> 4 & 7:
        return 0x20, attribute & 0x70 | 0x07
    return character, attribute & 0x7F


def read_page(pc: Machine, in_graphics: bytes = _NO_GRAPHICS) -> Page:
    """The cells that the CRTC shows, without the mouse pointer, since the far end has its own."""
    ega, chip = pc.ega, pc.ega.crtc
    if ega.attributes.graphics:
        return Page([[(character, 0x07) for character in in_graphics]], None)
    if len(set(ega.colours())) == 1:  # blanked
        return Page([], None)
    start, rows, cursor = chip.address(crtc.START_ADDRESS), [], None
    with pc.mouse.lifted():
        for row in range(chip.lines // chip.row_height):
            first = start + row * chip.row_pitch
            span = slice(2 * first % PLANE_SIZE, 2 * first % PLANE_SIZE + 2 * chip.columns, 2)
            rows.append(list(map(_as_seen, ega.planes[0][span], ega.planes[1][span]))[:80])
            column = chip.address(crtc.CURSOR_LOCATION) - first
            if 0 <= column < chip.columns and chip.cursor_lines:
                cursor = row, column
    return Page(rows, cursor)


def rendition(attribute: int, bright_codes: bool = False) -> bytes:
    """Every colour is named, because the terminal's own may be black on white."""
    return writer.select(attribute & 15, attribute >> 4, in_full=True, bright_codes=bright_codes)


class AnsiScreen(TerminalScreen):
    """Sends the cells that have changed."""

    def __init__(self, pc: Machine, terminal: Terminal, byte_time: float) -> None:
        super().__init__(pc, terminal, byte_time)
        self._glyphs = glyphs(terminal.glyph_set)
        self._top = 0  # the first row shown, where the terminal has too few
        self._forget_screen()

    def _forget_screen(self) -> None:
        self._shown: list[list[Cell]] = []
        self._cursor: tuple[int, int] | None = None
        self._place: tuple[int, int] | None = None
        self._attribute: int | None = None

    def _to_pixels(self, x: int, y: int) -> tuple[int, int]:
        return super()._to_pixels(x, y + self._top)

    def update(self) -> bytes:
        if self._sent_changes == self._pc.ega.changes:
            return b""
        is_by_choice = self.caption and self._terminal.sixel
        page = read_page(self._pc, _GRAPHICS_ARE_OFF if is_by_choice else _NO_GRAPHICS)
        height, width = min(self._terminal.rows, 50), min(self._terminal.columns, 80)
        self._sent_changes = self._pc.ega.changes
        out = bytearray()
        if not self._shown:
            out += rendition(_BLANK[1]) + writer.CLEAR_SCREEN + HIDE_CURSOR
            out += MOUSE_ON * self._terminal.mouse + self._alt_on
            self._shown = [[_BLANK] * width for _ in range(height)]
        if page.cursor:
            self._top = max(page.cursor[0] - height + 1, min(self._top, page.cursor[0]))
        else:
            self._top = 0
        for row, shown in enumerate(self._shown):
            cells = page.rows[row + self._top] if row + self._top < len(page.rows) else []
            cells = (cells + [_BLANK] * width)[:width]
            if row == height - 1:
                cells[-1] = _BLANK  # writing the very last cell scrolls some terminals
            if cells != shown:
                self._write_row(out, row, cells)
        self._write_cursor(out, page.cursor and (page.cursor[0] - self._top, page.cursor[1]))
        return bytes(out)

    def _write_row(self, out: bytearray, row: int, cells: list[Cell]) -> None:
        shown, self._shown[row] = self._shown[row], cells
        for column, cell in enumerate(cells):
            if cell == shown[column]:
                continue
            first = column
            if (
                self._place
                and self._place[0] == row
                and 0 < column - self._place[1] < _WORTH_A_MOVE
            ):
                first = self._place[1]
            self._move(out, (row, first))
            for character, attribute in cells[first : column + 1]:
                same_paper = self._attribute is not None and self._attribute >> 4 == attribute >> 4
                if attribute != self._attribute and not (character == 0x20 and same_paper):
                    self._use(out, attribute)
                out += self._glyphs[character]
            # At the right edge, terminals wrap in different ways.
            self._place = (row, column + 1) if column + 1 < len(cells) else None

    def _use(self, out: bytearray, attribute: int) -> None:
        is_bright = self._terminal.bright_codes
        before = None if self._attribute is None else rendition(self._attribute, is_bright)
        out += writer.change(before, rendition(attribute, is_bright))
        self._attribute = attribute

    def _move(self, out: bytearray, place: tuple[int, int]) -> None:
        cursor = self._place and (self._place[0] + 1, self._place[1] + 1)
        out += writer.move(cursor, place[0] + 1, place[1] + 1)
        self._place = place

    def _write_cursor(self, out: bytearray, cursor: tuple[int, int] | None) -> None:
        if cursor:
            self._move(out, cursor)
        if bool(cursor) != bool(self._cursor):
            out += SHOW_CURSOR if cursor else HIDE_CURSOR
        self._cursor = cursor

    def finish(self) -> bytes:
        used = [row for row, cells in enumerate(self._shown, 1) if set(cells) != {_BLANK}]
        modes = MOUSE_OFF * self._terminal.mouse + self._alt_off + SHOW_CURSOR
        return writer.RESET + modes + writer.goto(max(used, default=1), 1) + b"\r\n"


class AsciiScreen(TerminalScreen):
    """Prints the whole text again each time that it has changed and then stood still."""

    wipe = b""

    def __init__(self, pc: Machine, terminal: Terminal, byte_time: float) -> None:
        super().__init__(pc, terminal, byte_time)
        self._glyphs = glyphs("ascii")
        self._text = self._printed = b""
        self._changed_at = 0.0

    def _forget_screen(self) -> None:
        self._printed = b""

    @property
    def settled(self) -> bool:
        return super().settled and self._text == self._printed

    def update(self) -> bytes:
        if self._sent_changes != self._pc.ega.changes:
            text = self._plain_text()
            self._sent_changes = self._pc.ega.changes
            if text != self._text:
                self._text, self._changed_at = text, self._pc.now
        if self._text == self._printed or self._pc.now - self._changed_at < SETTLE_SECONDS:
            return b""
        self._printed = self._text
        return b"\r\n\r\n" + self._text

    def _plain_text(self) -> bytes:
        rows = read_page(self._pc).rows
        lines = (b"".join([self._glyphs[character] for character, _ in row[:79]]) for row in rows)
        return b"\r\n".join(line.rstrip() for line in lines).strip(b"\r\n")

    def finish(self) -> bytes:
        return b"\r\n"
