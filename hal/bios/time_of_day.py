"""The timer tick, its count at 40:6Ch, and INT 1Ah. Left out: setting the calendar, alarms."""

import math
from collections.abc import Callable

from hal.bios import bda
from hal.bus import Bus
from hal.chips.timer import CLOCK_HZ, Timer
from hal.clock import Clock
from hal.registers import Registers, log_unknown

TICKS_A_DAY = 0x1800B0


def _bcd(*numbers: int) -> int:
    return int("".join(f"{number:02}" for number in numbers), 16)


class TimeOfDay:
    def __init__(self, bus: Bus, pit: Timer, clock: Clock, idle: Callable[[], None]) -> None:
        self._bus, self._pit, self._clock, self._idle = bus, pit, clock, idle
        self._last_tick = pit.now()
        moment = clock.calendar()
        seconds = moment.hour * 3600 + moment.minute * 60 + moment.second
        self._set_count(seconds * TICKS_A_DAY // 86_400)

    @property
    def next_tick(self) -> float:
        """In seconds, and a shade late so that the tick has surely come."""
        period = self._period()
        return (self._last_tick + period + 0.01) / CLOCK_HZ if period else math.inf

    def advance(self) -> int:
        """Count the ticks that have come since the last call, and return how many."""
        period, now = self._period(), self._pit.now()
        if period is None:
            self._last_tick = now
            return 0
        ticks = int((now - self._last_tick) // period)
        if ticks:
            self._last_tick += ticks * period
            days, count = divmod(self._count() + ticks, TICKS_A_DAY)
            self._set_count(count)
            if days:
                self._bus.ram[bda.MIDNIGHT] = 1
        return ticks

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
        counter = self._pit.counters[0]
        period = counter.period
        self._last_tick = max(self._last_tick, counter.origin)
        return period

    def _count(self) -> int:
        return int.from_bytes(self._bus.ram[bda.TICKS : bda.TICKS + 4], "little")

    def _set_count(self, count: int) -> None:
        self._bus.ram[bda.TICKS : bda.TICKS + 4] = count.to_bytes(4, "little")
