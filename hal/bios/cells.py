"""The screen as the BIOS sees it: pages of character cells, in text and graphics modes alike."""

from hal.bios import bda
from hal.bios.modes import MODES
from hal.bus import Bus
from hal.ega.adapter import PLANE_SIZE, Ega
from hal.ega.sequencer import MAP_MASK
from hal.registers import linear

GRAPHICS_FONT_VECTOR = 0x43
_XOR = 0x80


class Cells:
    def __init__(self, ega: Ega, bus: Bus) -> None:
        self._ega, self._bus = ega, bus

    @property
    def is_text(self) -> bool:
        return MODES.get(self._bus.ram[bda.VIDEO_MODE], MODES[3]).is_text

    @property
    def columns(self) -> int:
        return self._bus.word(bda.COLUMNS)

    @property
    def rows(self) -> int:
        return self._bus.ram[bda.LAST_ROW] + 1

    @property
    def height(self) -> int:
        return self._bus.ram[bda.CHARACTER_HEIGHT]

    @property
    def active_page(self) -> int:
        return self._bus.ram[bda.ACTIVE_PAGE] & 7

    def offset(self, page: int, row: int, column: int) -> int:
        """Where a cell, or its top line, is in the planes."""
        start = page * self._bus.word(bda.PAGE_SIZE)
        if self.is_text:
            return (start + 2 * (row * self.columns + column)) % PLANE_SIZE
        return (start + row * self.height * self.columns + column) % PLANE_SIZE

    def _lines(self, offset: int) -> list[int]:
        return [(offset + line * self.columns) % PLANE_SIZE for line in range(self.height)]

    def _glyph(self, character: int) -> bytes:
        font = linear(*self._bus.vector(GRAPHICS_FONT_VECTOR))
        return self._bus.read(font + character * self.height, self.height)

    def put(self, offset: int, character: int, attribute: int, keep_attribute: bool) -> None:
        """In graphics the attribute is the colour, and its bit 7 asks for XOR."""
        self._ega.changes += 1
        planes = self._ega.planes
        if self.is_text:
            planes[0][offset] = character
            if not keep_attribute:
                planes[1][offset] = attribute
            return
        self._enable_all_planes()
        for place, dots in zip(self._lines(offset), self._glyph(character), strict=True):
            for number, plane in enumerate(planes):
                under = plane[place] if attribute & _XOR else 0
                plane[place] = under ^ (dots if attribute >> number & 1 else 0)

    def get(self, offset: int) -> int:
        """Attribute and character as a word. In graphics, the glyph that matches, else 0."""
        zero, one, two, three = self._ega.planes
        if self.is_text:
            return one[offset] << 8 | zero[offset]
        dots = bytes(zero[at] | one[at] | two[at] | three[at] for at in self._lines(offset))
        return next((code for code in range(256) if self._glyph(code) == dots), 0)

    def scroll(self, page: int, window: tuple[int, int, int, int], up_by: int, fill: int) -> None:
        """Move a window (top, left, bottom, right) up, or down if negative; 0 clears it."""
        top, left, bottom, right = window
        bottom, right = min(bottom, self.rows - 1), min(right, self.columns - 1)
        if top > bottom or left > right:
            return
        self._ega.changes += 1
        width = right - left + 1
        if self.is_text:
            step, blanks = 2, [0x20, fill]
            starts = [self.offset(page, row, left) for row in range(top, bottom + 1)]
        else:
            step, blanks = 1, [0xFF * (fill >> plane & 1) for plane in range(4)]
            rows = range(top, bottom + 1)
            starts = [at for row in rows for at in self._lines(self.offset(page, row, left))]
            up_by *= self.height
            self._enable_all_planes()
        spans = [slice(at, at + width * step, step) for at in starts]
        spans = [span for span in spans if span.stop <= PLANE_SIZE]
        for plane, blank in zip(self._ega.planes, blanks, strict=False):
            before = [plane[span] for span in spans]
            for line, span in enumerate(spans):
                moved = up_by and 0 <= line + up_by < len(spans)
                plane[span] = before[line + up_by] if moved else bytes([blank]) * width

    def _enable_all_planes(self) -> None:
        """A real BIOS draws through the Map Mask, and leaves it so."""
        self._ega.sequencer.registers[MAP_MASK] = 0x0F

    def _pixel(self, page: int, x: int, y: int) -> tuple[int, int]:
        """Its byte and bit. A real BIOS reads that byte, so the latches are left holding it."""
        start = page * self._bus.word(bda.PAGE_SIZE)
        offset = (start + y * self.columns + x // 8) % PLANE_SIZE
        self._ega.read_byte(offset)
        return offset, 0x80 >> x % 8

    def put_pixel(self, page: int, x: int, y: int, colour: int) -> None:
        self._ega.changes += 1
        offset, bit = self._pixel(page, x, y)
        for number, plane in enumerate(self._ega.planes):
            under = plane[offset] if colour & _XOR else plane[offset] & ~bit
            plane[offset] = under ^ (bit if colour >> number & 1 else 0)

    def get_pixel(self, page: int, x: int, y: int) -> int:
        offset, bit = self._pixel(page, x, y)
        return sum(1 << n for n, plane in enumerate(self._ega.planes) if plane[offset] & bit)
