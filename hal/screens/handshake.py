"""The handshake, which asks the far end what kind of terminal it is.

Each round of questions ends by asking where the cursor is. Every ANSI terminal answers that, so
we need not wait for the answers that it does not have.
"""

import re
from typing import NamedTuple

from hal.ansi.parser import Csi, parse_csi
from hal.machine import Machine
from hal.screens.terminal import CTERM_IDENTITY, RTERM_IDENTITY, TILES_IDENTITY, WHERE, Terminal

FIRST_ANSWER_SECONDS = 1.0
LATE_ANSWER_SECONDS = 5.0  # for a terminal that is known to be there
MOST_ANSWERS = 64

# A terminal that does not know the question prints it, so it is rubbed out at once.
_ANYONE_THERE = b"\r" + WHERE + b"\r    \r"
# The cursor moves only if 06h is drawn as a spade. A club would not do, because PuTTY answers it.
_SUIT_TEST = b"\r\x06" + WHERE
_WHO = b"\x1b[c\x1b[>c"  # the primary and secondary device attributes
DOORS_QUESTIONS = _SUIT_TEST + _WHO + WHERE + b"\r\x1b[K"
# These bytes are two characters to an 8-bit terminal, and one in UTF-8.
_WIDTH_TEST = b"\x1b[H\xc3\xa9" + WHERE
_SIZE_TEST = b"\x1b[255;255H" + WHERE
_CTERM_GRAPHICS = b"\x1b[<c\x1b[=3n\x1b[?1016$p"
_XTERM_GRAPHICS = b"\x1b[?2;1;0S\x1b[16t\x1b[?1016$p\x1b[>q"
_ALT_QUESTION = b"\x1b[?1036$p"

_ANSWER = re.compile(rb"\x1b\[([<-?]?[0-9;]{0,100}\$?)([RcStny])")
_NAME_ANSWER = re.compile(rb"\x1bP>\|([ -~]{0,100})\x1b\\")
_OVERLAYING_NAMES = b"XTerm(", b"foot("
_SIXEL, _CTERM_MOUSE, _PIXEL_MOUSE, _ALT_SENDS_ESCAPE = 4, 7, 1016, 1036
_MODE_IS_OFF = 2


class _Answers(NamedTuple):
    sequences: list[Csi]
    name: bytes  # the terminal's name and version, if it gave them

    @property
    def places(self) -> list[tuple[int, int]]:
        return [(csi.number(0), csi.number(1)) for csi in self.sequences if csi.final == "R"]


def handshake(
    pc: Machine,
    test_charset: bool,
    *,
    is_door: bool = False,
    is_brief: bool = False,
    patience: float = FIRST_ANSWER_SECONDS,
) -> Terminal:
    """Find out about the terminal on the machine's line, if there is one.

    A door's BBS has said that the terminal has ANSI. If the handshake then `is_brief`, it leaves
    out the size, the graphics and the character set.
    """
    if not is_door:
        answers = bool(_ask(pc, _ANYONE_THERE, patience).places)
        return _ask_everything(pc, test_charset) if answers else Terminal()
    terminal = _ask_as_door(pc)
    return _ask_everything(pc, test_charset) if terminal.answers and not is_brief else terminal


def _ask(pc: Machine, question: bytes, patience: float = LATE_ANSWER_SECONDS) -> _Answers:
    """Wait for the last cursor position that was asked for. Keys stay in the buffer."""
    buffers, answers = pc.buffers, _Answers([], b"")
    buffers.send(question)
    deadline = pc.now + patience + 5 * len(question) * buffers.line.byte_time
    while (left := deadline - pc.now) > 0 and not buffers.line.ended:
        pc.wait(left, or_input=True)
        came = buffers.receive()
        found = [parse_csi(body, final[0]) for body, final in _ANSWER.findall(came)]
        name = answers.name or b"".join(_NAME_ANSWER.findall(came))
        answers = _Answers((answers.sequences + found)[:MOST_ANSWERS], name)
        buffers.put_back(_NAME_ANSWER.sub(b"", _ANSWER.sub(b"", came)))
        if len(answers.places) >= question.count(WHERE):
            break
    return answers


def _ask_as_door(pc: Machine) -> Terminal:
    """One round trip, which does not clear the screen. A terminal without ANSI would print it."""
    for _ in range(2):  # the first read takes what was typed ahead, and the second finds the end
        pc.buffers.advance()
    if pc.buffers.line.ended:  # input came from a file or a pipe, so nobody answers
        return Terminal()
    answers = _ask(pc, DOORS_QUESTIONS, FIRST_ANSWER_SECONDS)
    return _identified(answers) if answers.places else Terminal()


def _ask_everything(pc: Machine, test_charset: bool) -> Terminal:
    """This is for a terminal that has already answered, and it clears the screen."""
    answers = _ask(pc, _SUIT_TEST + _WHO + _WIDTH_TEST * test_charset + _SIZE_TEST)
    terminal, places = _identified(answers), answers.places
    size = rows, columns = places[-1] if places else (24, 80)
    if test_charset and len(places) > 1 and places[1][1] == 2:
        terminal = terminal._replace(charset="utf8")
    if rows >= 10:
        terminal = terminal._replace(rows=rows, columns=columns if columns >= 20 else 80)
    identity, question = _identity(answers), b""
    if identity.parameters[:5] == CTERM_IDENTITY:
        question = _CTERM_GRAPHICS
    elif identity.private == "?" and _SIXEL in identity.parameters[1:]:
        question = _XTERM_GRAPHICS
    # Older terminals print the end of a question about a mode, so they are not asked.
    question += _ALT_QUESTION * _has_secondary_attributes(answers)
    if question:
        answers = _ask(pc, question + WHERE)
        terminal = _with_graphics(_with_modes(terminal, answers), size, answers)
    pc.buffers.send(b"\x1b[2J\x1b[H")
    return terminal


def _identity(answers: _Answers) -> Csi:
    found = (csi for csi in answers.sequences if csi.final == "c" and csi.private != ">")
    return next(found, Csi("", (), "c"))


def _has_secondary_attributes(answers: _Answers) -> bool:
    return any(csi.private + csi.final == ">c" for csi in answers.sequences)


def _identified(answers: _Answers) -> Terminal:
    """Read the answers to the suit test and the device attributes."""
    identity = _identity(answers)
    is_ours = identity.parameters[:4] == TILES_IDENTITY
    is_dos_pc = identity.parameters[:4] == RTERM_IDENTITY
    # minicom and tmux both claim to be a VT100, but only tmux has a mouse and a second answer.
    is_vt100 = identity.parameters[:1] == (1,) and not _has_secondary_attributes(answers)
    return Terminal(
        answers=True,
        charset="cp437",
        mouse=bool(identity.private) and not is_vt100,
        tiles=is_ours or is_dos_pc,
        is_dos_pc=is_dos_pc,
        bright_codes=_has_secondary_attributes(answers),
        music=is_ours or identity.parameters[:5] == CTERM_IDENTITY,
        suits=not answers.places or answers.places[0][1] > 1,
    )


def _with_modes(terminal: Terminal, answers: _Answers) -> Terminal:
    reports = (csi for csi in answers.sequences if csi.private + csi.final == "?$y")
    states = {csi.number(0): csi.number(1, default=0) for csi in reports}
    return terminal._replace(
        pixel_mouse=states.get(_PIXEL_MOUSE) in (1, 2, 3),
        alt_is_eighth_bit=states.get(_ALT_SENDS_ESCAPE) == _MODE_IS_OFF,
    )


def _with_graphics(terminal: Terminal, size: tuple[int, int], answers: _Answers) -> Terminal:
    rows, columns = size
    cell, area, draws, overlays = None, None, True, True
    for csi in answers.sequences:
        kind = csi.private + csi.final, csi.number(0)
        if kind == ("=n", 3):
            cell = csi.number(2), csi.number(1)
        elif kind == ("t", 6):
            # With the exact size of a cell we can do without transparency, which many get wrong.
            cell = csi.number(2), csi.number(1)
            overlays = answers.name.startswith(_OVERLAYING_NAMES)
        elif kind == ("?S", 2) and csi.number(1, default=0) == 0:
            area = csi.number(2), csi.number(3)
        elif kind[0] == "<c":
            draws = _SIXEL in csi.parameters
            terminal = terminal._replace(mouse=_CTERM_MOUSE in csi.parameters)
    if cell is None and area:
        cell = max(area[0] // columns, 1), max(area[1] // rows, 1)
    if cell is None:
        return terminal
    width, height = area or (columns * cell[0], rows * cell[1])
    # A picture that reaches the last text row scrolls the screen.
    area = width, min(height, (rows - 1) * cell[1])
    fits = area[0] >= 640 and area[1] >= 354
    return terminal._replace(sixel=draws and fits, cell=cell, area=area, overlays=overlays)
