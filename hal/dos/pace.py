"""Turns instructions into time, and lets the CPU run from one thing that is due to the next.

The instructions between two looks at the devices are a slice. After a slice the CPU rests.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from hal.dos.idling import Idling
from hal.machine import Machine

if TYPE_CHECKING:  # the command line needs the speeds, with or without unicorn
    from hal.dos.engine import Engine

AT_SPEED = 2_000_000  # instructions a second, as on a 12 MHz 286
FULL_SPEED = 100.0  # times an AT, which no host reaches

_LONGEST_SLICE, _SHORTEST_SLICE = 0.008, 0.00002
_HOSTS_TURN = 0.004  # the least time between two turns of the hosts
_LATEST_TURN = 0.03  # real seconds by which one slice may make it late
_SHORTEST_UNHEARD_TICK = 0.0001  # faster ticks that no program has hooked are counted in groups
# A host that cannot keep up gets a slower CPU, so that the timer keeps its rate. The speed halves
# with each step of further lateness, but a slice keeps enough for a handler and for the program.
_MOST_BEHIND, _HALVING_STEP, _FEWEST_INSTRUCTIONS = 0.08, 0.005, 2000
# A poll is charged these instructions, so that a loop of them costs the host less. The few looks
# that go with each character in or out are free.
_POLL_COST, _FREE_POLLS = 200, 3
# A delay that watches the timer chip is given its time in larger pieces, which costs the host less.
_READS_A_DELAY, _SECONDS_A_READ = 16, 6e-6  # port 61h's refresh bit changes every 15 microseconds
_LATCHES_A_DELAY, _MOST_WORK_A_LATCH, _SECONDS_A_LATCH = 100, 200, 0.001
_AFTER_A_LATCH = 64  # instructions that are left of the slice, to read the count in


class Pace:
    def __init__(self, pc: Machine, engine: Engine, speed: float, is_attended: bool) -> None:
        self._pc, self._engine, self._scheduler = pc, engine, pc.scheduler
        self._time, self._idling = pc.scheduler.clock, Idling(pc, engine, speed, is_attended)
        self.note_work = self._idling.note_work
        self.speed, self._rate = speed, speed * AT_SPEED  # the rate is that of this slice
        self.left = self._granted = 0  # instructions until the next rest
        self._done, self._seconds = 0, 0.0  # before this slice
        self._behind_at_start = 0.0
        self._polls, self._has_progressed = 0, False  # since progress; and in this slice
        self._latches = self._done_at_latch = self._timer_reads = 0

    def seconds_run(self) -> float:
        return self._seconds + (self._granted - self.left + self._engine.executed()) / self._rate

    def instructions(self) -> int:
        """All since the start, with what was charged."""
        return self._done + self._granted - self.left + self._engine.executed()

    def charge(self, instructions: int) -> None:
        """Let the time of so many instructions pass."""
        if self._engine.is_running:
            self._engine.count.value += instructions
        else:
            self.left -= instructions

    def rounds_in_time(self, rounds: int, cost: int) -> int:
        """How many rounds of a REP, of `cost` instructions each, end before an IRQ may be due."""
        seconds = min(self._scheduler.time_to_spare(), 1) if rounds * cost > self.left else 1
        return min(rounds, int(seconds * self.speed * AT_SPEED / cost))

    def charge_at_full_speed(self, instructions: int) -> None:
        """For work that costs the host little, and so need not slow down when that is late."""
        self.left -= round(instructions * self._rate / (self.speed * AT_SPEED))

    def end_slice(self) -> None:
        self._shorten_slice(0)
        self._engine.end_run()

    def end_slice_if_late(self) -> None:
        """At a high speed one slice could keep the hosts waiting for long."""
        if self._is_overdue():
            self.end_slice()

    def _is_overdue(self) -> bool:
        return self._time.behind > self._behind_at_start + _LATEST_TURN

    def catch_up(self) -> None:
        """Within a slice: let the devices see what a handler has done."""
        self._shorten_slice(math.ceil(min(self._scheduler.catch_up(), 1) * self._rate))

    def _shorten_slice(self, left: int) -> None:
        if left < self.left:
            self._granted -= self.left - left
            self.left = left

    def note_progress(self) -> None:
        self._polls, self._has_progressed = 0, True

    def note_poll(self, question: str) -> None:
        if question == "timer":
            self._timer_reads += 1
            if self._timer_reads > _READS_A_DELAY:
                self.charge(round(_SECONDS_A_READ * self._rate))
            return
        self._polls += 1
        if self._polls <= _FREE_POLLS:
            return
        self.charge(_POLL_COST)
        if self._idling.is_idle_at_poll(question):
            self.end_slice()

    def note_timer_latch(self) -> None:
        """A program that latches the timer over and over, and does little else, is in a delay."""
        done, left = self.instructions(), self.left - self._engine.executed()
        self._latches = self._latches + 1 if done - self._done_at_latch < _MOST_WORK_A_LATCH else 0
        self._done_at_latch, self._timer_reads = done, 0
        if self._latches > _LATCHES_A_DELAY:
            skipped = max(min(round(_SECONDS_A_LATCH * self._rate), left - _AFTER_A_LATCH), 0)
            self.charge(skipped)
            self._done_at_latch += skipped
        self._pc.timer.advance()  # the count of ticks must agree with what is latched

    def note_port_write(self) -> None:
        """The program may be using the timer to drive the speaker, which needs every moment."""
        self._latches = self._timer_reads = 0

    def rest(self) -> None:
        spent = self._granted - self.left
        self._done, self._seconds = self._done + spent, self._seconds + spent / self._rate
        self.left = self._granted = self._timer_reads = 0
        now = self._time.now()
        has_progressed, self._has_progressed = self._has_progressed, False
        if nap := self._idling.nap(spent, has_progressed, self._until_tick()):
            self._sleep(nap)
        elif now - self._scheduler.last_turn >= _HOSTS_TURN or self._is_overdue():
            self._time.sleep_until(now)
            self._scheduler.wait(0)
        self._start_slice()

    def _start_slice(self) -> None:
        seconds = min(self._scheduler.catch_up(), self._until_tick(), _LONGEST_SLICE)
        seconds, rate = max(seconds, _SHORTEST_SLICE), self.speed * AT_SPEED
        self._behind_at_start = self._time.behind
        if (steps := (self._behind_at_start - _MOST_BEHIND) / _HALVING_STEP) > 0:
            rate = max(rate * 0.5**steps, min(rate, _FEWEST_INSTRUCTIONS / seconds))
        self._rate = rate
        self.left = self._granted = math.ceil(seconds * rate)

    def halt(self) -> None:
        """HLT: sleep until an IRQ, or until a tick that the BIOS counts without one."""
        self._scheduler.catch_up()
        self._sleep(min(self._until_tick(), 1))

    def _sleep(self, seconds: float) -> None:
        if self._pc.pic.pending is None:
            self._scheduler.wait(seconds, or_input=True)

    def _until_tick(self) -> float:
        timer = self._pc.timer
        if timer.irq_line.is_masked:
            return math.inf
        return max(timer.until_tick(), _SHORTEST_UNHEARD_TICK)
