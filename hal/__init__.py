"""A 1991 PC without the CPU. The names in `__all__` are public; the modules are internal."""

from hal.ega.frame import Frame
from hal.events import Hangup, Key, KeyDown, KeyUp, Mouse, Quit
from hal.lines import open_line
from hal.lines.line import Line, LineError
from hal.lines.nullmodem import null_modem
from hal.machine import Machine
from hal.registers import Registers

__all__ = [
    "Frame",
    "Hangup",
    "Key",
    "KeyDown",
    "KeyUp",
    "Line",
    "LineError",
    "Machine",
    "Mouse",
    "Quit",
    "Registers",
    "null_modem",
    "open_line",
]
