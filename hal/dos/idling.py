"""Tells a program that waits by polling from a game that counts its polls to keep its pace.

The first may sleep. The second must run as on an AT, or it would stand still.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from hal.machine import Machine

if TYPE_CHECKING:
    from hal.dos.engine import Engine

_QUIET_SECONDS = 0.1  # with no input and no output
_POLLS_A_NAP, _MOST_WORK_A_POLL = 12, 2500
_NAP_SHARE, _LONGEST_NAP = 0.1, 0.12  # a nap grows with the quiet, so short delays stay exact
# A loop that counts is left to run until it has been quiet for this long.
_PATIENCE, _PATIENCE_WITH_A_DOOR = 30.0, 2.0
_LONGEST_DELAY = 2.0
_OFFERS_TO_SLEEP = ("DOS idle", "time slice")


class Idling:
    def __init__(self, pc: Machine, engine: Engine, speed: float, is_attended: bool) -> None:
        """A door's own screen is seen by nobody, so drawing on it is no sign of life."""
        self._pc, self._engine, self._is_attended = pc, engine, is_attended
        self._now = pc.scheduler.clock.now
        self._patience = _PATIENCE if is_attended else _PATIENCE_WITH_A_DOOR / speed
        # A door that asks the time goes by that, and not by its polls.
        self._signs_of_waiting = _OFFERS_TO_SLEEP if is_attended else (*_OFFERS_TO_SLEEP, "time")
        self._busy_at = self._compare_at = 0.0
        self._life: object = None
        self._polls = self._work = 0
        self._is_quiet = self._is_waiting = False
        self._registers: tuple[int, ...] = ()
        self._memory = bytearray()

    def note_work(self) -> None:
        """The polls so far were not an idle loop's."""
        self._polls = self._work = 0
        self._is_waiting, self._registers = False, ()

    def is_idle_at_poll(self, question: str) -> bool:
        if not self._is_quiet:
            return False
        self._polls += 1
        if not self._is_waiting:
            self._is_waiting = question in self._signs_of_waiting or self._has_come_full_circle()
        return self._is_waiting and self._polls == _POLLS_A_NAP

    def _has_come_full_circle(self) -> bool:
        """Whether the registers and all memory are as at an earlier poll, so nothing is counted."""
        ram = self._pc.bus.ram
        if self._registers:
            return self._engine.registers() == self._registers and ram == self._memory
        if self._polls == 1 and self._now() >= self._compare_at:
            self._registers, self._memory[:] = self._engine.registers(), ram
        return False

    def nap(self, instructions: int, has_progressed: bool, until_tick: float) -> float:
        """How long to sleep after a slice of so many instructions.

        A delay may be watching for one count of ticks, so at first none is slept through.
        """
        pc, now = self._pc, self._now()
        drawn = pc.ega.changes * self._is_attended
        life = drawn, pc.scheduler.delivered, len(pc.buffers.received)
        if has_progressed or life != self._life:
            self._life, self._busy_at = life, now
        quiet = now - self._busy_at
        self._is_quiet = quiet > _QUIET_SECONDS
        self._work += instructions
        if not self._is_quiet or self._work > max(self._polls, _POLLS_A_NAP) * _MOST_WORK_A_POLL:
            self.note_work()
        if self._polls < _POLLS_A_NAP:
            return 0
        if self._registers and not self._is_waiting:
            self._compare_at = now + _QUIET_SECONDS
        is_out_of_patience = quiet > self._patience
        is_idle = self._is_waiting or is_out_of_patience
        self.note_work()
        self._is_waiting = is_out_of_patience  # then the next polls need no proof
        if is_out_of_patience and quiet > _LONGEST_DELAY:
            return _LONGEST_NAP
        return min(quiet * _NAP_SHARE, _LONGEST_NAP, until_tick) if is_idle else 0
