"""INT 11h and INT 12h, and the end of the ROM: what the PC has installed."""

from hal.bios import bda
from hal.bus import RAM_END, Bus
from hal.device import Device

MODEL = 0xFC  # an AT
COPROCESSOR = 0x0002  # in the equipment word; a CPU that has one sets it

_ROM_DATE = 0xFFFF5  # the model byte follows, at F000:FFFEh
_COLOUR_DISPLAY_AND_ONE_PORT = 0x0220


class Equipment(Device):
    def __init__(self, bus: Bus) -> None:
        bus.set_word(bda.COM1_PORT, 0x3F8)
        bus.set_word(bda.EQUIPMENT, _COLOUR_DISPLAY_AND_ONE_PORT)
        bus.set_word(bda.MEMORY_KB, RAM_END >> 10)
        self.roms = {_ROM_DATE: b"09/16/91\0" + bytes([MODEL, 0])}
        self.interrupts = {
            0x11: lambda regs: setattr(regs, "ax", bus.word(bda.EQUIPMENT)),
            0x12: lambda regs: setattr(regs, "ax", bus.word(bda.MEMORY_KB)),
        }
