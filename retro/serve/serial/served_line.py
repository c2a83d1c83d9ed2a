"""A line as the server uses it between calls, with waits that are all bounded."""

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
        """Until input comes on the line or on one of the `others`, at the longest."""
        line = self.line
        descriptor = line.fileno() if listen and not line.ended else None
        if line.needs_polling:
            seconds = min(seconds, BUSY_SLICE)
        self._wait(seconds, others if descriptor is None else [descriptor, *others])

    def read(self) -> bytes:
        """What comes within a moment; perhaps nothing."""
        data = self.line.read()
        if not data:
            self.wait()
            data = self.line.read()
        if self.line.ended:
            raise LineDown(f"{self.name} has closed; check what is at its other end")
        return data

    def pause(self, seconds: float) -> None:
        """Let time pass, and drop what comes."""
        until = self.now() + seconds
        while self.now() < until:
            self.read()

    def send(self, data: bytes) -> None:
        """Return when it has left, or when it is plain that nobody is taking it."""
        line = self.line
        until = self.now() + 2 + 2 * (len(data) + line.unsent) * line.byte_time
        while ((data := data[line.write(data) :]) or line.unsent) and self.now() < until:
            self.wait(BUSY_SLICE, listen=False)
