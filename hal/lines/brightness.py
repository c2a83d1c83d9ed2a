"""Bold as a bright colour, for terminals on which it is only a heavier font."""

import re

_RENDITION = re.compile(rb"\x1b\[([0-9;]{0,60})m")
_UNFINISHED = re.compile(rb"\x1b(\[[0-9;]{0,60})?\Z")
_GREY = 7


class Brightener:
    """Adds one of the codes 90 to 97 wherever bold is on. A sequence may come in pieces.

    Without them, foot and mlterm draw a BBS's dark grey as black on black.
    """

    def __init__(self) -> None:
        self._tail = b""  # the start of a sequence, which has already been passed on
        self._colour: int | None = _GREY  # None for one that ANSI.SYS does not have
        self._is_bold = False

    def feed(self, data: bytes) -> bytes:
        text, held = self._tail + data, len(self._tail)
        self._tail = unfinished[0] if (unfinished := _UNFINISHED.search(text)) else b""
        return _RENDITION.sub(self._brightened, text)[held:]

    def _brightened(self, sequence: re.Match[bytes]) -> bytes:
        codes = [int(field or 0) for field in sequence[1].split(b";")]
        for code in codes:
            if code == 0:
                self._colour, self._is_bold = _GREY, False
            elif code in (1, 22):
                self._is_bold = code == 1
            elif 30 <= code <= 37:
                self._colour = code - 30
            elif code in (38, 39, 48) or 90 <= code <= 97:  # the program knows a newer terminal
                self._colour = None
                break
        if self._colour is None or not (self._is_bold or 22 in codes):
            return sequence[0]
        return b"\x1b[%s;%dm" % (sequence[1], (90 if self._is_bold else 30) + self._colour)
