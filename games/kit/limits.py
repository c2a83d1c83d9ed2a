"""The time limit and the idle limit, which a BBS leaves to the door to enforce.

A program keeps them itself, so that it can warn and say goodbye. In case it does not, the session
keeps them too, some seconds later, and `retro serve` keeps the time limit later still.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from games.kit.call import Call
from hal import Quit

if TYPE_CHECKING:
    from hal import Machine

TIME_WARNING_SECONDS = 120.0
IDLE_WARNING_SECONDS = 30.0


class LimitReached(Quit):
    """The call is over; the message is for the caller."""


class Limits:
    def __init__(self, now: Callable[[], float], call: Call, grace: float = 0) -> None:
        """`now` gives the seconds since the call began. Each limit comes `grace` seconds late."""
        self._now, self._grace = now, grace
        self._ends_at = math.inf if call.minutes is None else call.minutes * 60 + grace
        self._idle_seconds = (call.idle_seconds or math.inf) + grace
        self._deadline = math.inf, ""
        self._warned_of_time = False
        self.note_activity()

    @classmethod
    def of(cls, pc: Machine) -> Limits:
        return cls(lambda: pc.now, Call.of(pc))

    def set_deadline(self, seconds: float, reason: str) -> None:
        """End the call at this time too, with no warning."""
        self._deadline = seconds + self._grace, reason

    def note_activity(self) -> None:
        """The caller pressed a key or a button. A terminal's own replies do not count."""
        self._idle_at = self._now() + self._idle_seconds
        self._warned_of_idling = False

    @property
    def minutes_left(self) -> int | None:
        if self._ends_at == math.inf:
            return None
        return max(0, math.ceil((self._ends_at - self._now()) / 60))

    def check(self) -> str | None:
        """Raise `LimitReached`, or return a warning that is due; each is given once."""
        now = self._now()
        if now >= self._ends_at:
            raise LimitReached("Your time is up.")
        if now >= self._deadline[0]:
            raise LimitReached(self._deadline[1])
        if now >= self._idle_at:
            raise LimitReached("No key was pressed for too long.")
        idle_margin = min(IDLE_WARNING_SECONDS, self._idle_seconds / 2)
        if not self._warned_of_idling and now >= self._idle_at - idle_margin:
            self._warned_of_idling = True
            return "Are you there? Press a key to stay."
        if not self._warned_of_time and now >= self._ends_at - TIME_WARNING_SECONDS:
            self._warned_of_time = True
            return "Your time is nearly up."
        return None
