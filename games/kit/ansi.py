"""What every ANSI terminal has: 79x24 cells, the PC's colours, and text as CP437."""

import unicodedata
from enum import IntEnum
from functools import lru_cache

COLUMNS = 79  # some terminals wrap as soon as column 80 is written
ROWS = 24

# Two bytes become spaces. Telnet would take FFh, the no-break space, for a command, and terminals
# disagree on whether 0Ch is a picture, a line feed or a clear screen.
_SPECIAL = str.maketrans("♥♦♣♠\xa0\f", "\x03\x04\x05\x06  ")
_PICTURES = str.maketrans("►◄▲▼☼", "\x10\x11\x1e\x1f\x0f")


class Colour(IntEnum):
    """The PC's text colours. Only the first eight can be a background."""

    BLACK = 0
    BLUE = 1
    GREEN = 2
    CYAN = 3
    RED = 4
    MAGENTA = 5
    BROWN = 6
    GREY = 7
    DARK_GREY = 8
    LIGHT_BLUE = 9
    LIGHT_GREEN = 10
    LIGHT_CYAN = 11
    LIGHT_RED = 12
    LIGHT_MAGENTA = 13
    YELLOW = 14
    WHITE = 15


def encode(text: str) -> bytes:
    """One byte a character. A letter that CP437 lacks loses its accent, or else becomes `?`."""
    text = text.translate(_SPECIAL)
    try:
        return text.encode("cp437")
    except UnicodeEncodeError:
        return b"".join(map(_nearest, text))


def glyph_codes(text: str) -> bytes:
    """As `encode`, but for video memory, where the codes below 20h are all pictures."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {text!r}")
    return _glyph_codes(text)


@lru_cache(1024)  # a screen is drawn from the same few strings, frame after frame
def _glyph_codes(text: str) -> bytes:
    return encode(text.translate(_PICTURES))


def _nearest(char: str) -> bytes:
    base = unicodedata.normalize("NFD", char)[0]
    fallback = base if base.isascii() and base.isalpha() else "?"
    return char.encode("cp437", "ignore") or fallback.encode()
