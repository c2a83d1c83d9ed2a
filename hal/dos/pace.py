"""Holds the CPU to its speed, and sleeps for a program that only polls.

The CPU runs a few milliseconds' worth of instructions at once, and then rests until they are due.
"""

import math
from collections.abc import Callable

from hal.chips.timer import CLOCK_HZ
from hal.machine import Machine

AT_SPEED = 2_000_000  # instructions a second, as on a 12 MHz 286
FULL_SPEED = 100.0  # times an AT, which no host reaches

_LONGEST_SLICE, _SHORTEST_SLICE, _MOST_INSTRUCTIONS = 0.008, 0.0002, 200_000
_HOSTS_TURN = 0.004  # the least time between two turns of the hosts
_MOST_BEHIND = 0.02  # lost time beyond this is not made up
_POLL_COST = 200  # instructions
# A program is idle if it has shown nothing for a while, and does little between its polls.
_QUIET_SECONDS, _POLLS_A_NAP, _MOST_WORK_A_POLL = 0.1, 12, 2500
_NAP_SHARE, _LONGEST_NAP = 0.1, 0.11  # a nap grows with the quiet, so short delays stay exact
_LATCHES_A_NAP, _MOST_WORK_A_LATCH, _TIMER_NAP = 100, 200, 0.001
_TIMER_READS_A_PAUSE, _TIMER_PAUSE = 16, 100 / CLOCK_HZ


class Pace:
    def __init__(
        self, pc: Machine, speed: float, watches_screen: bool, running: Callable[[], int | None]
    ) -> None:
        """A door's own screen is seen by nobody, so drawing on it is no sign of life.

        While the CPU executes, `running` gives the instructions not yet taken from `left`.
        """
        self._pc, self._clock, self._scheduler = pc, pc.clock, pc.scheduler
        self._rate, self._watches_screen = speed * AT_SPEED, watches_screen
        self.left = self._granted = 0  # instructions until the next rest
        self._due = self._busy_at = self._turn_at = pc.now
        self._waits = self._drawn = self._polls = self._work = 0
        self._has_progressed, self._running = False, running
        self._latches = self._done_at_latch = self._timer_reads = 0
        self._owed_pause = 0.0
        self._timer_time, self._done, self._done_at_timer_time = pc.now, 0, 0

    @property
    def speed(self) -> float:
        """In times an AT."""
        return self._rate / AT_SPEED

    @speed.setter
    def speed(self, speed: float) -> None:
        self._rate = speed * AT_SPEED

    def note_poll(self, question: str) -> None:
        if question == "timer":  # a program that reads the timer chip is timing something short
            self._timer_reads += 1
            if self._timer_reads > _TIMER_READS_A_PAUSE:
                self._pause_soon(_TIMER_PAUSE)
            return
        self.left -= _POLL_COST
        self._polls += 1
        if self._polls == _POLLS_A_NAP and self._clock.now() - self._busy_at > _QUIET_SECONDS:
            self._end_slice()

    def note_timer_latch(self) -> None:
        """A program that latches the timer over and over, and does little else, is in a delay."""
        done = self._executed(self._running())
        follows_closely = done - self._done_at_latch < _MOST_WORK_A_LATCH
        self._latches = self._latches + 1 if follows_closely else 0
        self._done_at_latch = done
        if self._latches > _LATCHES_A_NAP:
            self._pause_soon(_TIMER_NAP)
        self._pc.timer.advance()  # the count of ticks must agree with what is latched

    def note_port_write(self) -> None:
        """The program may be using the timer to drive the speaker, which a nap would spoil."""
        self._latches = 0

    def _executed(self, running: int | None) -> int:
        """All the instructions since the start."""
        return self._done + self._granted - self.left + (running or 0)

    def _pause_soon(self, seconds: float) -> None:
        """Pause at the next rest, as the program may now be half way through reading the time."""
        self._owed_pause = max(self._owed_pause, seconds)
        self._end_slice()

    def rest_if_late(self) -> None:
        if self._clock.now() - self._turn_at > _MOST_BEHIND:
            self._end_slice()

    def _end_slice(self) -> None:
        self._granted -= self.left
        self.left = 0

    def note_progress(self) -> None:
        self._has_progressed = True

    def note_work(self) -> None:
        """The polls so far were not an idle loop's."""
        self._polls = 0

    def time_for_timer(self) -> float:
        """Within a burst, the timer chip goes by the instructions, and not by the host's clock.

        A program that measures the CPU with it then finds the same, right speed every time.
        """
        running = self._running()
        done = self._executed(running)
        if running is None or self._scheduler.is_in_handler:
            self._timer_time = max(self._timer_time, self._clock.now())
        else:
            self._timer_time += max(done - self._done_at_timer_time, 0) / self._rate
        self._done_at_timer_time = done
        return self._timer_time

    def rest(self) -> None:
        pause, self._owed_pause, self._timer_reads = self._owed_pause, 0, 0
        if pause:
            self._scheduler.wait(pause)
        now, spent = self._clock.now(), self._granted - self.left
        self._done, self._granted = self._done + spent, self.left
        if self._waits != self._scheduler.waits:  # a service or a port has waited meanwhile
            self._due, spent, self._polls = max(self._due, now), 0, 0
            self._turn_at = now  # the hosts had their turn then, and would now paint half a frame
        self._due = max(self._due + spent / self._rate, now - _MOST_BEHIND)
        if nap := self._nap(now, spent):
            self._wait(min(nap, self._scheduler.catch_up()))
            self._due = self._clock.now()
        elif max(now, self._due) - self._turn_at >= _HOSTS_TURN:
            self._wait(max(0, self._due - now), or_input=self._due - now < _MOST_BEHIND)
        else:
            self._clock.sleep_until(self._due)
        seconds = min(max(self._scheduler.catch_up(), _SHORTEST_SLICE), _LONGEST_SLICE)
        self.left = self._granted = min(math.ceil(seconds * self._rate), _MOST_INSTRUCTIONS)
        self._waits = self._scheduler.waits

    def halt(self) -> None:
        """HLT: sleep until an IRQ, or until a tick that the BIOS counts without one."""
        wave, now = self._pc.timer.counters[0].output()[0], self._pc.timer.now()
        period = wave.period or 0x10000
        tick = (now + period - (now - wave.origin) % period) / CLOCK_HZ
        delivered = self._scheduler.delivered
        while self._pc.pic.pending is None and (left := tick + 1e-6 - self._clock.now()) > 0:
            if self._scheduler.delivered != delivered:
                break
            self._wait(min(left, self._scheduler.catch_up()))

    def _nap(self, now: float, spent: int) -> float:
        drawn = self._pc.ega.changes * self._watches_screen
        if self._has_progressed or drawn != self._drawn:
            self._has_progressed, self._drawn, self._busy_at = False, drawn, now
            self._polls = self._work = 0
        self._work += spent
        if self._work > max(self._polls, _POLLS_A_NAP) * _MOST_WORK_A_POLL:
            self._polls = self._work = 0
        if self._polls < _POLLS_A_NAP:
            return 0
        self._polls = self._work = 0
        quiet = now - self._busy_at
        if quiet <= _QUIET_SECONDS or self._pc.pic.pending is not None:
            return 0
        return max(min(quiet * _NAP_SHARE, _LONGEST_NAP), self._due - now)

    def _wait(self, seconds: float, or_input: bool = True) -> None:
        scheduler, received = self._scheduler, self._pc.buffers.received
        before = scheduler.delivered, len(received)
        scheduler.wait(max(seconds, 0), or_input)
        self._turn_at = self._clock.now()
        if (scheduler.delivered, len(received)) != before:
            self._busy_at = self._turn_at
