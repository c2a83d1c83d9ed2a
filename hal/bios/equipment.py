"""INT 11h and INT 12h: what the PC has installed."""

from hal.bios import bda
from hal.bus import RAM_END, Bus
from hal.device import Device

_COLOUR_DISPLAY_AND_ONE_PORT = 0x0220


class Equipment(Device):
    def __init__(self, bus: Bus) -> None:
        bus.set_word(bda.COM1_PORT, 0x3F8)
        bus.set_word(bda.EQUIPMENT, _COLOUR_DISPLAY_AND_ONE_PORT)
        bus.set_word(bda.MEMORY_KB, RAM_END >> 10)
        self.interrupts = {
            0x11: lambda regs: setattr(regs, "ax", bus.word(bda.EQUIPMENT)),
            0x12: lambda regs: setattr(regs, "ax", bus.word(bda.MEMORY_KB)),
        }
