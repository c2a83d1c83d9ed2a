"""INT 10h function 11h: fonts for text modes, in plane 2, and for graphics modes, by vector."""

from collections.abc import Callable

from hal.bios import bda, fonts
from hal.bios.cells import GRAPHICS_FONT_VECTOR
from hal.bus import Bus
from hal.ega import crtc
from hal.ega.adapter import Ega
from hal.ega.sequencer import CHARACTER_MAP_SELECT, FONT_BLOCK_SIZE, GLYPH_STRIDE
from hal.registers import Registers, linear, log_unknown

ROM_SEGMENT = 0xC000
ROM_FONTS = {14: 0x2230, 8: 0x3160}
_UPPER_HALF_8X8 = ROM_FONTS[8] + 128 * 8
_NINE_DOT_SUPPLEMENT = ROM_FONTS[14] + 256 * 14  # an empty list: its end mark alone
_UPPER_HALF_VECTOR = 0x1F


class CharacterGenerator:
    def __init__(self, ega: Ega, bus: Bus, set_cursor_shape: Callable[[int], None]) -> None:
        self._ega, self._bus, self._set_cursor_shape = ega, bus, set_cursor_shape
        self.roms = {linear(ROM_SEGMENT, at): fonts.load(rows) for rows, at in ROM_FONTS.items()}
        self.roms[linear(ROM_SEGMENT, _NINE_DOT_SUPPLEMENT)] = b"\0"
        bus.set_vector(_UPPER_HALF_VECTOR, ROM_SEGMENT, _UPPER_HALF_8X8)

    def interrupt(self, regs: Registers) -> None:
        function = regs.al
        if function in (0x00, 0x10):
            count = min(regs.cx, 256)
            glyphs = self._bus.read(linear(regs.es, regs.bp), count * regs.bh)
            self._load_text_font(regs, glyphs, regs.bh, first=regs.dx)
        elif function in (0x01, 0x11, 0x02, 0x12):
            height = 14 if function & 1 else 8
            self._load_text_font(regs, fonts.load(height), height, first=0)
        elif function == 0x03:
            self._ega.sequencer.registers[CHARACTER_MAP_SELECT] = regs.bl
        elif function == 0x20:
            self._bus.set_vector(_UPPER_HALF_VECTOR, regs.es, regs.bp)
        elif function == 0x21:
            self._set_graphics_font(regs, regs.es, regs.bp, regs.cl)
        elif function in (0x22, 0x23):
            height = 14 if function == 0x22 else 8
            self._set_graphics_font(regs, ROM_SEGMENT, ROM_FONTS[height], height)
        elif function == 0x30:
            self._information(regs)
        else:
            log_unknown(0x10, regs)

    def load(self, glyphs: bytes, height: int, block: int = 0, first: int = 0) -> None:
        plane, lines = self._ega.planes[2], min(height, GLYPH_STRIDE)
        for number, start in enumerate(range(0, len(glyphs), height), first):
            at = block * FONT_BLOCK_SIZE + number % 256 * GLYPH_STRIDE
            plane[at : at + lines] = glyphs[start : start + lines]

    def _load_text_font(self, regs: Registers, glyphs: bytes, height: int, first: int) -> None:
        if height == 0:
            return
        self.load(glyphs, height, regs.bl & 3, first)
        if regs.al & 0x10 and height <= GLYPH_STRIDE:
            self._refit_rows(height)

    def _refit_rows(self, height: int) -> None:
        rows = min((350 if self._ega.enhanced else 200) // height, 256)
        self._ega.crtc.registers[crtc.MAXIMUM_SCAN_LINE] = height - 1
        self._ega.crtc.registers[crtc.UNDERLINE_LOCATION] = min(height, 0x1F)  # out of sight
        self._ega.crtc.set_scan_line(crtc.VERTICAL_DISPLAY_END, rows * height - 1)
        self._set_rows(rows, height)
        self._bus.set_word(bda.PAGE_SIZE, rows * self._bus.word(bda.COLUMNS) * 2 + 256)
        self._set_cursor_shape(
            0x0607 if height in (8, 14) else max(height - 2, 0) << 8 | height - 1
        )

    def _set_graphics_font(self, regs: Registers, segment: int, offset: int, height: int) -> None:
        self._bus.set_vector(GRAPHICS_FONT_VECTOR, segment, offset)
        self._set_rows({0: regs.dl, 1: 14, 3: 43}.get(regs.bl, 25), height)

    def _set_rows(self, rows: int, height: int) -> None:
        self._bus.ram[bda.LAST_ROW] = rows - 1 & 0xFF
        self._bus.set_word(bda.CHARACTER_HEIGHT, height)

    def _information(self, regs: Registers) -> None:
        pointers = [
            self._bus.vector(_UPPER_HALF_VECTOR),
            self._bus.vector(GRAPHICS_FONT_VECTOR),
            (ROM_SEGMENT, ROM_FONTS[14]),
            (ROM_SEGMENT, ROM_FONTS[8]),
            (ROM_SEGMENT, _UPPER_HALF_8X8),
            (ROM_SEGMENT, _NINE_DOT_SUPPLEMENT),
        ]
        if regs.bh < len(pointers):
            regs.es, regs.bp = pointers[regs.bh]
        regs.cx = self._bus.word(bda.CHARACTER_HEIGHT)
        regs.dl = self._bus.ram[bda.LAST_ROW]
