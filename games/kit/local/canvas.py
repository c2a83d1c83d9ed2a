"""Drawing in the EGA's 16-colour modes: on a copy in memory, which `show` sends to the planes.

numpy is imported where it is used, so that a program in text mode never loads it.
"""

import os
from collections.abc import Iterable, Sequence

from games.kit.ansi import glyph_codes
from games.kit.local import pictures, shapes
from games.kit.local.pictures import TRANSPARENT as TRANSPARENT
from games.kit.local.pictures import Pixels as Pixels
from hal import Machine

WIDTH, HEIGHT = 640, 350  # of mode 10h
CELL_WIDTH, CELL_HEIGHT = 8, 14

# Width, height, the font's height, and the number by which INT 10h gives that font.
_MODES = {0x0D: (320, 200, 8, 3), 0x0E: (640, 200, 8, 3), 0x10: (WIDTH, HEIGHT, CELL_HEIGHT, 2)}
_COLOURS = frozenset(range(16))
_FARTHEST = 1 << 24
_VIDEO_MEMORY = 0xA0000
_SEQUENCER, _MAP_MASK = 0x3C4, 0x02
# No Set/Reset, no rotation, write mode 0, and every bit.
_GRAPHICS_CONTROLLER, _PLAIN_WRITES = 0x3CE, (0x0001, 0x0003, 0x0005, 0xFF08)
_PALETTE_SEGMENT = 0x5000


class Canvas:
    """Places are in pixels from the top left, and whatever falls off the screen is left out."""

    def __init__(self, pc: Machine, mode: int = 0x10) -> None:
        import numpy as np

        if mode not in _MODES:
            raise ValueError(f"a canvas has mode 0x0D, 0x0E or 0x10, not {mode!r}")
        self._pc = pc
        self.width, self.height, font_height, font_number = _MODES[mode]
        pc.interrupt(0x10, ax=mode)
        font = pc.interrupt(0x10, ax=0x1130, bh=font_number)
        rom = np.frombuffer(pc.read(font.es * 16 + font.bp, 256 * font_height), np.uint8)
        self._glyphs = rom.reshape(256, font_height)
        self.pixels: Pixels = np.zeros((self.height, self.width), np.uint8)
        self._shown = self.pixels.copy()
        self._palette: list[int] = []

    def clear(self, colour: int = 0) -> None:
        self.pixels[:] = _checked(colour)

    def plot(self, x: float, y: float, colour: int) -> None:
        self.fill(x, y, 1, 1, colour)

    def fill(self, x: float, y: float, width: float, height: float, colour: int) -> None:
        x, y = _whole(x, "x"), _whole(y, "y")
        right, bottom = x + _whole(width, "width"), y + _whole(height, "height")
        self.pixels[max(y, 0) : max(bottom, 0), max(x, 0) : max(right, 0)] = _checked(colour)

    def outline(
        self, x: float, y: float, width: int, height: int, colour: int, shade: int | None = None
    ) -> None:
        """A box, one pixel thick. With `shade`, its bottom and right have that colour."""
        x, y = _whole(x, "x"), _whole(y, "y")
        width, height = _whole(width, "width"), _whole(height, "height")
        if width > 0 and height > 0:
            shade = colour if shade is None else shade
            self.fill(x, y, width, 1, colour)
            self.fill(x, y, 1, height, colour)
            self.fill(x, y + height - 1, width, 1, shade)
            self.fill(x + width - 1, y, 1, height, shade)

    def line(self, x1: float, y1: float, x2: float, y2: float, colour: int) -> None:
        xs, ys = (_whole(x1, "x1"), _whole(x2, "x2")), (_whole(y1, "y1"), _whole(y2, "y2"))
        if max(map(abs, xs + ys)) > _FARTHEST:
            raise ValueError(f"a line's ends must be within {_FARTHEST:,} pixels of the screen")
        if abs(xs[1] - xs[0]) >= abs(ys[1] - ys[0]):
            columns, rows = shapes.line(xs, ys, self.width)
            inside = (rows >= 0) & (rows < self.height)
        else:
            rows, columns = shapes.line(ys, xs, self.height)
            inside = (columns >= 0) & (columns < self.width)
        self.pixels[rows[inside], columns[inside]] = _checked(colour)

    def circle(self, x: float, y: float, radius: float, colour: int, filled: bool = False) -> None:
        """It is round on the monitor, whose pixels are not square. `radius` is measured across."""
        x, y, across = _whole(x, "x"), _whole(y, "y"), _whole(radius, "radius")
        if radius < 0:
            raise ValueError(f"a circle cannot have a radius of {radius}")
        down = round(radius * self.height / self.width * 4 / 3)
        spans = shapes.ellipse(across, down, range(-y, self.height - y), filled)
        self._paint(((y + row, x + first, x + last) for row, first, last in spans), colour)

    def flood(self, x: float, y: float, colour: int) -> None:
        """Paint the patch of one colour that x, y is in."""
        x, y = _whole(x, "x"), _whole(y, "y")
        if 0 <= x < self.width and 0 <= y < self.height:
            self._paint(shapes.flood(self.pixels == self.pixels[y, x], x, y), colour)

    def _paint(self, spans: Iterable[shapes.Span], colour: int) -> None:
        _checked(colour)
        for row, first, last in spans:
            self.pixels[row, max(first, 0) : max(last + 1, 0)] = colour

    def blit(self, picture: Pixels, x: float, y: float, right_edge: int = WIDTH) -> None:
        """Draw a picture, all but its transparent pixels."""
        import numpy as np

        if not isinstance(picture, np.ndarray) or picture.ndim != 2:
            raise TypeError("a picture is a two-dimensional array, as from `sprite` or `load`")
        x, y = _whole(x, "x"), _whole(y, "y")
        left, top = max(-x, 0), max(-y, 0)
        part = picture[
            top : max(self.height - y, 0), left : max(min(right_edge, self.width) - x, 0)
        ]
        target = self.pixels[y + top :, x + left :][: part.shape[0], : part.shape[1]]
        np.copyto(target, part, "unsafe", where=part != TRANSPARENT)

    def text(self, x: float, y: float, text: str, colour: int, scale: int = 1) -> None:
        """In the ROM's font: 8 pixels wide, and 14 high in mode 10h or else 8."""
        import numpy as np

        if _whole(scale, "scale") != scale or scale < 1:
            raise ValueError(f"text cannot have a scale of {scale}")
        dots = np.unpackbits(self._glyphs[list(glyph_codes(text))].T, axis=1)
        if scale > 1:
            dots = dots.repeat(scale, 0).repeat(scale, 1)
        self.blit(np.array([TRANSPARENT, _checked(colour)], np.uint8).take(dots), x, y)

    def load(self, path: str | os.PathLike[str]) -> Pixels:
        """A PCX or PNG file's picture, in the nearest colours of the present palette."""
        return pictures.fitted(pictures.read_rgba(path), self._pc.frame().palette)

    def set_palette(self, registers: Sequence[int]) -> None:
        """The 16 palette registers. In mode 10h each is 0-63, with the bits rgbRGB."""
        if len(registers) != 16 or not all(0 <= value < 64 for value in registers):
            raise ValueError("a palette is 16 numbers from 0 to 63")
        if list(registers) != self._palette:
            pc, address, table = self._pc, _PALETTE_SEGMENT * 16, bytes([*registers, 0])
            self._palette = list(registers)
            borrowed = pc.read(address, len(table))  # The program may keep a buffer there.
            pc.write(address, table)
            pc.interrupt(0x10, ax=0x1002, es=_PALETTE_SEGMENT, dx=0)
            pc.write(address, borrowed)

    def show(self) -> None:
        """Write the scan lines from the first that changed to the last, a plane at a time."""
        import numpy as np

        (changed,) = (self.pixels != self._shown).any(axis=1).nonzero()
        if not changed.size:
            return
        top, bottom = int(changed[0]), int(changed[-1]) + 1
        _checked(int(self.pixels[top:bottom].max()))  # once here, and not for every sprite
        band = self._shown[top:bottom] = self.pixels[top:bottom]
        for setting in _PLAIN_WRITES:
            self._pc.outw(_GRAPHICS_CONTROLLER, setting)
        for plane_bit in (1, 2, 4, 8):
            self._pc.outw(_SEQUENCER, plane_bit << 8 | _MAP_MASK)
            address = _VIDEO_MEMORY + top * self.width // 8
            self._pc.write(address, np.packbits(band & plane_bit).data)
        self._pc.outw(_SEQUENCER, 0x0F << 8 | _MAP_MASK)


def _whole(value: float, name: str) -> int:
    try:
        return round(value)
    except TypeError:
        raise TypeError(f"{name} must be a number, not {value!r}") from None
    except (OverflowError, ValueError):
        raise ValueError(f"{name} must be a finite number, not {value!r}") from None


def _checked(colour: int) -> int:
    if colour not in _COLOURS:
        raise ValueError(f"a colour is a number from 0 to 15, not {colour!r}")
    return colour
