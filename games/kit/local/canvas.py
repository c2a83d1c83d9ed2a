"""Drawing for mode 10h: on a copy in ordinary memory, from which what changed goes to the EGA."""

import numpy as np
from numpy.typing import NDArray

from games.kit.ansi import glyph_codes
from hal import Machine

Pixels = NDArray[np.uint8]

WIDTH, HEIGHT = 640, 350
CELL_WIDTH, CELL_HEIGHT = 8, 14
TRANSPARENT = 255

_VIDEO_MEMORY = 0xA0000
_SEQUENCER, _MAP_MASK = 0x3C4, 0x02
_PALETTE_SEGMENT = 0x5000


class Canvas:
    def __init__(self, pc: Machine) -> None:
        self._pc = pc
        pc.interrupt(0x10, ax=0x0010)
        font = pc.interrupt(0x10, ax=0x1130, bh=2)
        rom = np.frombuffer(pc.read(font.es * 16 + font.bp, 256 * CELL_HEIGHT), np.uint8)
        self._glyphs = rom.reshape(256, CELL_HEIGHT)
        self.pixels: Pixels = np.zeros((HEIGHT, WIDTH), np.uint8)
        self._shown = self.pixels.copy()
        self._palette: list[int] = []

    def fill(self, x: int, y: int, width: int, height: int, colour: int) -> None:
        self.pixels[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = colour

    def outline(self, x: int, y: int, width: int, height: int, light: int, dark: int) -> None:
        """One pixel thick: `light` along the top and left, `dark` along the bottom and right."""
        self.fill(x, y, width, 1, light)
        self.fill(x, y, 1, height, light)
        self.fill(x, y + height - 1, width, 1, dark)
        self.fill(x + width - 1, y, 1, height, dark)

    def blit(self, picture: Pixels, x: int, y: int, right_edge: int = WIDTH) -> None:
        left, top = max(-x, 0), max(-y, 0)
        part = picture[top : max(HEIGHT - y, 0), left : max(right_edge - x, 0)]
        target = self.pixels[y + top :, x + left :][: part.shape[0], : part.shape[1]]
        np.copyto(target, part, where=part != TRANSPARENT)

    def text(self, x: int, y: int, text: str, colour: int, scale: int = 1) -> None:
        codes = list(glyph_codes(text))
        dots = np.unpackbits(self._glyphs[codes].T, axis=1)
        if scale > 1:
            dots = dots.repeat(scale, 0).repeat(scale, 1)
        self.blit(np.array([TRANSPARENT, colour], np.uint8).take(dots), x, y)

    def set_palette(self, registers: list[int]) -> None:
        if registers != self._palette:
            self._palette = registers
            self._pc.write(_PALETTE_SEGMENT * 16, bytes([*registers, 0]))
            self._pc.interrupt(0x10, ax=0x1002, es=_PALETTE_SEGMENT, dx=0)

    def show(self) -> None:
        """Write the scan lines from the first that changed to the last, a plane at a time."""
        (changed,) = (self.pixels != self._shown).any(axis=1).nonzero()
        if not changed.size:
            return
        top, bottom = int(changed[0]), int(changed[-1]) + 1
        band = self._shown[top:bottom] = self.pixels[top:bottom]
        for plane_bit in (1, 2, 4, 8):
            self._pc.outw(_SEQUENCER, plane_bit << 8 | _MAP_MASK)
            self._pc.write(_VIDEO_MEMORY + top * WIDTH // 8, np.packbits(band & plane_bit).data)
        self._pc.outw(_SEQUENCER, 0x0F << 8 | _MAP_MASK)
