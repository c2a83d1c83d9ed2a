"""The timer tick, its count at 40:6Ch, and INT 1Ah. Left out: setting the calendar, alarms."""

import math
from functools import partial

from hal.bios import bda
from hal.bios.vectors import FarPointer, Routines
from hal.bus import Bus
from hal.chips.timer import CLOCK_HZ, Timer
from hal.device import TimedDevice
from hal.registers import Registers, log_unknown
from hal.scheduler import Scheduler

TICKS_A_DAY = 0x1800B0


def _bcd(*numbers: int) -> int:
    return int("".join(f"{number:02}" for number in numbers), 16)


class TimeOfDay(TimedDevice):
    def __init__(self, bus: Bus, timer: Timer, routines: Routines, scheduler: Scheduler) -> None:
        self._bus, self._timer, self._routines, self._clock = bus, timer, routines, scheduler.clock
        self._idle = partial(scheduler.idle, "time")
        self.interrupts = {0x1A: self.interrupt}
        self.polled = {range(bda.TICKS, bda.TICKS + 4): self._idle}
        self.tick_chain: list[FarPointer] = []  # called at each tick
        self._last_tick = timer.now()
        moment = self._clock.calendar()
        seconds = moment.hour * 3600 + moment.minute * 60 + moment.second
        self._set_count(seconds * TICKS_A_DAY // 86_400)

    def longest_sleep(self) -> float:
        if not (self.tick_chain and (period := self._period())):
            return math.inf
        # A shade late, so that the tick has surely come.
        return (self._last_tick + period + 0.01) / CLOCK_HZ - self._clock.now()

    def end_program(self) -> None:
        self.tick_chain.clear()

    def advance(self) -> None:
        period, now = self._period(), self._timer.now()
        if period is None:
            self._last_tick = now
            return
        ticks = int((now - self._last_tick) // period)
        if ticks:
            self._last_tick += ticks * period
            days, count = divmod(self._count() + ticks, TICKS_A_DAY)
            self._set_count(count)
            if days:
                self._bus.ram[bda.MIDNIGHT] = 1
        for routine in self.tick_chain * ticks:
            self._routines.call(routine, Registers())

    def interrupt(self, regs: Registers) -> None:
        ram = self._bus.ram
        if regs.ah == 0x00:
            self._idle()
            regs.cx, regs.dx = divmod(self._count(), 0x10000)
            regs.al, ram[bda.MIDNIGHT] = ram[bda.MIDNIGHT], 0
        elif regs.ah == 0x01:
            self._set_count(regs.cx << 16 | regs.dx)
            ram[bda.MIDNIGHT] = 0
        elif regs.ah == 0x02:
            self._idle()
            moment = self._clock.calendar()
            regs.cx, regs.dx = _bcd(moment.hour, moment.minute), _bcd(moment.second, 0)
        elif regs.ah == 0x04:
            moment = self._clock.calendar()
            regs.cx, regs.dx = _bcd(moment.year), _bcd(moment.month, moment.day)
        else:
            regs.carry = True
            log_unknown(0x1A, regs)

    def _period(self) -> int | None:
        """A new count is timed from its own start, or speeding up would bring a burst of ticks."""
        counter = self._timer.counters[0]
        period = counter.period
        self._last_tick = max(self._last_tick, counter.origin)
        return period

    def _count(self) -> int:
        return int.from_bytes(self._bus.ram[bda.TICKS : bda.TICKS + 4], "little")

    def _set_count(self, count: int) -> None:
        self._bus.ram[bda.TICKS : bda.TICKS + 4] = count.to_bytes(4, "little")
