"""Which register a port reaches. That often depends on an index or a flip-flop in the chip."""

from collections.abc import Sequence
from typing import NamedTuple

from hal.chips.timer import HIGH_BYTE
from hal.chips.uart import COM1
from hal.ega.adapter import Ega
from hal.ega.chip import Chip
from hal.inspector import ega_registers
from hal.inspector.chip_registers import (
    CMOS,
    CMOS_INDEX,
    CMOS_RAM,
    KEYBOARD,
    PIC,
    SECOND_PIC,
    TIMER,
    UART,
)
from hal.inspector.datasheet import Register, flag
from hal.inspector.ega_registers import INPUT_STATUS_0, INPUT_STATUS_1, MISCELLANEOUS_OUTPUT
from hal.machine import Machine

ATTRIBUTE_PORTS = 0x3C0, 0x3C1
# A real EGA takes writes here. Ours has no use for them, but they are no mistake.
_LEFT_OUT = {
    0x3CA: Register("Graphics 2 Position"),
    0x3CC: Register("Graphics 1 Position"),
    0x3DA: Register("Feature Control"),
}


class EgaChip(NamedTuple):
    device: str  # as a filter names it, and as `Ega` does
    title: str
    port: int  # of its index
    registers: Sequence[Register]

    def of(self, ega: Ega) -> Chip:
        chip: Chip = getattr(ega, self.device)
        return chip

    def register(self, index: int) -> Register:
        is_there = index < len(self.registers)
        return self.registers[index] if is_there else Register(f"no register {index:02X}h")


SEQUENCER = EgaChip("sequencer", "Sequencer", 0x3C4, ega_registers.SEQUENCER)
GRAPHICS = EgaChip("graphics", "Graphics Controller", 0x3CE, ega_registers.GRAPHICS)
ATTRIBUTES = EgaChip("attributes", "Attribute Controller", 0x3C0, ega_registers.ATTRIBUTES)
CRTC = EgaChip("crtc", "CRT Controller", 0x3D4, ega_registers.CRTC)
EGA_CHIPS = SEQUENCER, GRAPHICS, ATTRIBUTES, CRTC
BY_INDEX_PORT = {0x3C4: SEQUENCER, 0x3CE: GRAPHICS, 0x3D4: CRTC, 0x3B4: CRTC}


def _index_register(chip: EgaChip) -> Register:
    def selected(value: int) -> str:
        return chip.register(value % (1 << (len(chip.registers) - 1).bit_length())).name

    source = [flag(5, "display on", "display off")] * (chip is ATTRIBUTES)
    return Register(f"{chip.title.removesuffix(' Controller')} index", selected, *source)


INDEXES = {chip.device: _index_register(chip) for chip in EGA_CHIPS}
COUNTS = [
    [Register(f"Counter {counter}{part}") for part in ("", " low byte", " high byte")]
    for counter in range(3)
]
_UART_READS = (
    *("Receiver Buffer", "Interrupt Enable", "Interrupt Identification", "Line Control"),
    *("Modem Control", "Line Status", "Modem Status", "Scratch"),
)
_UART_WRITES = ("Transmitter Holding", "Interrupt Enable", "FIFO Control", *_UART_READS[3:])
_ARGUMENTS = {0x60: "Command Byte", 0xD1: "Output Port", 0xD2: "Output Buffer"}


def reached(pc: Machine, port: int, value: int, is_write: bool) -> tuple[str, Register] | None:
    """The device and its register. For a write, ask before the chip has taken the byte."""
    if chip := BY_INDEX_PORT.get(port & ~1):
        is_data = port & 1
        return chip.device, chip.register(chip.of(pc.ega).index) if is_data else INDEXES[
            chip.device
        ]
    if port in ATTRIBUTE_PORTS:
        state = pc.ega.attributes
        register = ATTRIBUTES.register(state.index) if state.expects_data else INDEXES["attributes"]
        return "attributes", register
    if port == 0x3C2:
        return "ega", MISCELLANEOUS_OUTPUT if is_write else INPUT_STATUS_0
    if port in _LEFT_OUT and is_write:
        return "ega", _LEFT_OUT[port]
    if port in (0x3DA, 0x3BA) and not is_write:
        return "attributes", INPUT_STATUS_1
    if port in (0x43, 0x61):
        return "timer", TIMER["Control Word" if port == 0x43 else "Port B"]
    if 0x40 <= port <= 0x42:
        is_high = pc.timer.counters[port - 0x40].awaited == HIGH_BYTE
        return "timer", COUNTS[port - 0x40][1 + is_high if is_write else 0]
    if port in (0x70, 0x71):
        return "timer", CMOS_INDEX if port == 0x70 else CMOS.get(pc.cmos.index, CMOS_RAM)
    if port in (0x20, 0x21, 0xA0, 0xA1):
        pic, registers = (pc.pic, PIC) if port < 0xA0 else (pc.second_pic, SECOND_PIC)
        if is_write and not port & 1:
            return "pic", registers["ICW1" if value & 0x10 else "OCW3" if value & 0x08 else "OCW2"]
        return "pic", registers[pic.register_at(bool(port & 1), is_write)]
    if port == 0x64:
        return "keyboard", KEYBOARD["Command" if is_write else "Status"]
    if port == 0x60:
        argument = _ARGUMENTS.get(pc.keyboard_controller.awaited or 0, "To the keyboard")
        return "keyboard", KEYBOARD[argument if is_write else "Output Buffer"]
    if COM1 <= port < COM1 + 2 and pc.uart.dlab:
        return "uart", UART["Divisor Latch Low" if port == COM1 else "Divisor Latch High"]
    if COM1 <= port < COM1 + 8:
        return "uart", UART[(_UART_WRITES if is_write else _UART_READS)[port - COM1]]
    return None


# What a program is probably looking for at a port where this PC has nothing.
_ELSEWHERE = (
    (0x000, 0x01F, "a DMA controller"),
    (0x081, 0x08F, "the DMA page registers"),
    (0x0C0, 0x0DF, "a DMA controller, or a Tandy's sound chip"),
    (0x0F0, 0x0FF, "a maths coprocessor"),
    (0x201, 0x201, "a joystick"),
    (0x210, 0x26F, "a Sound Blaster"),
    (0x278, 0x27A, "a printer port"),
    (0x2E8, 0x2EF, "COM4"),
    (0x2F8, 0x2FF, "COM2"),
    (0x330, 0x331, "a MIDI card"),
    (0x378, 0x37A, "a printer port"),
    (0x388, 0x389, "an AdLib card"),
    (0x3B8, 0x3B8, "an MDA's or a Hercules card's mode register"),
    (0x3BC, 0x3BE, "a printer port"),
    (0x3BF, 0x3BF, "a Hercules card"),
    (0x3C6, 0x3C9, "a VGA's DAC; an EGA's palette is set through 3C0h"),
    (0x3D8, 0x3D9, "a CGA's mode and colour registers"),
    (0x3E8, 0x3EF, "COM3"),
)
_DELAY_PORT = 0x80  # programs write here only to let a moment pass
_WRITE_ONLY = (0x3C0, 0x3C1, 0x3C4, 0x3C5, 0x3CA, 0x3CC, 0x3CE, 0x3CF, 0x3D4)


def why_unanswered(port: int, is_write: bool) -> str | None:
    """A sentence, perhaps empty, about a port that no device has. None if that is no mistake."""
    if is_write and (port in _LEFT_OUT or port == _DELAY_PORT):
        return None
    if port in _WRITE_ONLY and not is_write:
        return "Unlike a VGA's, the EGA's registers cannot be read back; keep a copy of the value."
    found = (f"On other PCs it is {what}." for low, high, what in _ELSEWHERE if low <= port <= high)
    return next(found, "")
