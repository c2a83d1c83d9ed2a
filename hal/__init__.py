"""A 1991 PC without the CPU. The names in `__all__` are public; the modules are internal."""

from typing import TYPE_CHECKING

from hal.ega.frame import Frame
from hal.events import Hangup, Key, KeyDown, KeyUp, Mouse, Quit
from hal.lines import open_line
from hal.lines.line import Line, LineError
from hal.lines.nullmodem import null_modem
from hal.registers import Registers

if TYPE_CHECKING:
    from hal.machine import Machine
else:

    def __getattr__(name):
        """Load the devices on first use, so that a door can question the terminal meanwhile."""
        if name != "Machine":
            raise AttributeError(f"module 'hal' has no attribute {name!r}")
        from hal.machine import Machine

        return Machine

    def __dir__():
        return [*globals(), "Machine"]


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
