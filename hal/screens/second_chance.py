"""For a line where nobody answered the probe: a terminal may be slow, or opened later."""

from hal.ansi.keys import InputDecoder
from hal.ansi.parser import Csi
from hal.events import Quit
from hal.lines.filter import Filter
from hal.lines.line import Line
from hal.screens.probe import LATE_ANSWER_SECONDS, WHERE


class TerminalArrived(Quit):
    """A terminal answers where none did, or another has taken over; the program starts again."""


class SecondChance(Filter):
    """Asks once more, at the first sign of life."""

    def __init__(self, inner: Line) -> None:
        super().__init__(inner)
        self._decoder = InputDecoder("ascii")
        self._asked_at: float | None = None
        self._answered = False

    def decode(self, data: bytes) -> bytes:
        patience = LATE_ANSWER_SECONDS + 50 * self.byte_time
        if data and (self._asked_at is None or self.now() - self._asked_at < patience):
            found = self._decoder.feed(data)
            self._answered |= any(isinstance(item, Csi) and item.final == "R" for item in found)
            # If this is the probe's own late answer, a second one would mislead the next probe.
            could_be_answer = self._answered or (self._decoder.holding and not found)
            if self._asked_at is None and not could_be_answer:
                self._asked_at = self.now()
                self.send_raw(WHERE + b"\b\b\b   \b\b\b")
        return b"" if self._answered else data

    def watch(self) -> None:
        if self._answered:
            raise TerminalArrived
