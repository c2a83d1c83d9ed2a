"""Ask the far end what kind of terminal it is."""

import re
from typing import NamedTuple

from hal.ansi.parser import Csi, parse_csi
from hal.machine import Machine

TILES_IDENTITY = (82, 72, 65, 76)  # "RHAL", in the manner of SyncTERM's "CTerm"
CTERM_IDENTITY = (67, 84, 101, 114, 109)
FIRST_ANSWER_SECONDS = 1.0
LATE_ANSWER_SECONDS = 5.0  # for a terminal that is known to be there
MOST_ANSWERS = 64

WHERE = b"\x1b[6n"
# A terminal that does not know the question prints it, so it is rubbed out at once.
_ANYONE_THERE = b"\r" + WHERE + b"\r    \r"
# Two characters to an 8-bit terminal, one in UTF-8.
_WIDTH_TEST = b"\x1b[H\xc3\xa9" + WHERE
_ANSWER = re.compile(rb"\x1b\[([<-?]?[0-9;]{0,100}\$?)([RcStny])")
_SIXEL, _PIXEL_MOUSE = 4, 1016


class Terminal(NamedTuple):
    answers: bool = False
    charset: str = "ascii"
    rows: int = 24
    columns: int = 80
    mouse: bool = False
    tiles: bool = False
    sixel: bool = False  # with room for the whole picture
    cell: tuple[int, int] = (8, 16)  # in pixels
    pixel_mouse: bool = False


def _ask(pc: Machine, question: bytes, patience: float = LATE_ANSWER_SECONDS) -> list[Csi]:
    """The answers, up to the last cursor position asked for. Keys stay in the buffer."""
    buffers = pc.buffers
    answers: list[Csi] = []
    buffers.send(question)
    deadline = pc.now + patience + 5 * len(question) * buffers.line.byte_time
    while (left := deadline - pc.now) > 0 and not buffers.line.ended:
        pc.wait(left, or_input=True)
        came = buffers.receive()
        answers += [parse_csi(body, final[0]) for body, final in _ANSWER.findall(came)]
        del answers[MOST_ANSWERS:]
        buffers.put_back(_ANSWER.sub(b"", came))
        if sum(answer.final == "R" for answer in answers) >= question.count(WHERE):
            break
    return answers


def probe(pc: Machine, test_charset: bool, patience: float = FIRST_ANSWER_SECONDS) -> Terminal:
    """The terminal on the machine's line."""
    if not any(answer.final == "R" for answer in _ask(pc, _ANYONE_THERE, patience)):
        return Terminal()
    width_test = _WIDTH_TEST if test_charset else b""
    answers = _ask(pc, b"\x1b[c" + width_test + b"\x1b[255;255H" + WHERE)
    places = [(csi.number(0), csi.number(1)) for csi in answers if csi.final == "R"] or [(24, 80)]
    identity = next((csi for csi in answers if csi.final == "c"), Csi("", (), "c"))
    terminal = Terminal(
        answers=True,
        charset="utf8" if test_charset and places[0][1] == 2 else "cp437",
        rows=places[-1][0] if places[-1][0] >= 10 else 24,
        columns=places[-1][1] if places[-1][0] >= 10 and places[-1][1] >= 20 else 80,
        mouse=bool(identity.private),
        tiles=identity.parameters[:4] == TILES_IDENTITY,
    )
    is_cterm = identity.parameters[:5] == CTERM_IDENTITY
    if is_cterm or (identity.private == "?" and _SIXEL in identity.parameters[1:]):
        question = b"\x1b[<c\x1b[=3n" if is_cterm else b"\x1b[?2;1;0S\x1b[16t\x1b[?1016$p"
        terminal = _with_graphics(terminal, places[-1], _ask(pc, question + WHERE))
    pc.buffers.send(b"\x1b[2J\x1b[H")
    return terminal


def _with_graphics(terminal: Terminal, size: tuple[int, int], answers: list[Csi]) -> Terminal:
    rows, columns = size
    cell, area, draws = None, None, True
    for csi in answers:
        kind = csi.private + csi.final, csi.number(0)
        if kind in (("t", 6), ("=n", 3)):
            cell = csi.number(2), csi.number(1)
        elif kind == ("?S", 2) and csi.number(1, default=0) == 0:
            area = csi.number(2), csi.number(3)
        elif kind == ("?$y", _PIXEL_MOUSE):
            terminal = terminal._replace(pixel_mouse=csi.number(1, default=0) in (1, 2, 3))
        elif kind[0] == "<c":
            draws = _SIXEL in csi.parameters
    if cell is None and area is None:
        return terminal
    if cell is None and area:
        cell = max(area[0] // columns, 1), max(area[1] // rows, 1)
    assert cell
    width, height = area or (columns * cell[0], rows * cell[1])
    # A picture that reaches the last text row scrolls.
    fits = width >= 640 and height >= 354 and (rows - 1) * cell[1] >= 354
    return terminal._replace(sixel=draws and fits, cell=cell)
