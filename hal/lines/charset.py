"""CP437 for a terminal that speaks UTF-8, only ASCII, or CP437 without its suits."""

import codecs
import re
import unicodedata
from functools import cache

from hal.cp437 import CP437
from hal.lines.filter import Filter
from hal.lines.line import Line

CHARSETS = ("cp437", "utf8", "ascii")
LETTER_SUITS = "cp437 with letters for suits"
# Terminals obey these bytes. A BBS terminal draws the others below 20h as pictures.
CONTROLS = b"\x00\x07\x08\x09\x0a\x0c\x0d\x0e\x1a\x1b"

_AFTER_RESET = re.compile(rb"(?<=\x1b\[0)(?=[;m])(?![0-9;]*[^0-9;m])")

_LOOKALIKES = dict(
    zip(
        "☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼⌂░▒▓█▄▌▐▀■·∙°«»¢£¥ß±≥≤÷≈√¿¡½¼æÆ─═│║",
        "ooHDCS*#o#mfdd*><|!PS=|^v><L-^v^.:%##||##..o<>cLYs+></~v?!//aA-=||",
        strict=True,
    )
)


def ascii_lookalike(character: str) -> str:
    """One ASCII character, so that columns stay in line."""
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    if "─" <= character <= "╬":
        return "+"
    base = unicodedata.normalize("NFKD", character)[0]
    return base if base.isascii() else "?"


@cache
def glyphs(charset: str) -> list[bytes]:
    """For each CP437 code, the bytes that show its picture on such a terminal."""
    if charset == "utf8":
        return [character.replace("\xa0", " ").encode() for character in CP437]
    plain = [ascii_lookalike(character).encode() for character in CP437]
    if charset == "ascii":
        return plain
    # Below 20h only the suits are safe to send, and telnet would take FFh for a command.
    suits = () if charset == LETTER_SUITS else range(0x03, 0x07)
    safe = {*suits, *range(0x20, 0x7F), *range(0x80, 0xFF)}
    return [bytes([code]) if code in safe else plain[code] for code in range(256)]


class Transcoder(Filter):
    """The program writes and reads CP437; the far end sees `charset`."""

    def __init__(self, inner: Line, charset: str) -> None:
        super().__init__(inner)
        self._decoder = input_decoder(charset)
        self._tail = b""
        self.has_set_colours = False
        self.use_glyphs(charset)

    def use_glyphs(self, glyph_set: str) -> None:
        """From now on, write in this character set. With "cp437", every byte passes as it is."""
        self._table = [] if glyph_set == "cp437" else list(glyphs(glyph_set))
        for code in CONTROLS if self._table else ():
            self._table[code] = bytes([code])

    def encode(self, data: bytes) -> bytes:
        if not self._table:
            return data
        text = self._tail + b"".join([self._table[code] for code in data])
        held, self._tail = len(self._tail), text[-3:]
        # To a BBS program ESC [ 0 m means grey on black, but this terminal may be black on white.
        coloured = _AFTER_RESET.sub(lambda at: b";37;40" * (at.start() >= held), text)
        self.has_set_colours |= coloured != text
        return coloured[held:]

    def decode(self, data: bytes) -> bytes:
        return self._decoder.decode(data).encode("cp437", "ignore")


def input_decoder(charset: str) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(charset)("ignore")
