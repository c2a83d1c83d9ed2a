"""The few ANSI sequences that every terminal shares, and text as CP437."""

import unicodedata
from enum import IntEnum
from functools import cache, lru_cache

COLUMNS = 79  # some terminals wrap as soon as column 80 is written
ROWS = 24

CLEAR_SCREEN = b"\x1b[2J\x1b[H"  # only some terminals go home on 2J
CLEAR_LINE = b"\x1b[K"
RESET = b"\x1b[0m"

# ANSI counts red, green, blue from the lowest bit; the PC counts blue, green, red.
_ANSI_ORDER = (0, 4, 2, 6, 1, 5, 3, 7)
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


def select(foreground: Colour, background: Colour = Colour.BLACK) -> bytes:
    """The sequence for these colours. It starts with a reset, so earlier ones do not matter."""
    if background > Colour.GREY:
        raise ValueError(f"{Colour(background).name} is too bright for a background")
    codes = [0, 1] if foreground > Colour.GREY else [0]
    if foreground != Colour.GREY or background != Colour.BLACK:
        codes.append(30 + _ANSI_ORDER[foreground & 7])
    if background != Colour.BLACK:
        codes.append(40 + _ANSI_ORDER[background])
    return f"\x1b[{';'.join(map(str, codes))}m".encode()


def goto(row: int, column: int) -> bytes:
    return b"\x1b[%d;%dH" % (row, column)


def move(cursor: tuple[int, int] | None, row: int, column: int) -> bytes:
    """The shortest way from `cursor`, which is None if it is not known."""
    ways = [goto(row, column)]
    if cursor and cursor[0] == row and cursor[1] <= column:
        ways.append(_forward(column - cursor[1]))
    elif cursor and cursor[0] + 1 == row:
        ways.append(b"\r\n" + _forward(column - 1))
    return min(ways, key=len)


def _forward(count: int) -> bytes:
    return {0: b"", 1: b"\x1b[C"}.get(count, b"\x1b[%dC" % count)


@cache
def change(before: bytes | None, after: bytes) -> bytes:
    """The shortest way from one result of `select` to another."""
    if before is None:
        return after
    old, new = _codes(before), _codes(after)
    if (old - new) & {1, 5}:  # ANSI.SYS can only turn bold and blink off by a reset.
        return after
    codes = ";".join(map(str, sorted(new - old)))
    return min(f"\x1b[{codes}m".encode(), after, key=len) if codes else b""


def _codes(selection: bytes) -> set[int]:
    """With the codes for grey and for black, which `select` leaves out."""
    codes = set(map(int, selection[2:-1].split(b";")))
    has_foreground = any(30 <= code < 40 for code in codes)
    return codes | {0 if has_foreground else 37, 0 if max(codes) >= 40 else 40}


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
