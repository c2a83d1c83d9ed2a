"""Each chip's registers as they stand, as lines of text. Reading them changes nothing."""

from collections.abc import Collection, Iterator, Mapping

from hal.chips.timer import CLOCK_HZ
from hal.ega import crtc
from hal.inspector import ports
from hal.inspector.chip_registers import KEYBOARD, PIC, SECOND_PIC, TIMER, UART
from hal.inspector.datasheet import Register, dots
from hal.inspector.ega_registers import MISCELLANEOUS_OUTPUT, NINTH_BITS
from hal.machine import Machine

_COUNTER_USES = "IRQ 0", "RAM refresh", "the speaker"
_WORDS = ("Count", "Now", "Divisor Latch")  # the registers of 16 bits


def mode(pc: Machine) -> str:
    ega, (width, height) = pc.ega, pc.ega.size
    text = f"{ega.crtc.columns}x{height // ega.crtc.row_height} text"
    return f"{width}x{height} graphics" if ega.attributes.graphics else text


def latches(pc: Machine) -> bytes:
    return pc.ega.graphics.latches.to_bytes(4, "little")


def lines(pc: Machine, devices: Collection[str]) -> Iterator[str]:
    """A chip's title starts at the margin, and its registers are indented."""
    if "ega" in devices:
        yield f"EGA, {mode(pc)}"
        yield _register_line(MISCELLANEOUS_OUTPUT, pc.ega.miscellaneous)
    for chip in ports.EGA_CHIPS:
        if chip.device in devices:
            yield f"{chip.title}, port {chip.port:X}h, index {chip.of(pc.ega).index:02X}h"
            yield from _indexed(pc, chip)
            yield from _hidden_state(pc, chip)
    if "timer" in devices:
        for number, counter in enumerate(pc.timer.counters):
            yield f"8254 Timer, counter {number}, port 4{number}h, for {_COUNTER_USES[number]}"
            yield from _named(TIMER, counter.peek(pc.now * CLOCK_HZ))
        yield _register_line(TIMER["Port B"], pc.speaker.bits)
    if "pic" in devices:
        yield "8259A Interrupt Controller, port 20h"
        yield from _named(PIC, pc.pic.peek())
        yield "Second 8259A, port A0h"
        yield from _named(SECOND_PIC, pc.second_pic.peek())
    if "uart" in devices:
        yield "16550A UART, port 3F8h"
        yield from _named(UART, pc.uart.peek())
    if "keyboard" in devices:
        yield "8042 Keyboard Controller, ports 60h and 64h"
        yield from _named(KEYBOARD, pc.keyboard_controller.peek())


def _line(name: str, value: str, meaning: str, index: str = "") -> str:
    return f" {index:<3} {name:<24} {value:>5}  {meaning}".rstrip()


def _register_line(register: Register, value: int) -> str:
    digits = f"{value & 0xFFFF:04X}h" if register.name in _WORDS else f"{value:02X}h"
    return _line(register.name, digits, register.meaning(value))


def _named(registers: Mapping[str, Register], values: Mapping[str, int]) -> Iterator[str]:
    return (_register_line(registers[name], value) for name, value in values.items())


def _indexed(pc: Machine, chip: ports.EgaChip) -> Iterator[str]:
    values = chip.of(pc.ega).registers
    for index, register in enumerate(chip.registers):
        whole = values[index]
        if chip is ports.CRTC and index in NINTH_BITS:
            whole |= (values[crtc.OVERFLOW] >> NINTH_BITS[index] & 1) << 8
        yield _line(
            register.name, f"{values[index]:02X}h", register.meaning(whole), f"{index:02X}h"
        )


def _hidden_state(pc: Machine, chip: ports.EgaChip) -> Iterator[str]:
    """What a chip holds besides its registers."""
    ega = pc.ega
    if chip is ports.GRAPHICS:
        for plane, latch in enumerate(latches(pc)):
            yield _line(f"Latch {plane}", f"{latch:02X}h", dots(latch))
    elif chip is ports.ATTRIBUTES:
        is_on = ega.attributes.video_enabled
        yield _line(
            "Flip-flop", "", f"expects {'data' if ega.attributes.expects_data else 'an index'}"
        )
        source = "display on, palette locked" if is_on else "palette access on, display blank"
        yield _line("Palette Address Source", f"{is_on:d}", source)
    elif chip is ports.CRTC:
        yield _line("Start address in use", f"{ega.crtc.start_address:04X}h", "")
