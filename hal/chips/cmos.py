"""The AT's MC146818 real-time clock and CMOS memory: ports 70h-71h and IRQ 8.

Left out: daylight saving, the square wave, stopping the divider, and the NMI mask.
"""

import math
from contextlib import suppress
from datetime import datetime, timedelta

from hal.device import TimedDevice
from hal.scheduler import Scheduler

SECONDS, MINUTES, HOURS, WEEKDAY, DAY, MONTH, YEAR, CENTURY = 0, 2, 4, 6, 7, 8, 9, 0x32
ALARM = 1  # each byte of the alarm follows that of the time
A, B, C, D = range(0x0A, 0x0E)
UPDATE_IN_PROGRESS, RATE = 0x80, 0x0F  # register A
SET, BINARY, HOURS_24 = 0x80, 0x04, 0x02  # register B
PERIODIC, ALARMED, UPDATED = 0x40, 0x20, 0x10  # enabled in register B, and flagged in register C

_SOURCES, _REQUESTING = PERIODIC | ALARMED | UPDATED, 0x80
_ANY, _AFTERNOON = 0xC0, 0x80  # an alarm byte that always matches; an hour byte's PM
_UPDATE_SECONDS = 0.002228  # the warning and the update, which end as the second changes
_CALENDAR = (SECONDS, MINUTES, HOURS, WEEKDAY, DAY, MONTH, YEAR, CENTURY)
# 1,024 periods a second, 24 hours in BCD, a good battery, and 640 KB of memory.
_POWER_ON = {A: 0x26, B: HOURS_24, D: 0x80, 0x15: 0x80, 0x16: 0x02}
_CHECKED, _CHECKSUM = slice(0x10, 0x2E), slice(0x2E, 0x30)


class Cmos(TimedDevice):
    irq = 8
    runs_during_handlers = True

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler, self._clock = scheduler, scheduler.clock
        self.readers = {0x71: self._read_port}
        self.writers = {0x70: self._select, 0x71: lambda byte: self.write(self.index, byte)}
        self.index = 0
        self._memory = bytearray(_POWER_ON.get(index, 0) for index in range(0x80))
        self._memory[_CHECKSUM] = sum(self._memory[_CHECKED]).to_bytes(2, "big")
        self._shift = timedelta()  # setting this clock never sets the host's
        self._is_held = False  # it is being set, so `_memory` has the time
        self._flagged_to = self._clock.now(), self.calendar()

    def calendar(self) -> datetime:
        return self._clock.calendar() + self._shift

    def read(self, index: int) -> int:
        memory = self._memory
        if index in _CALENDAR and not self._is_held:
            self._store_time()
        elif index == A and not self._is_held and self._until_update() < _UPDATE_SECONDS:
            return memory[A] | UPDATE_IN_PROGRESS
        elif index == C:
            self._set_flags()
            flags, memory[C] = memory[C], 0
            self.irq_line.set(False)
            return flags
        return memory[index]

    def write(self, index: int, byte: int) -> None:
        memory = self._memory
        if index in (C, D):
            return
        self._set_flags()
        if not self._is_held and (index in _CALENDAR or (index == B and byte & SET)):
            self._store_time()
            self._is_held = True
        if index == A:
            byte &= ~UPDATE_IN_PROGRESS
        elif index == B and byte & SET:
            byte &= ~UPDATED
        memory[index] = byte
        if self._is_held and not memory[B] & SET:
            self._take_time()
        self._set_flags()
        self._scheduler.reschedule()

    def advance(self) -> None:
        if self._memory[B] & _SOURCES:
            self._set_flags()

    def longest_sleep(self) -> float:
        enabled = self._memory[B] & _SOURCES
        if not enabled or self._memory[C] & _REQUESTING:
            return math.inf
        seconds = self._until_update() if enabled & ~PERIODIC else math.inf
        if enabled & PERIODIC and (period := self._period):
            seconds = min(seconds, (self._flagged_to[0] // period + 1) * period - self._clock.now())
        return max(seconds, 0) + 1e-6  # so that rounding cannot leave the clock short of it

    def end_program(self) -> None:
        self._is_held = False
        self._memory[A : C + 1] = _POWER_ON[A], _POWER_ON[B], 0
        self.irq_line.set(False)

    def _select(self, byte: int) -> None:
        self.index = byte & 0x7F

    def _read_port(self) -> int:
        if self.index in (A, C):  # their bits come and go within milliseconds
            self._scheduler.idle("timer", 0.0002, patience=16, chip=True)
        elif self.index in _CALENDAR:
            self._scheduler.idle("time", patience=16, chip=True)
        return self.read(self.index)

    @property
    def _period(self) -> float:
        """0 for none. Rates 1 and 2 are those of 8 and 9, with the AT's crystal."""
        rate = self._memory[A] & RATE
        return (1 << (rate + 7 if rate < 3 else rate)) / 0x10000 if rate else 0

    def _until_update(self) -> float:
        return 1 - self.calendar().microsecond / 1e6

    def _set_flags(self) -> None:
        memory, period = self._memory, self._period
        (before, earlier), now, moment = self._flagged_to, self._clock.now(), self.calendar()
        self._flagged_to = now, moment
        if period and now // period != before // period:
            memory[C] |= PERIODIC
        if not self._is_held and moment.replace(microsecond=0) > earlier:
            memory[C] |= UPDATED
            time = self.time()
            alarm = {index: memory[index + ALARM] for index in (SECONDS, MINUTES, HOURS)}
            if all(byte >= _ANY or byte == time[index] for index, byte in alarm.items()):
                memory[C] |= ALARMED
        is_requesting = bool(memory[C] & memory[B] & _SOURCES)
        memory[C] = memory[C] & _SOURCES | _REQUESTING * is_requesting
        self.irq_line.set(is_requesting)

    def time(self) -> dict[int, int]:
        """The bytes of the time and date, by index."""
        moment, is_24 = self.calendar(), self._memory[B] & HOURS_24
        hour = moment.hour if is_24 else (moment.hour - 1) % 12 + 1
        numbers = moment.second, moment.minute, hour, moment.isoweekday() % 7 + 1
        date = moment.day, moment.month, moment.year % 100, moment.year // 100
        time = dict(zip(_CALENDAR, map(self._encoded, numbers + date), strict=True))
        time[HOURS] |= _AFTERNOON * (not is_24 and moment.hour >= 12)
        return time

    def _store_time(self) -> None:
        for index, byte in self.time().items():
            self._memory[index] = byte

    def _take_time(self) -> None:
        """A date that is half written may not exist. The clock then waits for the rest."""
        memory = self._memory
        second, minute, hour, _, day, month, year, century = (
            self._decoded(memory[it] & ~(_AFTERNOON * (it == HOURS))) for it in _CALENDAR
        )
        if not memory[B] & HOURS_24:
            hour = hour % 12 + 12 * (memory[HOURS] >= _AFTERNOON)
        with suppress(ValueError):
            moment = datetime(min(century * 100 + year, 9000), month, day, hour, minute, second)
            self._shift = moment - self._clock.calendar().replace(microsecond=0)
            self._is_held, self._flagged_to = False, (self._clock.now(), self.calendar())

    def _encoded(self, number: int) -> int:
        return number if self._memory[B] & BINARY else int(str(number), 16)

    def _decoded(self, byte: int) -> int:
        return byte if self._memory[B] & BINARY else (byte >> 4) * 10 + (byte & 15)
