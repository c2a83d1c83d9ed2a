"""INT 10h, the adapter's BIOS. Left out: the monochrome text mode, and the light pen."""

from collections.abc import Callable

from hal.bios import bda, video_rom
from hal.bios.cells import Cells
from hal.bios.character_generator import CharacterGenerator
from hal.bios.mode_set import KEEP_MEMORY, ModeSetter
from hal.bus import Bus
from hal.device import Device
from hal.ega import attributes, crtc
from hal.ega.adapter import SWITCHES, Ega
from hal.registers import Registers, linear, log_unknown

BELL, BACKSPACE, LINE_FEED, CARRIAGE_RETURN = 0x07, 0x08, 0x0A, 0x0D
VGA_MODES = range(0x11, 0x14)
VESA_MODES = 0x100  # and upwards
_SET_VESA_MODE, _VGA_QUESTIONS = 0x4F02, (0x1A, 0x1B, 0x4F)
_QUESTIONS = {0x03, 0x04, 0x08, 0x0D, 0x0F, 0x12, 0xF0, 0xF2, 0xF4, 0xFA}  # these draw nothing


class VideoBios(Device):
    def __init__(self, ega: Ega, bus: Bus, beep: Callable[[], None]) -> None:
        self.ega, self._bus, self._beep = ega, bus, beep
        self.cells = Cells(ega, bus)
        self.generator = CharacterGenerator(ega, bus, self.set_cursor_shape)
        self._setter = ModeSetter(ega, bus, self.generator)
        self.interrupts, self.roms = {0x10: self.interrupt}, video_rom.roms()
        self.refused_modes: list[int] = []  # the program asked for these, and an EGA lacks them
        self.was_asked_for_vga = False
        self._note_mode: Callable[[int, bool], None] = self._log_refusal
        self.after_mode_set: Callable[[], None] = lambda: None  # the mouse driver hooks INT 10h
        self.functions: dict[int, Callable[[Registers], None]] = {
            0x00: self._set_mode,
            0x01: lambda regs: self.set_cursor_shape(regs.cx),
            0x02: lambda regs: self.set_cursor(regs.bh & 7, regs.dh, regs.dl),
            0x03: self._get_cursor,
            0x04: lambda regs: setattr(regs, "ah", 0),  # the light pen is not pressed
            0x05: self._select_page,
            0x06: self._scroll,
            0x07: self._scroll,
            0x08: self._read_character,
            0x09: self._write_character,
            0x0A: self._write_character,
            0x0B: self._set_cga_colours,
            0x0C: self._write_pixel,
            0x0D: self._read_pixel,
            0x0E: lambda regs: self.teletype(self.cells.active_page, regs.al, regs.bl),
            0x0F: self._get_mode,
            0x10: self._set_palette,
            0x11: self.generator.interrupt,
            0x12: self._alternate_select,
            0x13: self._write_string,
        }
        bus.ram[bda.EGA_SWITCHES] = SWITCHES
        self._set_mode(Registers(ax=3))

    def interrupt(self, regs: Registers) -> None:
        if regs.ah in self.functions:
            self.ega.changes += regs.ah not in _QUESTIONS
            self.functions[regs.ah](regs)
        elif regs.ax == _SET_VESA_MODE:
            self._note_mode(VESA_MODES | regs.bx & 0x1FF, False)
        else:
            self.was_asked_for_vga |= regs.ah in _VGA_QUESTIONS
            log_unknown(0x10, regs)

    def report_modes_to(self, note: Callable[[int, bool], None]) -> None:
        """In place of the log. It gets each mode that is asked for, and whether that was set."""
        self._note_mode = note

    def _set_mode(self, regs: Registers) -> None:
        number = regs.al & ~KEEP_MEMORY
        if not self._setter.set(number, keep_memory=bool(regs.al & KEEP_MEMORY)):
            return self._note_mode(number, False)
        if self.cells.is_text:
            self.generator.reset_cursor_shape()
        self.after_mode_set()
        self._note_mode(number, True)

    def _log_refusal(self, mode: int, is_set: bool) -> None:
        """An EGA stays in the mode that it is in. The log is told once for each mode."""
        if not is_set and mode not in self.refused_modes:
            import logging  # It is slow to import, and a text door seldom needs it.

            self.refused_modes.append(mode)
            reason = "needs a VGA" if mode in VGA_MODES else "is not there"
            logging.getLogger("hal").warning(
                "video mode %02Xh %s, so the screen stays as it is; set the program up for an EGA",
                mode,
                reason,
            )

    def screen_text(self) -> str:
        """The active page as function 08h reads it, without the blanks at its edges."""
        cells, lines = self.cells, []
        for row in range(cells.rows):
            places = (cells.offset(cells.active_page, row, it) for it in range(cells.columns))
            line = bytes(max(cells.get(place) & 0xFF, 0x20) for place in places)
            lines.append(line.decode("cp437").rstrip())
        return "\n".join(lines).strip("\n")

    def _get_mode(self, regs: Registers) -> None:
        ram = self._bus.ram
        regs.al = ram[bda.VIDEO_MODE] | ram[bda.EGA_INFO] & KEEP_MEMORY
        regs.ah, regs.bh = self.cells.columns, self.cells.active_page

    def set_cursor_shape(self, shape: int) -> None:
        """Programs give lines of the CGA's 8-line cell, which the BIOS moves down to fit 14."""
        self._bus.set_word(bda.CURSOR_SHAPE, shape)
        start, end = divmod(shape, 256)
        height = self.cells.height
        if start & 0x60 == 0x20:
            start, end = 0x1E, 0
        else:
            if height == 14 and not self._bus.ram[bda.EGA_INFO] & 1 and max(start, end) < 8:
                start, end = (line + 5 if line > 4 else line for line in (start, end))
            end = end + 1 & 0x1F
            if start and end >= height:
                end = 0
        self.ega.crtc.registers[crtc.CURSOR_START : crtc.CURSOR_END + 1] = start, end

    def cursor(self, page: int) -> tuple[int, int]:
        """Row and column."""
        return divmod(self._bus.word(bda.CURSORS + 2 * page), 256)

    def set_cursor(self, page: int, row: int, column: int) -> None:
        self._bus.set_word(bda.CURSORS + 2 * page, row << 8 | column & 0xFF)
        if page == self.cells.active_page:
            location = self._bus.word(bda.PAGE_START) // 2 + row * self.cells.columns + column
            self.ega.crtc.set_address(crtc.CURSOR_LOCATION, location)
            self.ega.changes += 1

    def _get_cursor(self, regs: Registers) -> None:
        regs.dh, regs.dl = self.cursor(regs.bh & 7)
        regs.cx = self._bus.word(bda.CURSOR_SHAPE)

    def _select_page(self, regs: Registers) -> None:
        page = regs.al & 7
        start = self.cells.offset(page, 0, 0)
        self._bus.ram[bda.ACTIVE_PAGE] = page
        self._bus.set_word(bda.PAGE_START, start)
        self.ega.crtc.set_address(crtc.START_ADDRESS, start // 2 if self.cells.is_text else start)
        self.ega.latch_start_address()
        self.set_cursor(page, *self.cursor(page))

    def _scroll(self, regs: Registers) -> None:
        window = regs.ch, regs.cl, regs.dh, regs.dl
        up_by = regs.al if regs.ah == 0x06 else -regs.al
        self.cells.scroll(self.cells.active_page, window, up_by, regs.bh)

    def _read_character(self, regs: Registers) -> None:
        page = regs.bh & 7
        regs.ax = self.cells.get(self.cells.offset(page, *self.cursor(page)))

    def _write_character(self, regs: Registers) -> None:
        page, cells = regs.bh & 7, self.cells
        row, column = self.cursor(page)
        for step in range(regs.cx):
            down, across = divmod(column + step, cells.columns)
            cells.put(cells.offset(page, row + down, across), regs.al, regs.bl, regs.ah == 0x0A)

    def _write_pixel(self, regs: Registers) -> None:
        if not self.cells.is_text:
            self.cells.put_pixel(regs.bh & 7, regs.cx, regs.dx, regs.al)

    def _read_pixel(self, regs: Registers) -> None:
        if not self.cells.is_text:
            regs.al = self.cells.get_pixel(regs.bh & 7, regs.cx, regs.dx)

    def teletype(self, page: int, character: int, colour: int, keep_attribute: bool = True) -> None:
        cells = self.cells
        row, column = self.cursor(page)
        if character == BELL:
            self._beep()
        elif character == BACKSPACE:
            column = max(column - 1, 0)
        elif character == CARRIAGE_RETURN:
            column = 0
        elif character == LINE_FEED:
            row += 1
        else:
            cells.put(cells.offset(page, row, column), character, colour, keep_attribute)
            row, column = (row + 1, 0) if column + 1 == cells.columns else (row, column + 1)
        if row == cells.rows:
            row -= 1
            fill = cells.get(cells.offset(page, row, column)) >> 8 if cells.is_text else 0
            cells.scroll(page, (0, 0, row, cells.columns - 1), 1, fill)
        self.set_cursor(page, row & 0xFF, column)

    def _write_string(self, regs: Registers) -> None:
        if regs.al > 3:
            return
        page, stride = regs.bh & 7, 2 if regs.al & 2 else 1
        data = self._bus.read(linear(regs.es, regs.bp), regs.cx * stride)
        before = self.cursor(page)
        self.set_cursor(page, regs.dh, regs.dl)
        for at in range(0, len(data), stride):
            attribute = data[at + 1] if stride == 2 else regs.bl
            self.teletype(page, data[at], attribute, keep_attribute=False)
        if not regs.al & 1:
            self.set_cursor(page, *before)

    def _set_cga_colours(self, regs: Registers) -> None:
        ram, palette = self._bus.ram, self.ega.attributes.registers
        intensity = 0x10  # the bit that a CGA's monitor uses, even in 350 lines
        if regs.bh == 0:
            ram[bda.COLOUR_SELECT] = ram[bda.COLOUR_SELECT] & 0xE0 | regs.bl & 0x1F
            palette[attributes.OVERSCAN] = regs.bl & 7 | (intensity if regs.bl & 8 else 0)
            if not self.cells.is_text:
                palette[0] = palette[attributes.OVERSCAN]
        else:
            ram[bda.COLOUR_SELECT] = ram[bda.COLOUR_SELECT] & 0xDF | (regs.bl & 1) << 5
        if self.cells.cga_depth == 2 or (regs.bh and not self.cells.is_text):
            blue, bright = ram[bda.COLOUR_SELECT] >> 5 & 1, ram[bda.COLOUR_SELECT] & intensity
            palette[1:4] = [colour | blue | bright for colour in (2, 4, 6)]
        self._setter.save_palette()

    def _set_palette(self, regs: Registers) -> None:
        chip = self.ega.attributes
        if regs.al == 0x00:
            chip.registers[regs.bl & 0x1F] = regs.bh
        elif regs.al == 0x01:
            chip.registers[attributes.OVERSCAN] = regs.bh
        elif regs.al == 0x02:
            table = self._bus.read(linear(regs.es, regs.dx), 17)
            chip.registers[:16], chip.registers[attributes.OVERSCAN] = table[:16], table[16]
        elif regs.al == 0x03:
            blink = regs.bl & 1
            control = chip.registers[attributes.MODE_CONTROL] & ~attributes.BLINK_ENABLE
            chip.registers[attributes.MODE_CONTROL] = control | blink * attributes.BLINK_ENABLE
            self._bus.ram[bda.MODE_SELECT] = self._bus.ram[bda.MODE_SELECT] & 0xDF | blink << 5
        else:
            log_unknown(0x10, regs)
            return
        chip.video_enabled, chip.expects_data = True, False
        self._setter.save_palette()

    def _alternate_select(self, regs: Registers) -> None:
        if regs.bl == 0x10:
            regs.bx = self._bus.ram[bda.EGA_INFO] >> 5 & 3  # BH=0: a colour display
            regs.ch, regs.cl = divmod(self._bus.ram[bda.EGA_SWITCHES], 16)
        elif regs.bl != 0x20:  # 20h picks a print-screen routine, and there is no printer
            log_unknown(0x10, regs)
