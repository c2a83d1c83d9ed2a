"""INT 10h function 11h: text fonts go into plane 2, and graphics fonts are found by a vector."""

from collections.abc import Callable

from hal.bios import bda, fonts, video_rom
from hal.bios.cells import GRAPHICS_FONT_VECTOR, UPPER_HALF_VECTOR
from hal.bus import Bus
from hal.ega import crtc
from hal.ega.adapter import Ega
from hal.ega.sequencer import CHARACTER_MAP_SELECT, FONT_BLOCK_SIZE, GLYPH_STRIDE
from hal.registers import Registers, linear, log_unknown


class CharacterGenerator:
    def __init__(self, ega: Ega, bus: Bus, set_cursor_shape: Callable[[int], None]) -> None:
        self._ega, self._bus, self._set_cursor_shape = ega, bus, set_cursor_shape
        self.after_new_rows: Callable[[], None] = lambda: None
        bus.set_vector(UPPER_HALF_VECTOR, video_rom.SEGMENT, video_rom.UPPER_HALF_8X8)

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
            self._bus.set_vector(UPPER_HALF_VECTOR, regs.es, regs.bp)
        elif function == 0x21:
            self._set_graphics_font(regs, regs.es, regs.bp, regs.cl)
        elif function in (0x22, 0x23):
            height = 14 if function == 0x22 else 8
            self._set_graphics_font(regs, video_rom.SEGMENT, video_rom.FONTS[height], height)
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
            self.refit_rows(height)

    def refit_rows(self, height: int) -> None:
        """Divide the screen into as many rows of this height as fit."""
        rows = min((350 if self._ega.enhanced else 200) // height, 256)
        self._ega.crtc.registers[crtc.MAXIMUM_SCAN_LINE] = height - 1
        self._ega.crtc.registers[crtc.UNDERLINE_LOCATION] = min(height, 0x1F)  # out of sight
        self._ega.crtc.set_scan_line(crtc.VERTICAL_DISPLAY_END, rows * height - 1)
        self.set_rows(rows, height)
        self._bus.set_word(bda.PAGE_SIZE, rows * self._bus.word(bda.COLUMNS) * 2 + 256)
        self.reset_cursor_shape()

    def reset_cursor_shape(self) -> None:
        """Put the cursor on two lines near the bottom of the cell."""
        height = self._bus.ram[bda.CHARACTER_HEIGHT]
        self._set_cursor_shape(
            0x0607 if height in (8, 14) else max(height - 2, 0) << 8 | max(height - 1, 0)
        )

    def _set_graphics_font(self, regs: Registers, segment: int, offset: int, height: int) -> None:
        self._bus.set_vector(GRAPHICS_FONT_VECTOR, segment, offset)
        self.set_rows({0: regs.dl, 1: 14, 3: 43}.get(regs.bl, 25), height)

    def set_rows(self, rows: int, height: int) -> None:
        self._bus.ram[bda.LAST_ROW] = rows - 1 & 0xFF
        self._bus.set_word(bda.CHARACTER_HEIGHT, height)
        self.after_new_rows()

    def _information(self, regs: Registers) -> None:
        pointers = [
            self._bus.vector(UPPER_HALF_VECTOR),
            self._bus.vector(GRAPHICS_FONT_VECTOR),
            (video_rom.SEGMENT, video_rom.FONTS[14]),
            (video_rom.SEGMENT, video_rom.FONTS[8]),
            (video_rom.SEGMENT, video_rom.UPPER_HALF_8X8),
            (video_rom.SEGMENT, video_rom.NINE_DOT_SUPPLEMENT),
        ]
        if regs.bh < len(pointers):
            regs.es, regs.bp = pointers[regs.bh]
        regs.cx = self._bus.word(bda.CHARACTER_HEIGHT)
        regs.dl = self._bus.ram[bda.LAST_ROW]
