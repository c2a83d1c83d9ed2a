"""The limit on a caller's input rate."""

from hal.lines.filter import Filter
from hal.lines.line import Line

BYTES_A_SECOND = 2000
BURST = 16_000


class FloodGuard(Filter):
    """A line that ends when more comes down it than keys, a mouse and a paste can explain.

    Reading more slowly instead would leave a hang-up unseen behind the backlog.
    """

    def __init__(self, inner: Line) -> None:
        super().__init__(inner)
        self.flooded = False
        self._allowance = float(BURST)
        self._counted_at = 0.0

    def decode(self, data: bytes) -> bytes:
        now = self.now()
        earned = (now - self._counted_at) * BYTES_A_SECOND
        self._allowance = min(BURST, self._allowance + earned) - len(data)
        self._counted_at = now
        self.flooded |= self._allowance < 0
        return b"" if self.flooded else data

    @property
    def ended(self) -> bool:
        return self.flooded or self.inner.ended
