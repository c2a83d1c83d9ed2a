"""The only module that reads the time."""

import select
import time
from collections.abc import Sequence
from datetime import date, datetime, timedelta


def today() -> date:
    """The host's local date."""
    return date.today()


class VirtualClock:
    """Time that jumps ahead when the program waits or is charged for work, and never sleeps."""

    is_real = False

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

    def now(self) -> float:
        """Seconds since the clock was made."""
        return time.perf_counter() - self._start

    def calendar(self) -> datetime:
        return datetime.now() + self._shift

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
