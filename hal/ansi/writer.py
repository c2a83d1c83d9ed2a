"""The sequences that we send to a terminal, each in as few bytes as can be.

Rows and columns count from 1, and colours are the PC's, 0 to 15.
"""

from functools import cache

# ANSI has red in bit 0 and blue in bit 2, and the PC the reverse. This table converts either way.
PC_COLOUR = (0, 4, 2, 6, 1, 5, 3, 7)

CLEAR_SCREEN = b"\x1b[2J\x1b[H"  # only some terminals go home on 2J
CLEAR_LINE = b"\x1b[K"
RESET = b"\x1b[0m"
HIDE_CURSOR, SHOW_CURSOR = b"\x1b[?25l", b"\x1b[?25h"
MOUSE_ON, MOUSE_OFF = b"\x1b[?1000h\x1b[?1006h", b"\x1b[?1006l\x1b[?1000l"
# Mode 33 makes blink mean a bright background. SyncTERM goes on blinking unless 35 is set too.
ICE_ON, ICE_OFF = b"\x1b[?33h\x1b[?35h", b"\x1b[?35l\x1b[?33l"

_BOLD, _BLINK, _GREY_INK, _BLACK_PAPER = 1, 5, 37, 40

Place = tuple[int, int]  # row, column


def goto(row: int, column: int) -> bytes:
    return b"\x1b[%d;%dH" % (row, column)


def move(cursor: Place | None, row: int, column: int) -> bytes:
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
def select(ink: int, paper: int = 0, *, in_full: bool = False, bright_codes: bool = False) -> bytes:
    """The sequence for these colours. It starts with a reset, so earlier ones do not matter.

    `in_full` names grey and black too, for a terminal whose own colours may be others. Bright ink
    is bold and bright paper is blink, as on a PC; `bright_codes` uses xterm's 90 to 107 as well.
    """
    codes = [0, _BOLD] if ink > 7 else [0]
    if in_full or (ink, paper) != (7, 0):
        codes.append(30 + PC_COLOUR[ink & 7])
    if in_full or paper:
        codes.append((100 if paper > 7 and bright_codes else 40) + PC_COLOUR[paper & 7])
    if paper > 7 and not bright_codes:
        codes.append(_BLINK)
    if ink > 7 and bright_codes:
        codes.append(90 + PC_COLOUR[ink & 7])
    return _rendition(codes)


@cache
def change(before: bytes | None, after: bytes) -> bytes:
    """The shortest way from one result of `select` to another."""
    if before is None:
        return after
    old, new = _codes(before), _codes(after)
    if (old - new) & {_BOLD, _BLINK}:  # ANSI.SYS can only turn these off by a reset.
        return after
    return min(_rendition(sorted(new - old)), after, key=len) if new - old else b""


def _rendition(codes: list[int]) -> bytes:
    return f"\x1b[{';'.join(map(str, codes))}m".encode()


def _codes(selection: bytes) -> set[int]:
    """With the codes for grey and for black, which `select` may leave out."""
    codes = set(map(int, selection[2:-1].split(b";")))
    tens = {code // 10 for code in codes}
    return codes | {0 if 3 in tens else _GREY_INK, 0 if tens & {4, 10} else _BLACK_PAPER}
