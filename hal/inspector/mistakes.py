"""The classic mistakes, in words: those that one access shows, and those left in the registers."""

from collections.abc import Iterator
from typing import NamedTuple

from hal.chips import keyboard_controller, uart
from hal.chips.timer import HIGH_BYTE, LOW_THEN_HIGH
from hal.ega import attributes, graphics, sequencer
from hal.ega.adapter import Ega
from hal.inspector import ports
from hal.inspector.chip_registers import KEYBOARD, PIC, UART
from hal.inspector.datasheet import Register, dots, listed
from hal.inspector.ega_registers import ATTRIBUTES, GRAPHICS, MISCELLANEOUS_OUTPUT, SEQUENCER
from hal.machine import Machine

_RESET_FLIP_FLOP = "Read port 3DAh before writing an index to 3C0h."
_NO_SUCH_INDEX = (
    "The attribute flip-flop has been out of step: 3C0h took as an index a byte that names no "
    f"register. {_RESET_FLIP_FLOP}"
)
_VGA_COLOUR_SELECT = 0x14


class Doubt(NamedTuple):
    """A state that a program may mean to be in for a moment, and often forgets to leave."""

    words: str
    register: Register | None = None  # the last write to this one is the place to look at


def of_unanswered(port: int, is_write: bool) -> str | None:
    if (why := ports.why_unanswered(port, is_write)) is None:
        return None
    result = "the byte is lost" if is_write else "a read gives FFh"
    return f"Nothing answers port {port:X}h, so {result}. {why}".rstrip()


def of_write(pc: Machine, port: int, value: int) -> str | None:
    """Ask before the chip has taken the byte."""
    if port in ports.ATTRIBUTE_PORTS:
        return _of_attribute_write(pc.ega.attributes, value)
    chip = ports.BY_INDEX_PORT.get(port)
    if chip and value >= len(chip.registers):
        return (
            f"The {chip.title} has no register {value:02X}h. "
            "With OUT DX,AX the index goes in AL, and the value in AH."
        )
    return None


def _of_attribute_write(chip: attributes.AttributeController, value: int) -> str | None:
    if not chip.expects_data:
        if value & 0xC0 or value & 0x1F > _VGA_COLOUR_SELECT:
            return _NO_SUCH_INDEX
    elif chip.video_enabled and chip.index == 0:
        return (
            "The attribute flip-flop is out of step: 20h turned the display on and left it "
            f"expecting data, so the next byte was taken as data, and lost. {_RESET_FLIP_FLOP}"
        )
    elif chip.video_enabled and chip.index < attributes.MODE_CONTROL:
        return (
            "A write to the palette was lost, because bit 5 of its index was set. Write the index "
            "with that bit clear, then the colour, then 20h."
        )
    return None


def doubts(pc: Machine) -> Iterator[Doubt]:
    yield from _about_the_display(pc.ega)
    yield from _about_writes(pc.ega)
    yield from _about_interrupts(pc)
    yield from _about_the_uart(pc)


def _about_the_display(ega: Ega) -> Iterator[Doubt]:
    chip, index = ega.attributes, ports.INDEXES["attributes"]
    if not chip.video_enabled:
        yield Doubt(
            "Palette access is left on, so the whole screen has the overscan colour. To end it, "
            "read port 3DAh and write 20h to 3C0h.",
            index,
        )
    # Programs end a change of palette with a lone 20h, so that index is no cause for doubt.
    if chip.expects_data and not (chip.video_enabled and chip.index == 0):
        name = ports.ATTRIBUTES.register(chip.index).name
        yield Doubt(
            f"The attribute flip-flop expects data, for {name}, so an index written now would "
            f"put it out of step. {_RESET_FLIP_FLOP}",
            index,
        )
    if any(chip.registers[_VGA_COLOUR_SELECT + 1 :]):
        yield Doubt(_NO_SUCH_INDEX)
    if not chip.plane_enable:
        yield Doubt(
            "Color Plane Enable is 0, so every pixel has colour 0.",
            ATTRIBUTES[attributes.COLOUR_PLANE_ENABLE],
        )
    if chip.video_enabled and chip.plane_enable and len(set(ega.colours())) == 1:
        yield Doubt("The palette gives every colour the same look, so nothing can be seen.")


def _about_writes(ega: Ega) -> Iterator[Doubt]:
    """What would spoil a plain write to video memory."""
    if not ega.miscellaneous & 0x02:
        yield Doubt("Enable RAM is off, so no write reaches video memory.", MISCELLANEOUS_OUTPUT)
    mask, registers = ega.sequencer.map_mask, ega.graphics.registers
    shown = ega.attributes.plane_enable if ega.attributes.graphics else 0b0011
    if missed := shown & ~mask:
        yield Doubt(
            f"The Map Mask is {mask:02X}h, so writes reach {listed('plane', mask)} and miss "
            f"{listed('plane', missed)}. If it is stale, colours come out wrong: write "
            f"{shown:02X}h to Sequencer register 2.",
            SEQUENCER[sequencer.MAP_MASK],
        )
    if ega.graphics.write_mode == 1:
        yield Doubt(
            "Write mode 1 is on, so a write stores the latches and ignores its own byte.",
            GRAPHICS[graphics.MODE],
        )
        return
    if (bits := registers[graphics.BIT_MASK]) != 0xFF:
        yield Doubt(
            f"The Bit Mask is {bits:02X}h, so a write changes only the pixels {dots(bits)} of its "
            "byte. The others come from the latches, which the last read loaded.",
            GRAPHICS[graphics.BIT_MASK],
        )
    if (enabled := registers[graphics.ENABLE_SET_RESET] & 0x0F) and not ega.graphics.write_mode:
        yield Doubt(
            f"Set/Reset is on, so in {listed('plane', enabled)} a write stores colour "
            f"{registers[graphics.SET_RESET] & 0x0F} and ignores its own byte.",
            GRAPHICS[graphics.ENABLE_SET_RESET],
        )
    if rotate := registers[graphics.DATA_ROTATE] & 0x1F:
        register = GRAPHICS[graphics.DATA_ROTATE]
        yield Doubt(f"Data Rotate alters every write: {register.meaning(rotate)}.", register)


def _about_interrupts(pc: Machine) -> Iterator[Doubt]:
    if pc.pic.isr:
        yield Doubt(
            f"The interrupt controller has {listed('IRQ', pc.pic.isr)} in service, which holds "
            "back the same and all lower IRQs. A handler must end by writing 20h to port 20h."
        )
    for irq, result in enumerate(["the timer does not tick", "no key arrives"]):
        if pc.pic.imr >> irq & 1:
            yield Doubt(f"IRQ {irq} is masked at port 21h, so {result}.", PIC["IMR"])
    if pc.keyboard_controller.peek()["Command Byte"] & keyboard_controller.KEYBOARD_DISABLED:
        yield Doubt("The keyboard is disabled. Write AEh to port 64h.", KEYBOARD["Command"])
    for number, counter in enumerate(pc.timer.counters):
        takes_two = counter.peek(0)["Status"] >> 4 & 3 == LOW_THEN_HIGH
        if takes_two and counter.awaited == HIGH_BYTE:
            yield Doubt(
                f"Counter {number} has half a count, and awaits the high byte at port 4{number}h.",
                ports.COUNTS[number][1],
            )


def _about_the_uart(pc: Machine) -> Iterator[Doubt]:
    registers = pc.uart.peek()
    if pc.uart.dlab:
        yield Doubt(
            "DLAB is left on, so bytes for the line go to the divisor latch instead.",
            UART["Line Control"],
        )
    if registers["Interrupt Enable"] and not registers["Modem Control"] & uart.OUT2:
        yield Doubt(
            "The UART's interrupts are enabled, but OUT2 is off, so IRQ 4 never comes.",
            UART["Interrupt Enable"],
        )
    if registers["Interrupt Enable"] and pc.pic.imr >> 4 & 1:
        yield Doubt(
            "The UART's interrupts are enabled, but IRQ 4 is masked at port 21h.",
            UART["Interrupt Enable"],
        )
