"""The time that a machine's devices and its program see."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from hal.clock import Clock

_LONGEST_CATCH_UP = 1.0  # a machine that is later than this jumps ahead, and its ticks are lost
_SHORTEST_SLEEP = 0.005  # waking is dear, so a CPU may run ahead of a real clock by this much
_MOST_BEHIND_IN_STEP = 0.05
_START_IN_STEP = 10.0


class MachineTime:
    """Without a CPU it is the clock's time.

    With one it moves only by instructions and by waits, so every tick comes at its own
    instruction however late the host is. The clock then only keeps it from running ahead.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock, self.is_real = clock, clock.is_real
        self._seconds_run: Callable[[], float] | None = None
        self._moment = self._run_at_moment = 0.0  # when the last wait ended
        self._ahead = 0.0  # of the clock; only in step
        self._calendar_at_0: datetime | None = None  # only in step

    @property
    def is_in_step(self) -> bool:
        """Whether nothing that the program can see depends on the clock."""
        return self._calendar_at_0 is not None

    def now(self) -> float:
        if self._seconds_run:
            return self._moment + (self._seconds_run() - self._run_at_moment)
        now = self._clock.now() + self._ahead
        return now if now > self._moment else self._moment

    def calendar(self) -> datetime:
        if self._calendar_at_0:
            return self._calendar_at_0 + timedelta(seconds=self.now())
        return self._clock.calendar() + timedelta(seconds=self.now() - self._clock.now())

    @property
    def behind(self) -> float:
        """Seconds that a CPU has to make up for."""
        return self._clock.now() - self.now() if self.is_real and not self.is_in_step else 0.0

    def follow(self, seconds_run: Callable[[], float] | None) -> None:
        """Go by a CPU from now on, or with None by the clock again."""
        self._moment = self.now()
        self._seconds_run, self._run_at_moment = seconds_run, seconds_run() if seconds_run else 0

    def start_in_step(self, calendar: datetime) -> None:
        """Jump to a round moment, so that the timer and the beam stand alike in every run."""
        now = self.now()
        start = (math.floor(now / _START_IN_STEP) + 1) * _START_IN_STEP
        self._moment, self._ahead = start, start - self._clock.now()
        self._calendar_at_0 = calendar - timedelta(seconds=start)

    def sleep_until(self, moment: float, readable: Sequence[int] = ()) -> None:
        """Input on a descriptor may end the sleep early."""
        clock = self._clock
        lead = _SHORTEST_SLEEP if self._seconds_run and self.is_real else 0
        if not lead or moment - self._ahead > clock.now() + lead:
            clock.sleep_until(moment - self._ahead, readable)
        late = clock.now() + self._ahead - moment
        if self.is_in_step:  # a slow host slows the machine down
            self._ahead -= max(late - _MOST_BEHIND_IN_STEP, 0)
        elif late < -lead or (late > _LONGEST_CATCH_UP and self.is_real):
            moment = clock.now()
        if moment > self.now():
            self._moment = moment
            self._run_at_moment = self._seconds_run() if self._seconds_run else 0
