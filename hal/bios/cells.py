"""The screen as the BIOS sees it: pages of character cells, in text and graphics modes alike."""

from hal.bios import bda
from hal.bios.cga import XOR, CgaPixels, line_start
from hal.bios.modes import CGA_MODES, PLANAR_MODES
from hal.bus import Bus
from hal.ega.adapter import PLANE_SIZE, Ega
from hal.ega.sequencer import MAP_MASK
from hal.registers import linear

GRAPHICS_FONT_VECTOR, UPPER_HALF_VECTOR = 0x43, 0x1F
_GRAPHICS_MODES = frozenset([*CGA_MODES, *PLANAR_MODES])
_CGA_DEPTHS = {4: 2, 5: 2, 6: 1}


class Cells:
    def __init__(self, ega: Ega, bus: Bus) -> None:
        self._ega, self._bus = ega, bus

    @property
    def is_text(self) -> bool:
        return self._bus.ram[bda.VIDEO_MODE] not in _GRAPHICS_MODES

    @property
    def cga_depth(self) -> int:
        """The bits in a pixel of a CGA mode, or 0 in any other mode."""
        return _CGA_DEPTHS.get(self._bus.ram[bda.VIDEO_MODE], 0)

    @property
    def _cga(self) -> CgaPixels:
        return CgaPixels(self._ega, self.cga_depth)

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
        if self.cga_depth:  # these modes have one page
            return line_start(row * self.height & ~1) + column * self.cga_depth
        return (start + row * self.height * self.columns + column) % PLANE_SIZE

    def _lines(self, offset: int) -> list[int]:
        if self.cga_depth:
            return [offset + line_start(line) for line in range(self.height)]
        return [(offset + line * self.columns) % PLANE_SIZE for line in range(self.height)]

    def _glyph(self, character: int) -> bytes:
        vector = GRAPHICS_FONT_VECTOR
        if self.cga_depth and character >= 128:
            vector, character = UPPER_HALF_VECTOR, character - 128
        font = linear(*self._bus.vector(vector))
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
        lines = zip(self._lines(offset), self._glyph(character), strict=True)
        if self.cga_depth:
            for place, dots in lines:
                self._cga.put_dots(place, dots, attribute)
            return
        self._enable_all_planes()
        for place, dots in lines:
            for number, plane in enumerate(planes):
                under = plane[place] if attribute & XOR else 0
                plane[place] = under ^ (dots if attribute >> number & 1 else 0)

    def get(self, offset: int) -> int:
        """A cell's attribute and character. In graphics, the character whose dots match, or 0."""
        zero, one, two, three = self._ega.planes
        if self.is_text:
            return one[offset] << 8 | zero[offset]
        if self.cga_depth:
            dots = bytes(map(self._cga.get_dots, self._lines(offset)))
        else:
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
            if self.cga_depth:
                return self._cga.scroll(starts, width, up_by, fill)
            self._enable_all_planes()
        spans = [slice(at, at + width * step, step) for at in starts]
        spans = [span for span in spans if span.stop <= PLANE_SIZE]
        for plane, blank in zip(self._ega.planes, blanks, strict=False):
            before = [plane[span] for span in spans]
            for line, span in enumerate(spans):
                moved = up_by and 0 <= line + up_by < len(spans)
                plane[span] = before[line + up_by] if moved else bytes([blank]) * width

    def _enable_all_planes(self) -> None:
        """A real BIOS sets the Map Mask as it draws, and leaves all four planes enabled."""
        self._ega.sequencer.registers[MAP_MASK] = 0x0F

    def _pixel(self, page: int, x: int, y: int) -> tuple[int, int]:
        """A pixel's byte and bit. A real BIOS reads that byte, so this loads the latches too."""
        start = page * self._bus.word(bda.PAGE_SIZE)
        offset = (start + y * self.columns + x // 8) % PLANE_SIZE
        self._ega.read_byte(offset)
        return offset, 0x80 >> x % 8

    def put_pixel(self, page: int, x: int, y: int, colour: int) -> None:
        self._ega.changes += 1
        if self.cga_depth:
            return self._cga.put_pixel(x, y, colour)
        offset, bit = self._pixel(page, x, y)
        for number, plane in enumerate(self._ega.planes):
            under = plane[offset] if colour & XOR else plane[offset] & ~bit
            plane[offset] = under ^ (bit if colour >> number & 1 else 0)

    def get_pixel(self, page: int, x: int, y: int) -> int:
        if self.cga_depth:
            return self._cga.get_pixel(x, y)
        offset, bit = self._pixel(page, x, y)
        return sum(1 << n for n, plane in enumerate(self._ega.planes) if plane[offset] & bit)
