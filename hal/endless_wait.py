"""Fails a wait that can never end, on a machine with a virtual clock and no host."""

import threading
from collections.abc import Callable

from hal.clock import RealClock
from hal.lines.buffers import LineBuffers
from hal.lines.line import Line
from hal.lines.nullmodem import CableEnd
from hal.scheduler import Scheduler

_SETTLE_SECONDS = 2.0  # the slowest line has delivered its next byte by then
# A hook, an alarm or another thread may supply input at any time, or never.
_MOST_SECONDS, _MOST_REAL_SECONDS = 3600, 5


class EndlessWait:
    """One is made for each wait, and `check` is called as that goes on."""

    def __init__(
        self, scheduler: Scheduler, buffers: LineBuffers, screen: Callable[[], str]
    ) -> None:
        self._scheduler, self._buffers, self._screen = scheduler, buffers, screen
        self._stopwatch = RealClock()
        self._traffic: object = None
        self._moved_at = self._hoped_at = scheduler.clock.now()

    def check(self) -> None:
        buffers, now = self._buffers, self._scheduler.clock.now()
        if self._traffic != (traffic := (len(buffers.received), buffers.line.bytes_sent)):
            self._traffic, self._moved_at, self._hoped_at = traffic, now, now
        if self._may_get_input():
            self._hoped_at = now
        if now - self._hoped_at > _SETTLE_SECONDS:
            raise self._error("nothing can end this wait")
        if now - self._moved_at > _MOST_SECONDS and self._stopwatch.now() > _MOST_REAL_SECONDS:
            raise self._error(f"nothing has ended this wait in {now - self._moved_at:.0f} seconds")

    def _may_get_input(self) -> bool:
        is_unknown_line = type(self._buffers.line) not in (Line, CableEnd)
        has_plans = self._scheduler.has_plans(apart_from=self._buffers)
        return has_plans or is_unknown_line or threading.active_count() > 1

    def _error(self, what: str) -> TimeoutError:
        screen = self._screen() or "(no text)"
        return TimeoutError(f"{what}; post or send its input first. The screen shows:\n{screen}")
