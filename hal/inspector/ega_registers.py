"""The EGA's registers, as IBM's technical reference names them. Each chip's are in index order."""

from hal.inspector.datasheet import Register, choice, dots, flag, number, planes

MISCELLANEOUS_OUTPUT = Register(
    "Miscellaneous Output",
    flag(0, "CRTC at 3D4h", "CRTC at 3B4h"),
    flag(1, "RAM enabled", "RAM disabled"),
    choice(2, "14 MHz clock", "16 MHz clock", "external clock", "unused clock"),
    flag(4, "internal video drivers disabled"),
    flag(7, "350 lines", "200 lines"),
)
INPUT_STATUS_0 = Register(
    "Input Status 0", number(4, 1, "switch sense {}"), flag(7, "CRT interrupt")
)
INPUT_STATUS_1 = Register(
    "Input Status 1", flag(0, "blanking", "displaying"), flag(3, "vertical retrace")
)

SEQUENCER = (
    Register("Reset", lambda value: "running" if value & 3 == 3 else "halted"),
    Register(
        "Clocking Mode",
        flag(0, "8 dots a character", "9 dots a character"),
        flag(2, "shift load every second"),
        flag(3, "dot clock halved"),
    ),
    Register("Map Mask", planes("writes reach {}")),
    Register("Character Map Select", number(2, 2, "map A is {}"), number(0, 2, "map B is {}")),
    Register(
        "Memory Mode",
        flag(0, "alpha"),
        flag(1, "extended memory"),
        flag(2, "sequential", "odd/even"),
    ),
)

GRAPHICS = (
    Register("Set/Reset", number(0, 4, "colour {}")),
    Register("Enable Set/Reset", planes("for {}")),
    Register("Color Compare", number(0, 4, "colour {}")),
    Register(
        "Data Rotate",
        choice(3, "unmodified", "AND with latches", "OR with latches", "XOR with latches"),
        number(0, 3, "rotate by {}"),
    ),
    Register("Read Map Select", number(0, 2, "reads come from plane {}")),
    Register(
        "Mode",
        number(0, 2, "write mode {}"),
        number(3, 1, "read mode {}"),
        flag(2, "test condition"),
        flag(4, "odd/even"),
        flag(5, "CGA shift"),
    ),
    Register(
        "Miscellaneous",
        flag(0, "graphics", "alpha"),
        flag(1, "odd maps chained to even"),
        choice(2, "128K at A0000h", "64K at A0000h", "32K at B0000h", "32K at B8000h"),
    ),
    Register("Color Don't Care", planes("compares {}")),
    Register("Bit Mask", dots),
)


def _colour_bits(value: int) -> str:
    """The monitor's six wires: secondary red, green and blue, and then the primary ones."""
    return "".join(wire if value >> 5 - place & 1 else "·" for place, wire in enumerate("rgbRGB"))


ATTRIBUTES = (
    *(Register(f"Palette {colour}", _colour_bits) for colour in range(16)),
    Register(
        "Mode Control",
        flag(0, "graphics", "alphanumeric"),
        flag(1, "monochrome", "colour"),
        flag(2, "line graphics"),
        flag(3, "blink", "background intensity"),
    ),
    Register("Overscan Color", _colour_bits),
    Register("Color Plane Enable", planes("shows {}")),
    Register("Horizontal Pel Panning", number(0, 4, "{} pels left")),
)

_CHARACTER = number(0, 8, "character {}")
_ROW_LINE = number(0, 5, "line {} of a row")
_END = number(0, 5, "low bits {}")
# These registers have a ninth bit, at this place in the Overflow register.
NINTH_BITS = {0x06: 0, 0x12: 1, 0x10: 2, 0x15: 3, 0x18: 4}

CRTC = (
    Register("Horizontal Total", number(0, 8, "{} characters", plus=2)),
    Register("Horizontal Display End", number(0, 8, "{} characters", plus=1)),
    Register("Start Horizontal Blank", _CHARACTER),
    Register("End Horizontal Blank", _END, number(5, 2, "skew {}")),
    Register("Start Horizontal Retrace", _CHARACTER),
    Register("End Horizontal Retrace", _END, number(5, 2, "delay {}")),
    Register("Vertical Total", number(0, 9, "{} lines")),
    Register("Overflow", lambda value: f"ninth bits {value & 0x3F:06b}"),
    Register("Preset Row Scan", _ROW_LINE),
    Register("Maximum Scan Line", number(0, 5, "rows are {} high", plus=1)),
    Register("Cursor Start", _ROW_LINE),
    Register("Cursor End", _ROW_LINE, number(5, 2, "skew {}")),
    Register("Start Address High"),
    Register("Start Address Low"),
    Register("Cursor Location High"),
    Register("Cursor Location Low"),
    Register("Vertical Retrace Start", number(0, 9, "line {}")),
    Register(
        "Vertical Retrace End",
        number(0, 4, "low bits {}"),
        flag(4, "", "interrupt cleared"),
        flag(5, "IRQ 2 off", "IRQ 2 on"),
    ),
    Register("Vertical Display End", number(0, 9, "{} lines", plus=1)),
    Register("Offset", lambda value: f"{2 * value} addresses a row"),
    Register("Underline Location", _ROW_LINE),
    Register("Start Vertical Blank", number(0, 9, "line {}")),
    Register("End Vertical Blank", _END),
    Register(
        "Mode Control",
        flag(6, "byte mode", "word mode"),
        flag(0, "", "CGA's two banks"),
        flag(1, "", "row scan is A14"),
        flag(2, "lines doubled"),
        flag(3, "count by two"),
        flag(4, "outputs off"),
        flag(7, "", "held in reset"),
    ),
    Register("Line Compare", number(0, 9, "split after line {}")),
)
