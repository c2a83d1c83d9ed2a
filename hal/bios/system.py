"""INT 15h: the AT's waits, and its description. Left out: the joystick, protected mode."""

import struct
from collections.abc import Callable
from functools import partial

from hal.bios import bda
from hal.bios.equipment import MODEL
from hal.bios.vectors import BIOS_SEGMENT
from hal.bus import Bus
from hal.device import Device
from hal.registers import Registers, linear, log_unknown
from hal.scheduler import Scheduler

_UNSUPPORTED = 0x86
_CONFIGURATION = 0xE6F5
_FEATURES = 0x70  # a second 8259, a real-time clock, and INT 9 calls function 4Fh
_NOTICES = (0x80, 0x81, 0x82, 0x85, 0x90, 0x91)  # they exist only to be hooked


class SystemBios(Device):
    def __init__(
        self, bus: Bus, scheduler: Scheduler, expect_interruptions: Callable[[], None]
    ) -> None:
        self._bus, self._scheduler = bus, scheduler
        self._expect_interruptions = expect_interruptions
        self.interrupts = {0x15: self.interrupt}
        table = struct.pack("<HBBBB4x", 8, MODEL, 1, 0, _FEATURES)
        self.roms = {linear(BIOS_SEGMENT, _CONFIGURATION): table}
        self._event: object = None  # stands for the event wait in progress

    def interrupt(self, regs: Registers) -> None:
        function, seconds = regs.ah, (regs.cx << 16 | regs.dx) / 1e6
        regs.carry = False
        if function == 0x4F:
            regs.carry = True  # INT 9 is to use the scan code
        elif regs.ax == 0x8301:
            self._set_event(None)
        elif function in (0x83, 0x86) and self._event:
            regs.carry = True  # both use the one timer of the real-time clock
        elif function == 0x83:
            self._set_event(event := object())
            self._expect_interruptions()
            moment, flag = self._scheduler.clock.now() + seconds, linear(regs.es, regs.bx)
            self._scheduler.call_at(moment, partial(self._post, event, flag))
        elif function == 0x86:
            self._scheduler.wait(seconds)
        elif function == 0x88:
            regs.ax = 0  # kilobytes of extended memory
        elif function == 0xC0:
            regs.ah, regs.es, regs.bx = 0, BIOS_SEGMENT, _CONFIGURATION
        elif function in _NOTICES:
            regs.ah = 0
        else:
            log_unknown(0x15, regs)
            regs.ah, regs.carry = _UNSUPPORTED, True

    def end_program(self) -> None:
        self._set_event(None)

    def _set_event(self, event: object) -> None:
        self._event, self._bus.ram[bda.WAIT_ACTIVE] = event, event is not None

    def _post(self, event: object, flag: int) -> None:
        if event is self._event:
            self._set_event(None)
            self._bus.write(flag, bytes([self._bus.read(flag, 1)[0] | 0x80]))
