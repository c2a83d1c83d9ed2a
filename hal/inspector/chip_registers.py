"""The registers of the timer, interrupt controller, UART and keyboard controller, by name."""

from hal.chips.timer import CLOCK_HZ
from hal.chips.uart import CLOCK_BAUD
from hal.inspector.datasheet import (
    Field,
    Register,
    by_name,
    character,
    choice,
    flag,
    listed,
    number,
)

_MODES = (
    "interrupt on terminal count",
    "one-shot",
    "rate generator",
    "square wave",
    "software strobe",
    "hardware strobe",
)
_ACCESS = choice(4, "latch the count", "low byte only", "high byte only", "low then high byte")


def _mode(value: int) -> str:
    mode = value >> 1 & 7
    mode -= 4 * (mode > 5)  # the chip ignores the top bit of modes 2 and 3
    return f"mode {mode} ({_MODES[mode]})"


def _control_word(value: int) -> str:
    if value >> 6 == 3:
        return "read back"
    fields = (_ACCESS, _mode, flag(0, "BCD")) if value & 0x30 else (_ACCESS,)
    return f"counter {value >> 6}, " + Register("", *fields).meaning(value)


def _rate(count: int) -> str:
    return f"{count} clocks, {CLOCK_HZ / count:.1f} Hz" if count else "none is loaded"


TIMER = by_name(
    Register("Control Word", _control_word),
    Register(
        "Status",
        _mode,
        _ACCESS,
        flag(0, "BCD"),
        flag(7, "output high", "output low"),
        flag(6, "null count"),
    ),
    Register("Count", _rate),
    Register("Now", str),
    Register("Port B", flag(0, "gate 2 on", "gate 2 off"), flag(1, "speaker on", "speaker off")),
)


_OCW2_COMMANDS = (
    *("no rotation in auto EOI", "end of interrupt", "no operation", "end of IRQ {}"),
    *("rotate in auto EOI", "rotate on EOI", "IRQ {} is lowest", "rotate on end of IRQ {}"),
)


def _pic(first_irq: int) -> dict[str, Register]:
    def irqs(state: str) -> Field:
        return lambda value: f"{state}: {listed('IRQ', value << first_irq)}"

    return by_name(
        Register("IRR", irqs("requested")),
        Register("ISR", irqs("in service")),
        Register("IMR", irqs("masked")),
        Register(
            "ICW1",
            flag(3, "level triggered", "edge triggered"),
            flag(1, "single", "cascaded"),
            flag(0, "ICW4 needed"),
        ),
        Register("ICW2", lambda value: f"IRQ {first_irq} is INT {value & 0xF8:02X}h"),
        Register("ICW3"),
        Register("ICW4", flag(0, "8086 mode", "8080 mode"), flag(1, "auto EOI")),
        Register("OCW2", lambda value: _OCW2_COMMANDS[value >> 5].format(first_irq + (value & 7))),
        Register(
            "OCW3",
            choice(0, "", "", "read IRR", "read ISR"),
            flag(2, "poll"),
            choice(5, "", "", "special mask off", "special mask on"),
        ),
    )


PIC, SECOND_PIC = _pic(0), _pic(8)

_CMOS_NAMES = (
    *("Seconds", "Seconds Alarm", "Minutes", "Minutes Alarm", "Hours", "Hours Alarm"),
    *("Day of Week", "Date of Month", "Month", "Year", *(f"Register {it}" for it in "ABCD")),
)
CMOS = {index: Register(f"Clock's {name}") for index, name in enumerate(_CMOS_NAMES)}
CMOS_RAM, CMOS_INDEX = Register("CMOS RAM"), Register("CMOS index")


def _flags(*names: str) -> Field:
    """A name for each bit, from bit 0 up."""
    return lambda value: ", ".join(n for bit, n in enumerate(names) if value >> bit & 1) or "none"


def _interrupt_cause(value: int) -> str:
    causes = ("modem status", "THR empty", "data available", "line status")
    if value & 1:
        return "none pending"
    return "character timeout" if value & 8 else causes[value >> 1 & 3]


def _fifo_control(value: int) -> str:
    return f"FIFOs on, trigger level {(1, 4, 8, 14)[value >> 6]}" if value & 1 else "FIFOs off"


UART = by_name(
    Register("Receiver Buffer", character),
    Register("Transmitter Holding", character),
    Register("Divisor Latch", lambda value: f"{CLOCK_BAUD // value} baud" if value else ""),
    Register("Divisor Latch Low"),
    Register("Divisor Latch High"),
    Register(
        "Interrupt Enable", _flags("data available", "THR empty", "line status", "modem status")
    ),
    Register("Interrupt Identification", _interrupt_cause),
    Register("FIFO Control", _fifo_control),
    Register(
        "Line Control",
        number(0, 2, "{} bits", plus=5),
        choice(3, "no parity", "odd parity", "no parity", "even parity"),
        flag(2, "2 stop bits", "1 stop bit"),
        flag(5, "stick parity"),
        flag(6, "break"),
        flag(7, "DLAB"),
    ),
    Register("Modem Control", _flags("DTR", "RTS", "OUT1", "OUT2", "loop")),
    Register(
        "Line Status",
        _flags(
            *("data ready", "overrun", "parity error", "framing error", "break"),
            *("THR empty", "transmitter empty", "FIFO error"),
        ),
    ),
    Register(
        "Modem Status",
        _flags("delta CTS", "delta DSR", "RI fell", "delta DCD", "CTS", "DSR", "RI", "DCD"),
    ),
    Register("Scratch"),
)


def _one_of(meanings: dict[int, str]) -> Field:
    return lambda value: meanings.get(value, "")


def _scan_code(value: int) -> str:
    replies = {0x00: "", 0xE0: "prefix", 0xE1: "prefix", 0xFA: "acknowledge", 0xFE: "resend"}
    return replies.get(value, f"key {value & 0x7F:02X}h {'up' if value & 0x80 else 'down'}")


_CONTROLLER_COMMANDS = {
    0x20: "read the command byte",
    0x60: "write the command byte",
    0xAA: "self test",
    0xAB: "interface test",
    0xAD: "disable the keyboard",
    0xAE: "enable the keyboard",
    0xD0: "read the output port",
    0xD1: "write the output port",
    0xD2: "write the output buffer",
    0xFE: "reset the CPU",
}
_KEYBOARD_COMMANDS = {
    0xED: "set the indicators",
    0xEE: "echo",
    0xF0: "select the scan code set",
    0xF2: "read the ID",
    0xF3: "set the typematic rate",
    0xF4: "enable",
    0xF5: "default and disable",
    0xF6: "set default",
    0xFF: "reset",
}

KEYBOARD = by_name(
    Register(
        "Status",
        flag(0, "output buffer full", "output buffer empty"),
        flag(2, "system flag"),
        flag(3, "last write was a command"),
        flag(4, "", "inhibited"),
    ),
    Register("Output Buffer", _scan_code),
    Register(
        "Command Byte",
        flag(0, "IRQ 1 on", "IRQ 1 off"),
        flag(4, "keyboard disabled", "keyboard enabled"),
        flag(6, "PC scan codes"),
    ),
    Register("Output Port", flag(1, "A20 on", "A20 off"), flag(0, "", "reset")),
    Register("Command", _one_of(_CONTROLLER_COMMANDS)),
    Register("To the keyboard", _one_of(_KEYBOARD_COMMANDS)),
)
