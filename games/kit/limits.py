"""The time limit and the idle limit, which a BBS leaves to the door to enforce.

A program keeps them itself, so that it can warn and say goodbye. In case it does not, the session
keeps them too, some seconds later, and `retro serve` keeps the time limit later still.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from games.kit.call import Call
from hal import Machine, Quit

TIME_WARNING_SECONDS = 120.0
IDLE_WARNING_SECONDS = 30.0


class LimitReached(Quit):
    """The call is over; the message is for the caller."""


@dataclass
class LastInput:
    """When the caller last pressed a key or a button. The session keeps it up to date."""

    at: float = -math.inf


class Limits:
    def __init__(
        self,
        now: Callable[[], float],
        call: Call,
        grace: float = 0,
        last_input: LastInput | None = None,
    ) -> None:
        """`now` gives the seconds since the call began. Each limit comes `grace` seconds late."""
        self._now, self._grace, self._last_input = now, grace, last_input or LastInput()
        self._ends_at = math.inf if call.minutes is None else call.minutes * 60 + grace
        self._idle_seconds = (call.idle_seconds or math.inf) + grace
        self._deadline = math.inf, ""
        self._warned_of_time = False
        self.note_activity()

    @classmethod
    def of(cls, pc: Machine) -> Limits:
        return cls(lambda: pc.now, Call.of(pc), last_input=pc.kept(LastInput))

    def set_deadline(self, seconds: float, reason: str) -> None:
        """End the call at this time too, with no warning."""
        self._deadline = seconds + self._grace, reason

    def note_activity(self) -> None:
        """Count the idle time afresh from now."""
        self._active_at, self._warned_of_idling = self._now(), False

    @property
    def can_end_call(self) -> bool:
        return min(self._ends_at, self._idle_seconds, self._deadline[0]) < math.inf

    @property
    def minutes_left(self) -> int | None:
        if self._ends_at == math.inf:
            return None
        return max(0, math.ceil((self._ends_at - self._now()) / 60))

    def check(self) -> str | None:
        """Raise `LimitReached`, or return a warning that is due; each is given once."""
        if self._last_input.at > self._active_at:
            self._active_at, self._warned_of_idling = self._last_input.at, False
        now, idle_at = self._now(), self._active_at + self._idle_seconds
        if now >= self._ends_at:
            raise LimitReached("Your time is up.")
        if now >= self._deadline[0]:
            raise LimitReached(self._deadline[1])
        if now >= idle_at:
            raise LimitReached("No key was pressed for too long.")
        idle_margin = min(IDLE_WARNING_SECONDS, self._idle_seconds / 2)
        if not self._warned_of_idling and now >= idle_at - idle_margin:
            self._warned_of_idling = True
            return "Are you there? Press a key to stay."
        if not self._warned_of_time and now >= self._ends_at - TIME_WARNING_SECONDS:
            self._warned_of_time = True
            return "Your time is nearly up."
        return None
