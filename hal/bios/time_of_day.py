"""INT 8, its count of ticks at 40:6Ch, and INT 1Ah."""

from functools import partial

from hal.bios import bda
from hal.bios.real_time_clock import RealTimeClockBios
from hal.bios.vectors import Routines, Vectors
from hal.bus import Bus
from hal.chips.pic import Pic
from hal.chips.timer import Timer
from hal.device import Device
from hal.registers import FarPointer, Registers
from hal.scheduler import Scheduler

TICKS_A_DAY = 0x1800B0
_TICK, _USER_TICK = 0x08, 0x1C


class TimeOfDay(Device):
    def __init__(
        self,
        bus: Bus,
        pic: Pic,
        timer: Timer,
        vectors: Vectors,
        routines: Routines,
        scheduler: Scheduler,
        clock_bios: RealTimeClockBios,
    ) -> None:
        self._bus, self._pic, self._vectors, self._routines = bus, pic, vectors, routines
        self._clock, self._clock_bios = scheduler.clock, clock_bios
        self._idle = partial(scheduler.idle, "time")
        self.interrupts = {_TICK: self._tick, 0x1A: self.interrupt}
        self.polled = {range(bda.TICKS, bda.TICKS + 4): self._idle}
        self.tick_chain: list[FarPointer] = []  # FOSSIL's routines, called at each tick
        timer.count_unheard = self._count_unheard
        self.set_by_calendar()

    def set_by_calendar(self) -> None:
        moment = self._clock.calendar()
        seconds = moment.hour * 3600 + moment.minute * 60 + moment.second
        self._set_count(seconds * TICKS_A_DAY // 86_400)

    def end_program(self) -> None:
        self.tick_chain.clear()

    def _tick(self, regs: Registers) -> None:
        self._add_ticks(1)
        self._vectors.interrupt(_USER_TICK, Registers())
        for routine in self.tick_chain.copy():
            self._routines.call(routine, Registers())
        self._pic.end_of_interrupt()

    def _count_unheard(self, ticks: int) -> bool:
        """Count the ticks without an IRQ, if no program could tell; say whether that is so."""
        is_hooked = self._vectors.is_hooked
        if self.tick_chain or is_hooked(_TICK) or is_hooked(_USER_TICK):
            return False
        if not self._pic.passes_at_once(0):
            return False
        if ticks:
            self._add_ticks(ticks)
        return True

    def _add_ticks(self, ticks: int) -> None:
        days, count = divmod(self._count() + ticks, TICKS_A_DAY)
        self._set_count(count)
        if days:
            self._bus.ram[bda.MIDNIGHT] = 1

    def interrupt(self, regs: Registers) -> None:
        ram = self._bus.ram
        if regs.ah == 0x00:
            self._idle()
            regs.cx, regs.dx = divmod(self._count(), 0x10000)
            regs.al, ram[bda.MIDNIGHT] = ram[bda.MIDNIGHT], 0
        elif regs.ah == 0x01:
            self._set_count(regs.cx << 16 | regs.dx)
            ram[bda.MIDNIGHT] = 0
        else:
            self._clock_bios.interrupt(regs)

    def _count(self) -> int:
        return int.from_bytes(self._bus.ram[bda.TICKS : bda.TICKS + 4], "little")

    def _set_count(self, count: int) -> None:
        self._bus.ram[bda.TICKS : bda.TICKS + 4] = count.to_bytes(4, "little")
