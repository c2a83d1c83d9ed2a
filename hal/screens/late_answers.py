"""For a line where nobody answered the handshake: a terminal may be slow, or opened later."""

from hal.ansi.keys import InputDecoder
from hal.ansi.parser import Csi
from hal.lines.filter import Filter
from hal.lines.line import Line
from hal.screens.handshake import LATE_ANSWER_SECONDS
from hal.screens.terminal import WHERE


class LateSuitTest(Filter):
    """Watches for the answer to the suit test, after a door's handshake has given it up."""

    def __init__(self, inner: Line) -> None:
        super().__init__(inner)
        self._decoder = InputDecoder("ascii")
        self.suits: bool | None = None  # as in `Terminal`, once the answer has come

    def decode(self, data: bytes) -> bytes:
        for item in self._decoder.feed(data) if self.suits is None else ():
            if isinstance(item, Csi) and item.final == "R":
                self.suits = item.number(1) > 1
                break
        # By then PuTTY may have been sent clubs, and it answers each one by typing its name.
        return data.replace(b"PuTTY", b"") if self.suits is False else data


class LateTerminal(Filter):
    """Asks for the cursor's position once more, when the first byte arrives."""

    def __init__(self, inner: Line) -> None:
        super().__init__(inner)
        self._decoder = InputDecoder("ascii")
        self._asked_at: float | None = None
        self.has_answered = False

    def decode(self, data: bytes) -> bytes:
        patience = LATE_ANSWER_SECONDS + 50 * self.byte_time
        if data and (self._asked_at is None or self.now() - self._asked_at < patience):
            found = self._decoder.feed(data)
            self.has_answered |= any(isinstance(item, Csi) and item.final == "R" for item in found)
            # These bytes may be the late answer to the handshake. Then we must not ask again,
            # because the next handshake would take the second answer for its own.
            could_be_answer = self.has_answered or (self._decoder.holding and not found)
            if self._asked_at is None and not could_be_answer:
                self._asked_at = self.now()
                self.send_raw(WHERE + b"\b\b\b   \b\b\b")
        return b"" if self.has_answered else data
