"""The terminals that a test can put at the far end of a program's line."""

import re
from contextlib import suppress
from typing import Protocol

import numpy as np

from hal import Frame, Line, Machine, Mouse, Quit
from hal.ansi.keys import encode_click
from hal.clock import Clock
from hal.cp437 import CP437
from hal.drivers.console import Console
from hal.events import Event
from hal.hosts.local_terminal import LocalTerminal
from hal.hosts.terminal import TerminalHost
from hal.lines.charset import input_decoder
from hal.screens.terminal import CTERM_IDENTITY

_CP437_CODES = {character: code for code, character in enumerate(CP437)}
_CELL_WIDTH, _CELL_HEIGHT = 8, 16
# SyncTERM's answers: it has sixel and a mouse, the size of its cells, and clicks in pixels.
_ANSWERS = {
    b"\x1b[<c": b"\x1b[<0;4;7c",
    b"\x1b[=3n": b"\x1b[=3;%d;%dn" % (_CELL_HEIGHT, _CELL_WIDTH),
    b"\x1b[?1016$p": b"\x1b[?1016;2$y",
}
_PIECES = re.compile(rb"\x1bP[^\x1b]*\x1b\\?|\x1b\[[ -?]*(?:[@-~]|(?=[^ -~]))|\x1b[^P\[]|[^\x1b]+")
_SIXEL_STEP = re.compile(rb"#(\d+)(?:;2;(\d+);(\d+);(\d+))?|(?:!(\d+))?([?-~])|([$-])")
_BITS = [np.flatnonzero([sixel >> bit & 1 for bit in range(6)]) for sixel in range(64)]


class FarTerminal(Protocol):
    pc: Machine  # It has the terminal's text screen, keyboard and speaker.

    def run(self) -> None:
        """Take what has come, and send what has been typed."""

    def post(self, event: Event) -> None: ...

    def picture(self) -> Frame | None:
        """None while it shows text."""


class RetroTerm:
    def __init__(self, line: Line, clock: Clock) -> None:
        self.pc = Machine(line, mouse=False, clock=clock)
        self._terminal = TerminalHost(self.pc, "test://")  # On an address it sends no greeting.

    def run(self) -> None:
        with suppress(Quit):
            self.pc.wait(0)

    def post(self, event: Event) -> None:
        self.pc.post(event)

    def picture(self) -> Frame | None:
        return self._terminal.frame(pointer=False) if self._terminal.tiles.picture else None


class BbsTerminal:
    """It answers as SyncTERM does, and has its clicks, music and sixel."""

    def __init__(self, line: Line, clock: Clock, charset: str) -> None:
        self.pc = pc = Machine(mouse=False, clock=clock)
        identity = b"\x1b[=%d;%d;%d;%d;%d;1;332c" % CTERM_IDENTITY
        pc.console = Console(pc.video, pc.mouse, pc.tune, identity)
        self._line, self._screen = line, LocalTerminal(None)
        self._screen.show_on(pc)
        self._charset, self._decoder, self._held = charset, input_decoder("utf8"), b""
        self._dots = np.zeros((25 * _CELL_HEIGHT + 6, 80 * _CELL_WIDTH), np.uint8)
        self._registers = np.zeros((16, 3), np.uint8)
        self._size, self._buttons = (0, 0), 0

    def run(self) -> None:
        data, end = self._held + self._line.read(1 << 20), 0
        while (piece := _PIECES.match(data, end)) and not _is_half_an_image(piece, data):
            end = piece.end()
            self._obey(piece[0])
        self._held = data[end:]
        self.pc.wait(0)
        self._send_typed()

    def post(self, event: Event) -> None:
        if isinstance(event, Mouse) and any(self._size):
            before, self._buttons = self._buttons, event.buttons
            self._line.write(encode_click(event.x, event.y, before, event.buttons))
        else:
            self.pc.post(event)

    def picture(self) -> Frame | None:
        height, width = self._size
        return Frame(self._dots[:height, :width].copy(), self._registers.copy()) if height else None

    def _send_typed(self) -> None:
        typed = self._screen.read()
        self._line.write(typed.decode("cp437").encode() if self._charset == "utf8" else typed)

    def _obey(self, piece: bytes) -> None:
        if piece.startswith(b"\x1bP"):
            self._draw(piece)
        elif piece in _ANSWERS:
            self._send_typed()  # Answers keep their order.
            self._line.write(_ANSWERS[piece])
        elif self._charset == "utf8":
            text = self._decoder.decode(piece)
            self._screen.write(bytes(_CP437_CODES.get(it, ord(it) & 0xFF) for it in text))
        else:
            self._screen.write(piece)
        if piece == b"\x1b[2J":
            self._dots[:], self._size = 0, (0, 0)

    def _draw(self, image: bytes) -> None:
        if not (head := re.match(rb'\x1bP[0-9;]*q"1;1;(\d+);(\d+)', image)):
            return
        row, column = self.pc.video.cursor(0)
        x = left = column * _CELL_WIDTH
        y, ink = row * _CELL_HEIGHT, 0
        self._size = max(self._size[0], y + int(head[2])), max(self._size[1], x + int(head[1]))
        for number, *percents, count, sixel, move in _SIXEL_STEP.findall(image, head.end()):
            if percents[0]:  # An EGA has four levels of each colour.
                self._registers[int(number)] = [round(int(it) * 0.03) * 0x55 for it in percents]
            elif number:
                ink = int(number)
            elif move:
                x, y = left, y + 6 * (move == b"-")
            else:
                end = x + int(count or 1)
                self._dots[y + _BITS[sixel[0] - 0x3F], x:end] = ink
                x = end


def _is_half_an_image(piece: re.Match[bytes], data: bytes) -> bool:
    return piece[0].startswith(b"\x1bP") and piece.end() == len(data) and data[-1:] != b"\\"
