"""Port 61h: bit 0 gates timer counter 2, and bit 1 lets its output through to the speaker."""

import math
from collections import deque

from hal.chips.timer import CLOCK_HZ, Timer, Wave
from hal.device import Device
from hal.scheduler import Scheduler

GATE, DATA, REFRESH, TIMER_OUTPUT = 0x01, 0x02, 0x10, 0x20
REFRESH_CLOCKS = 18
_CHANGES_KEPT = 32_768  # enough for two seconds of speech made by toggling the speaker
_CLOCKS_KEPT = 600 * CLOCK_HZ
_SHORTEST_REST = 0.02 * CLOCK_HZ  # a shorter gap between two notes is heard as a crackle


class Speaker(Device):
    def __init__(self, timer: Timer, scheduler: Scheduler) -> None:
        self._now, self._counter = timer.now, timer.counters[2]
        self._scheduler, self.bits = scheduler, 0
        self.readers, self.writers = {0x61: self.read}, {0x61: self.write}
        self._waves = deque([Wave(0.0, 0, 0)], maxlen=_CHANGES_KEPT)
        self._counter.changed = self._follow_counter

    def read(self) -> int:
        self._scheduler.idle("timer", REFRESH_CLOCKS / CLOCK_HZ, patience=2, chip=True)
        now = self._now()
        refresh = REFRESH if int(now / REFRESH_CLOCKS) & 1 else 0
        return self.bits | refresh | TIMER_OUTPUT * self._counter.output()[0].level(now)

    def write(self, value: int) -> None:
        # Reading the port in order to change it is not polling.
        self._scheduler.note_progress("timer")
        self.bits = value & 0x0F
        self._counter.set_gate(bool(value & GATE))
        self._follow_counter()

    def waves(self, start: float, end: float) -> list[Wave]:
        """The waves that drove the speaker between two moments, from the one playing at `start`."""
        found = []
        for wave in reversed(self._waves):
            if wave.start < end:
                found.append(wave)
            if wave.start <= start:
                break
        return found[::-1]

    @property
    def still_since(self) -> float:
        """In seconds; infinity during a tone."""
        last = self._waves[-1]
        return math.inf if last.period else last.start / CLOCK_HZ

    @property
    def known_until(self) -> float:
        """In seconds. A program that wakes late may still change what was played after this."""
        return self._now() / CLOCK_HZ - self._scheduler.lateness

    def _follow_counter(self) -> None:
        coming = self._counter.output() if self.bits & DATA else [Wave(self._now(), 0, 0)]
        coming[0] = coming[0]._replace(start=self._due(coming[0].start))
        while len(self._waves) > 1 and self._waves[-1].start >= coming[0].start:
            self._waves.pop()
        while len(self._waves) > 1 and self._waves[1].start < self._now() - _CLOCKS_KEPT:
            self._waves.popleft()
        for wave in coming:
            if wave[1:] != self._waves[-1][1:]:
                self._waves.append(wave)

    def _due(self, now: float) -> float:
        """When a change would have been made if the host had woken the program on time.

        The start of a tone stays where it is, because the program counts its length from now.
        An alarm or a handler keeps to a timetable, so its starts are put back too.
        """
        if not (late := self._scheduler.lateness * CLOCK_HZ):
            return now
        playing = next((it for it in reversed(self._waves) if it.start <= now), self._waves[0])
        if playing.period:
            return now - late if playing.start < now - late else now
        is_next_note = playing.high and self.bits & GATE and late < _SHORTEST_REST
        if is_next_note or self._scheduler.is_in_handler:
            return max(now - late, playing.start)
        return now
