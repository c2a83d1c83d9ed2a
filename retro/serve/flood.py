"""The limit on a caller's input rate."""

from hal.lines.filter import Filter
from hal.lines.line import Line

BYTES_A_SECOND = 2000
BURST = 16_000


class FloodGuard(Filter):
    """A line that ends when it gets more input than keys, a mouse and a paste can explain.

    Input is taken and counted as it arrives, however slowly the program reads it. If it were left
    in the system, a hang-up would go unseen behind it.
    """

    def __init__(self, inner: Line, bytes_a_second: int = BYTES_A_SECOND) -> None:
        super().__init__(inner)
        self.flooded, self._rate = False, bytes_a_second
        self._allowance = float(BURST)
        self._counted_at = 0.0

    def read(self, limit: int = 4096) -> bytes:
        self._flush()
        self._incoming += self.decode(self.inner.read(BURST + 1))
        if len(self._incoming) > BURST:
            self.flooded = True
        if self.flooded:
            self._incoming.clear()
        data = bytes(self._incoming[:limit])
        del self._incoming[:limit]
        return data

    def decode(self, data: bytes) -> bytes:
        now = self.now()
        earned = (now - self._counted_at) * self._rate
        self._allowance = min(BURST, self._allowance + earned) - len(data)
        self._counted_at = now
        self.flooded |= self._allowance < 0
        return data

    @property
    def ended(self) -> bool:
        return self.flooded or self.inner.ended
