"""Keeps a modem's messages and its escape sequence apart from the data of a call."""

from collections.abc import Callable

from hal.lines.filter import Filter
from hal.lines.line import Line

_NO_CARRIER = b"\r\nNO CARRIER\r"
_QUIET_SECONDS = 0.05


class ModemCall(Filter):
    """The line ends when the modem says NO CARRIER, since some cables have no DCD wire.

    It also breaks the silence after +++, so that a caller cannot put our modem into command mode.
    """

    def __init__(self, inner: Line, now: Callable[[], float]) -> None:
        super().__init__(inner)
        self.now = now
        self.needs_polling = True  # held input and the NUL after +++ are due when nothing arrives
        self._held, self._heard_at = b"", now()
        self._plus_sent_at: float | None = None
        self._dropped = False

    @property
    def ended(self) -> bool:
        return self._dropped or self.inner.ended

    def encode(self, data: bytes) -> bytes:
        if data:
            self._plus_sent_at = self.now() if data.endswith(b"+") else None
        return data

    def read(self, limit: int = 4096) -> bytes:
        # If we echoed +++ and fell silent, the modem would take all further output as commands.
        if self._plus_sent_at is not None and self._is_quiet_since(self._plus_sent_at):
            self._plus_sent_at = None
            self.send_raw(b"\0")
        return super().read(limit)

    def decode(self, data: bytes) -> bytes:
        """Hold back what may be the start of NO CARRIER. Taken as keys, it could place a bet."""
        if self._dropped:
            return b""
        if data:
            self._heard_at = self.now()
        data, found, _ = (self._held + data).partition(_NO_CARRIER)
        self._dropped, self._held = bool(found), b""
        start = data.rfind(b"\r")
        is_suspect = start >= 0 and _NO_CARRIER.startswith(data[start:])
        if is_suspect and not self._is_quiet_since(self._heard_at):
            data, self._held = data[:start], data[start:]
        return data

    def _is_quiet_since(self, moment: float) -> bool:
        return self.now() - moment > _QUIET_SECONDS + 4 * self.byte_time
