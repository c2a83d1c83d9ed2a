"""A null-modem cable in memory: data crossed, DTR to DCD, RTS to CTS."""

from collections.abc import Callable

from hal.lines.line import Line, LineError

_MOST_UNREAD = 1 << 20  # bytes that may wait at an end which no machine reads


class CableEnd(Line):
    holds_input = False
    needs_polling = True
    peer: "CableEnd"

    def __init__(self, baud: int | None) -> None:
        super().__init__(baud)
        self._arrived = bytearray()
        self._dtr: bool | None = None  # None counts as high; a PC's starts low
        self._rts = True
        self._closed = False
        self._has_driver = self._driver_is_busy = False
        self._own_time: Callable[[], float] = lambda: 0.0
        self._interrupt: Callable[[], None] = lambda: None
        # Each machine may have its own clock, so the cable's time is the later of the two.
        self.now = lambda: max(self._own_time(), self.peer._own_time())

    def attach(self, now: Callable[[], float], interrupt: Callable[[], None]) -> None:
        self._own_time, self._interrupt = now, interrupt
        self._dtr, self._has_driver = bool(self._dtr), True

    def read(self, limit: int = 4096) -> bytes:
        self._run_far_driver()
        data = bytes(self._arrived[:limit])
        del self._arrived[:limit]
        return data

    def write(self, data: bytes) -> int:
        if self.ended:
            return len(data)
        if self.peer._driver_is_busy and self.peer._arrived:
            # The far driver is running us, so it cannot throttle us until it has read those bytes.
            return 0
        taken = data[: _MOST_UNREAD - len(self.peer._arrived)]
        self.peer._arrived += taken
        self.bytes_sent += len(taken)
        self._run_far_driver()
        return len(taken)

    def _run_far_driver(self) -> None:
        """A driver works by interrupts, so it runs even while its program does not."""
        self._driver_is_busy = self._has_driver
        try:
            self.peer._interrupt()
        finally:
            self._driver_is_busy = False

    def close(self) -> None:
        self._closed = True

    @property
    def ended(self) -> bool:
        return self._closed or self.peer._closed

    @property
    def carrier(self) -> bool:
        return self.peer._dtr is not False and not self.ended

    @property
    def cts(self) -> bool:
        return self.peer._rts

    @property
    def has_modem_signals(self) -> bool:
        return True

    def set_dtr(self, on: bool) -> None:
        self._dtr = on

    def set_rts(self, on: bool) -> None:
        self._rts = on

    def set_break(self, on: bool) -> None:
        if on:
            self.write(b"\0")  # a UART reads a break as a zero byte


def null_modem(baud: int | None = None) -> tuple[Line, Line]:
    """The two ends of a cable. With `baud`, what a machine sends is paced by its clock."""
    if baud is not None and baud <= 0:
        raise LineError(f"{baud} is not a baud rate; try 2400 or 9600")
    a, b = CableEnd(baud), CableEnd(baud)
    a.peer, b.peer = b, a
    return a, b
