"""What a door has sent since it cleared the screen, from which a part can be drawn again."""

from games.kit.ansi import Colour
from games.kit.door.strokes import Stroke
from hal import Machine
from hal.ansi import writer

_VIDEO_MEMORY, _PITCH = 0xB8000, 160
_MOST_KEPT = 1 << 16  # bytes of output, before they are folded into a screen
_BLINK = 0x80


class ScreenCopy:
    def __init__(self, rows: int) -> None:
        """`rows` is the terminal's height, which says where it scrolls."""
        self._unshown = bytearray(b"\x1b[1;%dr" % rows)
        self._pc: Machine | None = None  # Its screen shows what the caller's does.

    def note(self, sent: bytes) -> None:
        self._unshown += sent
        if len(self._unshown) > _MOST_KEPT:
            self._caught_up()

    def cursor(self) -> writer.Place:
        place = self._caught_up().interrupt(0x10, ah=0x03)
        return place.dh + 1, place.dl + 1

    def strokes(self, rows: range, columns: range, has_bright_paper: bool) -> list[Stroke]:
        """What would draw those cells as they are now. They count from 0."""
        pc, strokes = self._caught_up(), []
        for row in rows:
            for column in columns:
                code, attribute = pc.read(_VIDEO_MEMORY + row * _PITCH + 2 * column, 2)
                paper = (attribute if has_bright_paper else attribute & ~_BLINK) >> 4
                glyph = bytes([code or 0x20]).decode("cp437")
                strokes.append(Stroke.at(column, row, glyph, Colour(attribute & 15), Colour(paper)))
        return strokes

    def _caught_up(self) -> Machine:
        self._pc = self._pc or Machine()
        self._pc.console.feed(bytes(self._unshown))
        self._unshown.clear()
        return self._pc
