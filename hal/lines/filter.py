"""A line that rewrites the bytes of another."""

from collections.abc import Callable

from hal.lines.line import Framing, Line

_CHUNK = 1024


class Filter(Line):
    """Subclasses give `encode` and `decode`; the signals pass straight through."""

    def __init__(self, inner: Line) -> None:
        super().__init__(inner.baud)
        self.inner, self.framing, self.flow = inner, inner.framing, inner.flow
        self.is_real, self.needs_polling = inner.is_real, inner.needs_polling
        self._outgoing = bytearray()
        self._incoming = bytearray()

    def encode(self, data: bytes) -> bytes:
        return data

    def decode(self, data: bytes) -> bytes:
        return data

    def read(self, limit: int = 4096) -> bytes:
        self._flush()
        if len(self._incoming) < limit:
            self._incoming += self.decode(self.inner.read(limit - len(self._incoming)))
        else:
            self.inner.read(0)  # a filter further in may have work to do all the same
        self.lingers = self.inner.lingers
        data = bytes(self._incoming[:limit])
        del self._incoming[:limit]
        return data

    def write(self, data: bytes) -> int:
        self._flush()
        if self._outgoing:
            return 0
        self.send_raw(self.encode(data[:_CHUNK]))
        return len(data[:_CHUNK])

    def send_raw(self, data: bytes) -> None:
        self._outgoing += data
        self.bytes_sent += len(data)
        self._flush()

    def _flush(self) -> None:
        if self._outgoing:
            del self._outgoing[: self.inner.write(bytes(self._outgoing))]
        self.lingers = self.inner.lingers

    def close(self) -> None:
        self._flush()
        self.inner.close()

    def attach(self, now: Callable[[], float], interrupt: Callable[[], None]) -> None:
        self.inner.attach(now, interrupt)
        self.now = self.inner.now

    @property
    def ended(self) -> bool:
        return self.inner.ended

    @property
    def fault(self) -> str | None:
        return self.inner.fault

    @property
    def framing_errors(self) -> int:
        return self.inner.framing_errors

    @property
    def carrier(self) -> bool:
        return self.inner.carrier

    @property
    def cts(self) -> bool:
        return self.inner.cts

    @property
    def unsent(self) -> int:
        return len(self._outgoing) + self.inner.unsent

    @property
    def has_modem_signals(self) -> bool:
        return self.inner.has_modem_signals

    def fileno(self) -> int | None:
        return self.inner.fileno()

    def configure(self, baud: int, framing: Framing) -> None:
        self.inner.configure(baud, framing)
        self.baud, self.framing = self.inner.baud, self.inner.framing

    def set_dtr(self, on: bool) -> None:
        self.inner.set_dtr(on)

    def set_rts(self, on: bool) -> None:
        self.inner.set_rts(on)

    def set_break(self, on: bool) -> None:
        self.inner.set_break(on)
