"""EGA CRT Controller, ports 3D4h/3D5h.

Left out: horizontal timing, skews, the light pen.
"""

from hal.ega.chip import Chip

HORIZONTAL_DISPLAY_END, VERTICAL_TOTAL, OVERFLOW, PRESET_ROW_SCAN = 0x01, 0x06, 0x07, 0x08
MAXIMUM_SCAN_LINE, CURSOR_START, CURSOR_END, START_ADDRESS = 0x09, 0x0A, 0x0B, 0x0C
CURSOR_LOCATION, VERTICAL_RETRACE_START, VERTICAL_RETRACE_END = 0x0E, 0x10, 0x11
VERTICAL_DISPLAY_END, OFFSET, UNDERLINE_LOCATION = 0x12, 0x13, 0x14
MODE_CONTROL, LINE_COMPARE = 0x17, 0x18

# Each of these registers has a ninth bit, at this place in the Overflow register.
_OVERFLOW_BIT = {
    VERTICAL_TOTAL: 0,
    VERTICAL_DISPLAY_END: 1,
    VERTICAL_RETRACE_START: 2,
    LINE_COMPARE: 4,
}


class Crtc(Chip):
    def __init__(self) -> None:
        super().__init__(index_mask=0x1F)
        self.latched_start = 0  # the Start Address as it was at the last vertical retrace
        self.is_watched = False  # whether the program has waited for a retrace in this mode

    @property
    def start_address(self) -> int:
        """Where the picture starts.

        A program that never waits for the retrace cannot tell when the address is latched,
        and may look at the frame without letting time pass. It gets the new address at once.
        """
        return self.latched_start if self.is_watched else self.address(START_ADDRESS)

    @property
    def has_new_start_address(self) -> bool:
        return self.latched_start != self.address(START_ADDRESS)

    @property
    def clears_interrupt(self) -> bool:
        return not self.registers[VERTICAL_RETRACE_END] & 0x10

    @property
    def interrupts_at_retrace(self) -> bool:
        return self.registers[VERTICAL_RETRACE_END] & 0x30 == 0x10

    @property
    def awaits_retrace(self) -> bool:
        """Whether it interrupts or has a new address. Every wait asks, so this calls nothing."""
        registers = self.registers
        start = registers[START_ADDRESS] << 8 | registers[START_ADDRESS + 1]
        return start != self.latched_start or registers[VERTICAL_RETRACE_END] & 0x30 == 0x10

    def read(self) -> int:
        """Only the start address and the cursor location can be read back."""
        readable = START_ADDRESS <= self.index < VERTICAL_RETRACE_START
        return self.registers[self.index] if readable else 0xFF

    def address(self, index: int) -> int:
        return self.registers[index] << 8 | self.registers[index + 1]

    def set_address(self, index: int, value: int) -> None:
        self.registers[index : index + 2] = (value & 0xFFFF).to_bytes(2)

    def scan_line(self, index: int) -> int:
        return self.registers[index] | (self.registers[OVERFLOW] >> _OVERFLOW_BIT[index] & 1) << 8

    def set_scan_line(self, index: int, line: int) -> None:
        bit = _OVERFLOW_BIT[index]
        self.registers[index] = line & 0xFF
        self.registers[OVERFLOW] = self.registers[OVERFLOW] & ~(1 << bit) | (line >> 8 & 1) << bit

    @property
    def columns(self) -> int:
        return self.registers[HORIZONTAL_DISPLAY_END] + 1

    @property
    def lines(self) -> int:
        return self.scan_line(VERTICAL_DISPLAY_END) + 1

    @property
    def row_height(self) -> int:
        return (self.registers[MAXIMUM_SCAN_LINE] & 0x1F) + 1

    @property
    def row_pitch(self) -> int:
        return self.registers[OFFSET] * 2

    @property
    def word_mode(self) -> bool:
        """Whether the address counter steps through every second byte of the planes."""
        return not self.registers[MODE_CONTROL] & 0x40

    @property
    def interleave(self) -> int:
        """The address bits, of 13 and 14, that the row scan counter replaces.

        This is how a CGA's odd lines come to lie 8 KB after its even ones.
        """
        return (~self.registers[MODE_CONTROL] & 3) << 13

    @property
    def cursor_lines(self) -> list[int]:
        """The lines of a cell that the cursor lights. Unlike a VGA, an EGA omits the end line."""
        start, end = self.registers[CURSOR_START] & 0x1F, self.registers[CURSOR_END] & 0x1F
        height = self.row_height
        if start >= height:
            return []
        if end % 16 == start:  # measured on an IBM EGA: 4 to 20 is one line, as 4 to 4 is
            return [start]
        if end >= height:  # never turned off
            return list(range(height))
        if start < end:
            return list(range(start, end))
        return [start] if start == end else [*range(end), *range(start, height)]
