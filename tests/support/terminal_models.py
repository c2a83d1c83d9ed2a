"""Small models of real terminals. Every answer and habit here was seen in the program named."""

import re
from typing import NamedTuple

import numpy as np
import pyte

from hal.cp437 import CP437

_TOKEN = re.compile(rb"\x1bP[^\x1b]*\x1b\\|\x1b\[[ -?]*[@-~]|\x1b\\|[^\x1b]+")
_SIXEL_STEP = re.compile(rb"#(\d+)(?:;2;(\d+);(\d+);(\d+))?|(?:!(\d+))?([?-~])|([$-])")
BLANK = -1


class Habits(NamedTuple):
    answers: dict  # from a question to its answer, both without ESC [
    charset: str = "utf8"
    draws_suits: bool = False  # the bytes 03h to 06h
    answerback: bytes = b""  # typed when 05h arrives
    cell: tuple = (10, 20)
    live_palette: bool = False  # redefining a sixel register recolours what it drew
    blanks_cells: bool = False  # a sixel image wipes each cell that it touches


XTERM = Habits(  # 379, with -ti vt340
    {
        b"c": b"?63;1;2;4;6;9;15;16;22;28c",
        b">c": b">19;379;0c",
        b">q": b"\x1bP>|XTerm(379)\x1b\\",
        b"?2;1;0S": b"?2;0;800;480S",
        b"?1016$p": b"?1016;2$y",
        b"?1036$p": b"?1036;2$y",
    }
)
FOOT = Habits(  # 1.13.1
    {
        b"c": b"?62;4;22c",
        b">c": b">1;011301;0c",
        b">q": b"\x1bP>|foot(1.13.1)\x1b\\",
        b"?2;1;0S": b"?2;0;994;608S",
        b"16t": b"6;16;7t",
        b"?1016$p": b"?1016;2$y",
    },
    cell=(7, 16),
)
MLTERM = Habits(  # 3.9.0
    {
        b"c": b"?63;1;2;3;4;6;7;15;18;22;29c",
        b">c": b">24;279;0c",
        b"?2;1;0S": b"?1;3;0S",
        b"16t": b"6;22;10t",
        b"?1016$p": b"?1016;0$y",
    },
    cell=(10, 22),
    blanks_cells=True,
)
SYNCTERM = Habits(  # 1.10a
    {
        b"c": b"=67;84;101;114;109;1;332c",
        b"<c": b"<0;1;2;3;4;5;6;7;8c",
        b"=3n": b"=3;16;8n",
        b"?1016$p": b"?1016;2$y",
    },
    "cp437",
    draws_suits=True,
    cell=(8, 16),
    live_palette=True,
)
PUTTY = Habits({b"c": b"?6c", b">c": b">0;136;0c"}, answerback=b"PuTTY")  # 0.78
# ENiGMA½ 0.5 turns a door's CP437 into UTF-8, but passes the bytes below 20h on as they are.
PUTTY_THROUGH_ENIGMA = PUTTY._replace(charset="cp437")
MINICOM = Habits({b"c": b"?1;2c"})  # 2.8
TMUX = Habits({b"c": b"?1;2c", b">c": b">84;0;0c"})  # 3.3a


class Model:
    """pyte keeps the text, and this class the pixels and the answers."""

    def __init__(self, habits):
        self.habits, self.screen = habits, pyte.Screen(80, 24)
        self.received, self.modes, self.registers = b"", set(), {}
        self._stream = (pyte.ByteStream if habits.charset == "utf8" else pyte.Stream)(self.screen)
        self._held, self._answer = b"", b""
        self._pixels = np.full((620, 1000), BLANK)  # a register if the palette is live, else RGB

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def has_pixels(self):
        return bool((self._pixels != BLANK).any())

    def shows(self, picture):
        """Whether it shows this and no more, at any size. Colours may be 1 off, as per cents."""
        rows, columns = (np.flatnonzero((self._pixels != BLANK).any(axis=it)) for it in (1, 0))
        if not rows.size or (self._pixels[rows][:, columns] == BLANK).any():
            return False
        rows, columns = (
            found[((np.arange(side) + 0.5) * len(found) / side).astype(int)]
            for found, side in zip((rows, columns), picture.shape, strict=False)
        )
        pixels = self._pixels[rows][:, columns]
        if self.habits.live_palette:
            pixels = np.array([self.registers.get(it, 0) for it in range(256)])[pixels]
        rgb = np.stack([pixels >> shift & 255 for shift in (16, 8, 0)], axis=-1)
        return abs(rgb - picture).max() <= 1

    def feed(self, data):
        """Returns what the terminal sends back."""
        self.received += data
        self._held, self._answer, at = self._held + data, b"", 0
        while token := _TOKEN.match(self._held, at):
            at = token.end()
            if token[0].startswith(b"\x1bP"):
                self._draw(token[0])
            elif token[0].startswith(b"\x1b["):
                self._obey(token[0][2:])
            elif token[0] != b"\x1b\\":
                self._print(token[0])
        self._held = self._held[at:]
        return self._answer

    def _print(self, data):
        self._answer += self.habits.answerback * data.count(5)
        if not self.habits.draws_suits:
            data = data.translate(None, b"\3\4\5\6")
        if self.habits.charset == "cp437":
            data = "".join(CP437[b] if b > 127 or 2 < b < 7 else chr(b) for b in data)
        self._stream.feed(data)

    def _obey(self, command):
        cursor = self.screen.cursor
        if command == b"6n":
            self._answer += b"\x1b[%d;%dR" % (cursor.y + 1, cursor.x + 1)
        elif answer := self.habits.answers.get(command):
            self._answer += answer if answer[0] == 0x1B else b"\x1b[" + answer
        elif mode := re.fullmatch(rb"\?(\d{4})([hl])", command):
            (self.modes.add if mode[2] == b"h" else self.modes.discard)(int(mode[1]))
        elif command[-1:] in b"HJKCmhl":
            self._print(b"\x1b[" + command)
            if command == b"2J":
                self._pixels[:] = BLANK

    def _draw(self, image):
        (across, down), cursor = self.habits.cell, self.screen.cursor
        head = re.match(rb'\x1bP9;1q"1;1;(\d+);(\d+)', image)
        canvas = self._pixels[cursor.y * down :, cursor.x * across :]
        if self.habits.blanks_cells:
            width, height = map(int, head.groups())
            canvas[: -(-height // down) * down, : -(-width // across) * across] = BLANK
        if not self.habits.live_palette:
            self.registers = {}
        x = y = ink = 0
        for step in _SIXEL_STEP.finditer(image[head.end() : -2]):
            number, *percents, count, sixel, move = step.groups()
            if number and percents[0]:
                levels = bytes(round(int(it) * 2.55) for it in percents)
                self.registers[int(number)] = int.from_bytes(levels)
            elif number:
                ink = int(number) if self.habits.live_palette else self.registers[int(number)]
            elif move:
                x, y = 0, y + 6 * (move == b"-")
            else:
                end = x + int(count or 1)
                for bit in range(6):
                    if sixel[0] - 0x3F >> bit & 1:
                        canvas[y + bit, x:end] = ink
                x = end
