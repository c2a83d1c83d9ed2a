"""What every kind of line offers. No call on a line ever waits."""

import re
from collections.abc import Callable
from types import TracebackType
from typing import NamedTuple, Self

FLOW_CONTROLS = ("rtscts", "xonxoff", "none")


class LineError(OSError):
    """A line could not be opened, or has failed. The message names the cause and the cure."""


def unplugged(name: str) -> str:
    return f"port {name} has gone; plug its adapter in again, and see retro ports for its name"


class Framing(NamedTuple):
    data_bits: int = 8
    parity: str = "N"  # or O, E
    stop_bits: int = 1

    @classmethod
    def parse(cls, text: str) -> "Framing":
        if not (found := re.fullmatch("([5-8])-?([NEO])-?([12])", text.upper())):
            raise LineError(
                f"{text!r} is not a framing; give the data bits (5 to 8), the parity (N, E or O) "
                "and the stop bits (1 or 2), as in 8N1 or 7E1"
            )
        return cls(int(found[1]), found[2], int(found[3]))

    def __str__(self) -> str:
        return f"{self.data_bits}{self.parity}{self.stop_bits}"

    @property
    def bits(self) -> int:
        """How many go on the wire for each byte, the start bit included."""
        return 1 + self.data_bits + (self.parity != "N") + self.stop_bits


class Line:
    """One end of a serial line. Programs use `read`, `write` and `close`; drivers use the rest.

    This base class is a port with nothing plugged in.
    """

    is_real = False  # it leads out of this process, so it needs the real clock
    holds_input = True  # unread input waits in the system instead of being lost
    lingers = False  # input can still be read after the line has ended, as from a pipe
    needs_polling = False  # it has no descriptor that `select` could watch for input

    def __init__(self, baud: int | None = None) -> None:
        self.baud = baud  # output is paced at this rate; None is as fast as it goes
        self.framing = Framing()
        self.flow = "none"  # the line's own flow control, beneath that of a FOSSIL driver
        self.bytes_sent = 0
        self.now: Callable[[], float] = lambda: 0.0

    def read(self, limit: int = 4096) -> bytes:
        """What has arrived, up to `limit` bytes; perhaps nothing."""
        return b""

    def write(self, data: bytes) -> int:
        """Send as much as the line takes at once, and return how much that was."""
        return len(data)

    def close(self) -> None:
        """Give the line back as it was found."""

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()

    def attach(self, now: Callable[[], float], interrupt: Callable[[], None]) -> None:
        """A driver that takes the line over gives it a clock and an interrupt handler."""
        self.now = now

    @property
    def byte_time(self) -> float:
        return self.framing.bits / self.baud if self.baud else 0.0

    @property
    def ended(self) -> bool:
        """The connection is over for good."""
        return False

    @property
    def fault(self) -> str | None:
        """Why the line has ended, if it failed and nobody hung up."""
        return None

    @property
    def framing_errors(self) -> int:
        """How often a stop bit has been missing, where the UART says."""
        return 0

    @property
    def carrier(self) -> bool:
        """DCD."""
        return False

    @property
    def cts(self) -> bool:
        return True

    @property
    def unsent(self) -> int:
        """Bytes that `write` took and that have not left yet, where that is known."""
        return 0

    @property
    def has_modem_signals(self) -> bool:
        return False

    def fileno(self) -> int | None:
        """What `select` can watch for input."""
        return None

    def configure(self, baud: int, framing: Framing) -> None:
        """A program sets the speed. An unpaced line ignores that, as a locked port does."""
        if self.baud:
            self.baud, self.framing = baud, framing

    def set_dtr(self, on: bool) -> None:
        pass

    def set_rts(self, on: bool) -> None:
        pass

    def set_break(self, on: bool) -> None:
        pass


class Stream(Line):
    """A connection without modem signals: it has carrier until it ends."""

    is_real = True

    def __init__(self, baud: int | None = None) -> None:
        super().__init__(baud)
        self._ended = False

    @property
    def ended(self) -> bool:
        return self._ended

    @property
    def carrier(self) -> bool:
        return not self._ended

    def read(self, limit: int = 4096) -> bytes:
        if self._ended or limit <= 0:
            return b""
        try:
            data = self._receive(limit)
        except BlockingIOError:
            return b""
        except OSError:
            data, self.lingers = b"", False
        self._ended = data == b""
        return data or b""

    def write(self, data: bytes) -> int:
        try:
            sent = self._send(data) if data else 0
        except BlockingIOError:
            return 0
        except OSError:
            self._ended, self.lingers = True, False
            return len(data)  # a wire with nobody at the end still takes bytes
        self.bytes_sent += sent
        return sent

    def _receive(self, limit: int) -> bytes | None:
        """None if nothing has come; empty at the end."""
        raise NotImplementedError

    def _send(self, data: bytes) -> int:
        raise NotImplementedError
