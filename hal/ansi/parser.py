"""Bytes in, text and escape sequences out. It does no I/O and holds at most one sequence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LONGEST_SEQUENCE = 128  # before its final byte; a longer one is skipped whole
LONGEST_TUNE = 4096
LONGEST_STRING = 1 << 20  # a DCS, APC or OSC string is skipped this far at most
_LARGEST_PARAMETER = 9999

_CSI_BODY = re.compile(rb"\x1b\[[ -?]*")
_CSI_PARTS = re.compile(rb"([<-?]?)([0-?]*)([ -/]*)")
_TUNE_END = re.compile(rb"[\x0e\x1b]")
_STRING_END = re.compile(rb"[\x07\x18\x1b]")


class Csi(NamedTuple):
    private: str  # "?", "=", "<", ">" or ""
    parameters: tuple[int, ...]  # one that is left out is 0
    final: str  # with any intermediate characters before it

    def number(self, place: int = 0, default: int = 1) -> int:
        return (self.parameters[place] if place < len(self.parameters) else 0) or default


class Escape(NamedTuple):
    final: str


class Music(NamedTuple):
    notes: str  # as BASIC's PLAY takes them


Token = bytes | Csi | Escape | Music


def parse_csi(body: bytes, final: int) -> Csi:
    """`body` is what stood between ESC [ and the final byte."""
    parts = _CSI_PARTS.match(body)
    assert parts
    private, digits, intermediates = (part.decode() for part in parts.groups())
    # A field such as 38:5:1 becomes a number with no meaning. As 0 it would reset the colours.
    fields = (field or "0" for field in digits.split(";"))
    numbers = (int(field) if field.isdigit() else _LARGEST_PARAMETER for field in fields)
    parameters = tuple(min(number, _LARGEST_PARAMETER) for number in numbers)
    return Csi(private, parameters if digits else (), intermediates + chr(final))


def read_csi(data: bytes, start: int) -> tuple[int, Csi | None] | None:
    """The end of the sequence at `start`, and its meaning if valid. None if it is incomplete."""
    body = _CSI_BODY.match(data, start)
    assert body
    end = body.end()
    if end == len(data):
        return None
    if not 0x40 <= data[end] <= 0x7E:
        return end, None
    fits = end - start <= LONGEST_SEQUENCE
    return end + 1, parse_csi(data[start + 2 : end], data[end]) if fits else None


def unfinished(data: bytes, start: int) -> bytes:
    """The part of an incomplete sequence to keep. It is just enough to tell if it is too long."""
    return data[start : start + LONGEST_SEQUENCE + 1]


class AnsiParser:
    """Splits what a terminal receives into text, escape sequences and tunes."""

    def __init__(self) -> None:
        self._held = b""
        self._tune: bytearray | None = None
        self._string_left = 0

    def feed(self, data: bytes) -> Iterator[Token]:
        data, self._held, at = self._held + data, b"", 0
        while at < len(data):
            token: Token | None = None
            if self._tune is not None:
                at, token = self._collect_tune(data, at, self._tune)
            elif self._string_left:
                at = self._skip_string(data, at)
            elif data[at] != 0x1B:
                end = data.find(b"\x1b", at)
                token, at = (data[at:], len(data)) if end < 0 else (data[at:end], end)
            elif (step := self._escape(data, at)) is not None:
                at, token = step
            else:
                self._held = unfinished(data, at)
                return
            if token is not None:
                yield token

    def _escape(self, data: bytes, at: int) -> tuple[int, Token | None] | None:
        """Where the sequence ends and what it is; None if more must come first."""
        kind = data[at + 1 : at + 2]
        if kind == b"[":
            return self._csi(data, at)
        if not kind or (kind in b"()#%" and len(data) < at + 3):
            return None
        if kind in b"()#%":  # these pick a character set, and we have only CP437
            return at + 3, None
        if kind in b"P]^_X":
            self._string_left = LONGEST_STRING
            return at + 2, None
        return (at + 2, Escape(kind.decode())) if b"0" <= kind <= b"~" else (at + 1, None)

    def _csi(self, data: bytes, at: int) -> tuple[int, Token | None] | None:
        # ESC [ M deletes a line, unless F or B follows. Then it starts a tune with MF or MB.
        head = data[at + 2 : at + 4]
        if head == b"M":
            return None
        if head in (b"MF", b"MB") or head[:1] in (b"N", b"|"):
            self._tune = bytearray()
            return at + (2 if head[:1] == b"M" else 3), None
        return read_csi(data, at)

    def _collect_tune(self, data: bytes, at: int, tune: bytearray) -> tuple[int, Token | None]:
        limit = min(len(data), at + LONGEST_TUNE - len(tune))
        mark = _TUNE_END.search(data, at, limit)
        end = mark.start() if mark else limit
        tune += data[at:end]
        if mark or len(tune) == LONGEST_TUNE:
            self._tune = None
        if mark and data[end] == 0x0E:
            return end + 1, Music(tune.decode("latin-1"))
        return end, None

    def _skip_string(self, data: bytes, at: int) -> int:
        limit = min(len(data), at + self._string_left)
        if mark := _STRING_END.search(data, at, limit):
            self._string_left = 0
            return mark.start() if mark[0] == b"\x1b" else mark.end()
        self._string_left -= limit - at
        return limit
