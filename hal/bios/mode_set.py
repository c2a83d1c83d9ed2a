"""INT 10h function 00h: load a mode's registers, font and data area from the parameter table.

A program can point 40:A8h at tables of its own, to change what a mode set does.
"""

import struct

from hal.bios import bda, fonts, video_rom
from hal.bios.cells import GRAPHICS_FONT_VECTOR
from hal.bios.character_generator import CharacterGenerator
from hal.bios.modes import ENTRY_SIZE, TEXT_MODES, Mode, entry_of
from hal.bus import Bus
from hal.ega import attributes
from hal.ega.adapter import PLANE_SIZE, Ega
from hal.ega.sequencer import GLYPH_STRIDE
from hal.registers import linear

KEEP_MEMORY = 0x80
SAVE_POINTER = 0x4A8

_PARAMETERS, _SAVE_AREA, _TEXT_FONT, _GRAPHICS_FONT = range(4)  # the save pointer table's entries
_TEXT_OVERRIDE, _GRAPHICS_OVERRIDE = struct.Struct("<BBHHHHB"), struct.Struct("<BHHH")
_MEMORY_256K = 0x60
_ENHANCED_SWITCHES = 0b0011, 0b1001
_CGA_MODE_SELECT = dict(enumerate([0x2C, 0x28, 0x2D, 0x29, 0x2A, 0x2E, 0x1E]))


class ModeSetter:
    def __init__(self, ega: Ega, bus: Bus, generator: CharacterGenerator) -> None:
        self._ega, self._bus, self._generator = ega, bus, generator
        bus.set_word(SAVE_POINTER, video_rom.SAVE_POINTERS)
        bus.set_word(SAVE_POINTER + 2, video_rom.SEGMENT)

    def set(self, number: int, keep_memory: bool) -> bool:
        """Returns False, with nothing changed, if there is no such mode."""
        enhanced = self._bus.ram[bda.EGA_SWITCHES] & 0x0F in _ENHANCED_SWITCHES
        if (entry := entry_of(number, enhanced)) is None:
            return False
        table = self._pointer(_PARAMETERS) or linear(video_rom.SEGMENT, video_rom.PARAMETERS)
        mode = Mode.unpack(self._read(table + entry * ENTRY_SIZE, ENTRY_SIZE))
        self._load_registers(mode)
        if not keep_memory:
            blanks = (0x20, 0x07, 0, 0) if number in TEXT_MODES else (0, 0, 0, 0)
            for plane, blank in zip(self._ega.planes, blanks, strict=True):
                plane[:] = bytes([blank]) * PLANE_SIZE
        self._fill_data_area(number, mode, keep_memory)
        height = 14 if mode.character_height >= 14 else 8
        font = video_rom.FONTS[8 if number in TEXT_MODES else height]
        self._bus.set_vector(GRAPHICS_FONT_VECTOR, video_rom.SEGMENT, font)
        if number in TEXT_MODES:
            self._generator.load(fonts.load(height), height)
            self._override_text_font(number)
        else:
            self._override_graphics_font(number)
        self.save_palette()
        return True

    def save_palette(self) -> None:
        """The palette cannot be read back, so a program may ask the BIOS to keep a copy."""
        if area := self._pointer(_SAVE_AREA):
            registers = self._ega.attributes.registers
            self._bus.write(area, bytes([*registers[:16], registers[attributes.OVERSCAN]]))

    def _read(self, address: int, count: int) -> bytes:
        """The first mode is set before the ROM is on the bus, so this reads the ROM directly."""
        start = linear(video_rom.SEGMENT, 0)
        rom = video_rom.roms()[start]
        if start <= address <= start + len(rom) - count:
            return rom[address - start : address - start + count]
        return self._bus.read(address, count)

    def _pointer(self, entry: int) -> int:
        """An address from the save pointer table. 0 stands for none."""
        table = linear(self._bus.word(SAVE_POINTER + 2), self._bus.word(SAVE_POINTER))
        if not table:
            return 0
        offset, segment = struct.unpack("<HH", self._read(table + 4 * entry, 4))
        return linear(segment, offset)

    def _load_registers(self, mode: Mode) -> None:
        ega = self._ega
        ega.sequencer.load(b"\x03" + mode.sequencer)
        ega.crtc.load(mode.crtc)
        ega.graphics.load(mode.graphics)
        ega.set_miscellaneous(mode.miscellaneous)
        ega.attributes.load(mode.attributes)
        ega.attributes.video_enabled, ega.attributes.expects_data = True, False
        ega.latch_start_address()
        ega.crtc.is_watched = False
        ega.set_interrupting(False)

    def _fill_data_area(self, number: int, mode: Mode, keep_memory: bool) -> None:
        bus, ram = self._bus, self._bus.ram
        ram[bda.VIDEO_MODE] = number
        ram[bda.PAGE_START : bda.CRTC_PORT] = bytes(bda.CRTC_PORT - bda.PAGE_START)
        bus.set_word(bda.CRTC_PORT, 0x3B4 if self._ega.has_mono_ports else 0x3D4)
        bus.set_word(bda.COLUMNS, max(mode.columns, 1))
        bus.set_word(bda.PAGE_SIZE, mode.page_size)
        bus.set_word(bda.CHARACTER_HEIGHT, mode.character_height)
        ram[bda.LAST_ROW] = mode.last_row
        ram[bda.EGA_INFO] &= 0x01  # cursor emulation stays as the program set it
        ram[bda.EGA_INFO] |= _MEMORY_256K | KEEP_MEMORY * keep_memory
        ram[bda.COLOUR_SELECT] = 0x3F if number == 6 else 0x30
        ram[bda.MODE_SELECT] = _CGA_MODE_SELECT.get(number, ram[bda.MODE_SELECT])

    def _override(self, entry: int, layout: struct.Struct, mode: int) -> tuple[int, ...]:
        """A font's fields, if the list of modes that follows them holds this mode."""
        if address := self._pointer(entry):
            record = self._read(address, layout.size + 32)
            if mode in record[layout.size :].partition(b"\xff")[0]:
                return layout.unpack_from(record)
        return ()

    def _override_text_font(self, mode: int) -> None:
        if fields := self._override(_TEXT_FONT, _TEXT_OVERRIDE, mode):
            height, block, count, first, offset, segment, rows = fields
            if 0 < height <= GLYPH_STRIDE:
                glyphs = self._read(linear(segment, offset), min(count, 256) * height)
                self._generator.load(glyphs, height, block & 3, first)
                self._generator.refit_rows(height)
                if rows != 0xFF:
                    self._generator.set_rows(rows, height)

    def _override_graphics_font(self, mode: int) -> None:
        if fields := self._override(_GRAPHICS_FONT, _GRAPHICS_OVERRIDE, mode):
            rows, height, offset, segment = fields
            self._bus.set_vector(GRAPHICS_FONT_VECTOR, segment, offset)
            self._generator.set_rows(rows, height)
