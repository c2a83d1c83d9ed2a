"""Reading, writing and waiting on the server's line. No wait here lasts for ever."""

from collections.abc import Callable, Sequence

from hal import Line
from hal.clock import Clock

SLICE = 0.1
BUSY_SLICE = 0.01


class LineDown(Exception):
    """The line cannot take calls. The message names the cause and the cure."""


class ServedLine:
    def __init__(
        self, name: str, line: Line, clock: Clock, wait: Callable[[float, Sequence[int]], None]
    ) -> None:
        self.name, self.line, self.now = name, line, clock.now
        self._wait = wait

    @property
    def has_carrier(self) -> bool:
        """Whether there is a DCD wire, and it is high."""
        return self.line.has_modem_signals and self.line.carrier

    def wait(self, seconds: float = SLICE, others: Sequence[int] = (), listen: bool = True) -> None:
        """Sleep for `seconds`, or until input comes on the line or on one of the `others`."""
        line = self.line
        descriptor = line.fileno() if listen and not line.ended else None
        if line.needs_polling:
            seconds = min(seconds, BUSY_SLICE)
        self._wait(seconds, others if descriptor is None else [descriptor, *others])

    def read(self) -> bytes:
        """Return what arrives within one slice of time, which may be nothing."""
        data = self.line.read()
        if not data:
            self.wait()
            data = self.line.read()
        if self.line.ended:
            closed = f"{self.name} has closed; check what is at its other end"
            raise LineDown(self.line.fault or closed)
        return data

    def pause(self, seconds: float) -> None:
        """Let time pass, and drop any input."""
        until = self.now() + seconds
        while self.now() < until:
            self.read()

    def send(self, data: bytes) -> None:
        """Wait until `data` and all earlier output have left, or give up if they are stuck."""
        line = self.line
        until = self.now() + 2 + 2 * (len(data) + line.unsent) * line.byte_time
        while ((data := data[line.write(data) :]) or line.unsent) and self.now() < until:
            self.wait(BUSY_SLICE, listen=False)
