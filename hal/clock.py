"""The only module that reads the time."""

import math
import select
import time
from collections.abc import Sequence
from datetime import date, datetime, timedelta


def today() -> date:
    """The host's local date."""
    return date.today()


class VirtualClock:
    """Time that jumps ahead when the program waits or is charged for work, and never sleeps."""

    is_real = is_stopped = False

    def __init__(self, start: datetime = datetime(1991, 9, 16)) -> None:
        self._start = start
        self._now = 0.0

    def now(self) -> float:
        return self._now

    def calendar(self) -> datetime:
        return self._start + timedelta(seconds=self._now)

    def sleep_until(
        self, moment: float, readable: Sequence[int] = (), writable: Sequence[int] = ()
    ) -> None:
        self._now = max(self._now, moment)


class RealClock:
    """The host's time. With `day`, the calendar starts on that date and runs on from there."""

    is_real = True

    def __init__(self, day: date | None = None) -> None:
        # Before Python 3.13, monotonic() on Windows moves in steps of 16 ms.
        self._start = time.perf_counter()
        self._shift = timedelta() if day is None else day - today()
        self._stops_at = math.inf

    def now(self) -> float:
        """Seconds for which the clock has run."""
        seconds = time.perf_counter() - self._start
        return seconds if seconds < self._stops_at else self._stops_at

    def calendar(self) -> datetime:
        return datetime.now() + self._shift - timedelta(seconds=self._seconds_stopped())

    @property
    def is_stopped(self) -> bool:
        return self.now() >= self._stops_at

    def stop(self, after: float = 0.0) -> None:
        """Run for `after` seconds more, and then stand still until `restart`.

        Meanwhile a machine's wait does not end, and only its hosts have their turns.
        """
        self.restart()
        self._stops_at = self.now() + after

    def restart(self) -> None:
        """Go on from the moment at which the clock stopped."""
        stopped = self._seconds_stopped()
        self._start += stopped
        self._shift -= timedelta(seconds=stopped)
        self._stops_at = math.inf

    def _seconds_stopped(self) -> float:
        return max(time.perf_counter() - self._start - self._stops_at, 0.0)

    def sleep_until(
        self, moment: float, readable: Sequence[int] = (), writable: Sequence[int] = ()
    ) -> None:
        """Sleep, but wake early when one of the descriptors is ready."""
        seconds = moment - self.now()
        if seconds <= 0:
            return
        if readable or writable:
            select.select(readable, writable, (), seconds)
        else:
            time.sleep(seconds)


Clock = VirtualClock | RealClock
