"""Targets for what goes to a terminal, and what comes from one."""

from itertools import product

from hal import Key, Machine
from hal.ansi.keys import InputDecoder, MouseReport
from hal.ansi.parser import LONGEST_SEQUENCE, LONGEST_TUNE, AnsiParser, Escape
from hal.lines.brightness import Brightener
from hal.lines.charset import CHARSETS
from hal.screens.handshake import FIRST_ANSWER_SECONDS, LATE_ANSWER_SECONDS, handshake
from hal.sound.music import MusicReader
from tools.fuzz.harness import Target, Wire, held, joined, pieces

_OUTPUT = (
    b"\x1b[2J\x1b[1;33;44mA\xdb\r\n\x1b[5;70H\ttext\b\a\x1b[s\x1b[3A\x1b[u\x1b[6n\x1b[c",
    b"\x1b[2;9r\x1b[2L\x1b[3M\x1b[S\x1b[T\x1b[4@\x1b[P\x1b[9X\x1bM\x1bD\x1b7\x1b8\x1bc",
    b"\x1b[?7l\x1b[?25;33;1000h\x1b[38;5;9m\x1b[1K\x1b(B\x1bPq#0~\x1b\\\x1b]0;title\a",
    b"\x1b[MFT200O3L8C#D-.P4N40>MSG16\x0e\x1b[|CDE\x0e",
)
_INPUT = (
    b"a\r\n\r\0\x7f\xc3\xa9\x82\x1b\x1b[A\x1bOP\x1b[21~\x1b[[B\x1b[V\x1bx\x1b[1;5D\x1b[1;8P",
    b"\x1b[<0;12;5M\x1b[<32;13;5M\x1b[<0;13;5m\x1b[M !!\x1b[M#!!\x1b[24;80R\x1b[?1;2c",
)
_ANSWERS = (
    b"\x1b[1;1R|\x1b[?62;4c\x1b[1;2R\x1b[24;80R|\x1b[?2;0;800;480S\x1b[6;20;10t\x1b[?1016;2$y",
    b"\x1b[1;1R|\x1b[=67;84;101;114;109c\x1b[1;3R\x1b[25;80R|\x1b[<0;4;7c\x1b[=3;16;8n\x1b[1;1R",
    b"\x1b[1;1R|\x1b[1;1R\x1b[?62;4c\x1b[>1;2c\x1b[1;2R\x1b[38;99R|\x1bP>|foot(1)\x1b\\\x1b[6;16;7t",
)
_WORDS = (
    *b"\x1b \x1b[ \x1b[? \x1b[< \x1b[M \x1b[N \x1bO \x1bP \x0e ; 0 255 99999".split(),
    b"1;" * 32,
    b"\r\n",
)


def ansi(data: bytes) -> None:
    parser, tokens = AnsiParser(), []
    for piece in pieces(data):
        tokens += list(parser.feed(piece))
        assert held(parser) <= LONGEST_TUNE + LONGEST_SEQUENCE
    assert joined(tokens) == joined(AnsiParser().feed(data))
    assert not any(isinstance(token, bytes) and b"\x1b" in token for token in tokens)
    assert list(parser.feed(b"\x18\x18\x1b7"))[-1] == Escape("7"), "it is stuck"


def brightness(data: bytes) -> None:
    brightener = Brightener()
    assert b"".join(map(brightener.feed, pieces(data))) == Brightener().feed(data)
    assert held(brightener) <= LONGEST_SEQUENCE


def _shown(chunks: list[bytes]) -> tuple[bytes, tuple[int, int], bytes]:
    pc, replies = Machine(), bytearray()
    for chunk in chunks:
        replies += pc.console.feed(chunk)
    return pc.read(0xB8000, 0x8000), pc.video.cursor(0), bytes(replies)


def console(data: bytes) -> None:
    memory, (row, column), replies = whole = _shown([data])
    assert _shown(list(pieces(data))) == whole
    assert 0 <= row < 25 and 0 <= column < 80
    assert memory[4000:] == Machine().read(0xB8000 + 4000, 0x8000 - 4000), "it wrote off the page"
    assert len(replies) <= 3 * len(data)


def music(data: bytes) -> None:
    notes = list(MusicReader().notes(data.decode("latin-1")))
    assert len(notes) <= 2 * len(data)
    assert all((hertz == 0 or 60 < hertz < 8400) and 0 < seconds < 38 for hertz, seconds in notes)


def keys(data: bytes) -> None:
    for charset, modifiers in product(CHARSETS, (False, True)):
        decoder, found = InputDecoder(charset, modifiers), []
        for piece in pieces(data):
            found += decoder.feed(piece)
            assert held(decoder) <= 2 * LONGEST_SEQUENCE
        assert found == InputDecoder(charset, modifiers).feed(data)
        assert len(found) <= len(data)
        reports = [item for item in found if isinstance(item, MouseReport)]
        assert all(x >= 0 and y >= 0 and 0 <= buttons <= 7 for x, y, buttons in reports)
        decoder.flush()
        assert decoder.feed(b"x") == [Key.of("x")], "it is stuck"


class _Answering(Wire):
    def __init__(self, answers: list[bytes]) -> None:
        super().__init__()
        self._answers = answers

    def write(self, data: bytes) -> int:
        if b"\x1b[6n" in data and self._answers:
            self.coming += self._answers.pop(0)
        return len(data)


def terminal_probe(data: bytes) -> None:
    """In `data`, a | separates the answers to one round of questions from the next."""
    pc = Machine(_Answering(data.split(b"|")))
    terminal = handshake(pc, test_charset=True)
    assert pc.now <= FIRST_ANSWER_SECONDS + 2 * LATE_ANSWER_SECONDS + 0.01
    assert terminal.rows >= 10 and min(terminal.cell) >= 1 and terminal.charset in CHARSETS
    assert terminal.answers or not (terminal.sixel or terminal.tiles or terminal.mouse)


TARGETS = {
    "ansi": Target(ansi, lambda: [*_OUTPUT, b"\x1b[N" + b"C" * 4090], _WORDS, longest=5000),
    "brightness": Target(brightness, lambda: [*_OUTPUT], (*_WORDS, b"m", b"22"), longest=400),
    "console": Target(console, lambda: [*_OUTPUT], _WORDS, longest=400),
    "music": Target(music, lambda: [_OUTPUT[-1]], (b"ML", b"O6", b"T32", b"L1", b"....", b"N84")),
    "keys": Target(keys, lambda: [*_INPUT], _WORDS, longest=400),
    "probe": Target(terminal_probe, lambda: [*_ANSWERS], (*_WORDS, b"|", b"\x1b[0;0R")),
}
