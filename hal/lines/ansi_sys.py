"""Makes a terminal of the VT100's family move its cursor as ANSI.SYS does."""

import re

COLUMNS = 80

# A sequence with numbers, any other sequence, a run of characters, or one control code.
_PIECES = re.compile(
    rb"\x1b\[([0-9;]{0,60})([@-~])|\x1b\[[ -?]{0,60}[@-~]|[^\0\a-\n\f-\x0e\x1a\x1b]+|.", re.DOTALL
)
_UNFINISHED = re.compile(rb"\x1b(\[[ -?]{0,60})?\Z")
_CLEAR, _HOME = b"\x1b[2J", b"\x1b[H"


class AnsiSysWays:
    """On ANSI.SYS, ESC [ 2 J homes the cursor, and column 80 wraps at once, however wide the
    terminal is. On a BBS terminal a form feed clears the screen. This takes and gives CP437.
    """

    def __init__(self) -> None:
        self._held = b""  # the start of a sequence
        self._column = self._saved_column = 0
        self._wraps, self._has_just_homed = True, False

    def feed(self, data: bytes) -> bytes:
        data = self._held + data
        self._held = unfinished[0] if (unfinished := _UNFINISHED.search(data)) else b""
        pieces = _PIECES.finditer(data, 0, len(data) - len(self._held))
        return b"".join(map(self._translated, pieces))

    def _translated(self, found: re.Match[bytes]) -> bytes:
        piece, was_homed = found[0], self._has_just_homed
        self._has_just_homed = piece in (_CLEAR, b"\f")
        if self._has_just_homed:
            self._column = 0
            return _CLEAR + _HOME
        if piece == _HOME and was_homed:
            return b""
        if found[2]:
            numbers = [int(field or 0) for field in found[1].split(b";")]
            return self._moved(found[2], numbers) or piece
        if piece in (b"\x1b[=7h", b"\x1b[?7h", b"\x1b[=7l", b"\x1b[?7l"):
            self._wraps = piece.endswith(b"h")
            return b""
        if piece[0] not in b"\0\a\b\t\n\r\x0e\x1a\x1b":
            return self._wrapped(piece)
        places = {b"\r": 0, b"\b": self._column - 1, b"\t": self._column // 8 * 8 + 8}
        self._column = max(0, min(places.get(piece, self._column), COLUMNS - 1))
        return piece

    def _moved(self, final: bytes, numbers: list[int]) -> bytes | None:
        """Follow the cursor. Return another sequence if this one would pass column 80."""
        count, before = max(numbers[0], 1), self._column
        if final == b"s":
            self._saved_column = before
        wanted = {
            **dict.fromkeys((b"H", b"f"), max([*numbers, 1][1], 1) - 1),
            **dict.fromkeys((b"E", b"F"), 0),
            b"C": before + count,
            b"D": before - count,
            b"G": count - 1,
            b"u": self._saved_column,
        }.get(final, before)
        self._column = max(0, min(wanted, COLUMNS - 1))
        if wanted < COLUMNS:
            return None
        return b"\x1b[%d;%dH" % (count, COLUMNS) if final in b"Hf" else b"\x1b[%dG" % COLUMNS

    def _wrapped(self, text: bytes) -> bytes:
        out = b""
        while len(text) >= (room := COLUMNS - self._column):
            out, text = out + text[:room], text[room:]
            out += b"\r\n" if self._wraps else b"\x1b[%dG" % COLUMNS
            self._column = 0 if self._wraps else COLUMNS - 1
        self._column += len(text)
        return out + text
