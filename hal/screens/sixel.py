"""The screen as DEC sixel graphics: each update is one transparent image of what changed."""

import re

import numpy as np
from numpy.typing import NDArray

from hal.ansi.parser import Csi
from hal.ega.scanout import scan_out
from hal.machine import Machine
from hal.screens.probe import Terminal
from hal.screens.screen import TerminalScreen
from hal.screens.text import CLEAR, HIDE_CURSOR, MOUSE_OFF, MOUSE_ON, SHOW_CURSOR

FRAME_SECONDS = 1 / 15
# xterm keeps 16 images to repaint an uncovered window with, so a fast line renews them in time.
_UPDATES_BETWEEN_WHOLE_FRAMES = 12
_FAST_BYTE_TIME = 10 / 400_000
_LOST_ANSWER_SECONDS = 30.0
_UNKNOWN = 255
_BIT_OF_ROW = (1 << np.arange(6, dtype=np.uint8))[:, None]
_REPEATS = re.compile(rb"(.)\1{3,}")

Colours = NDArray[np.uint8]  # each 0-63: two bits of red, of green and of blue


def _runs(sixels: NDArray[np.uint8]) -> bytes:
    text = (sixels + 0x3F).tobytes().rstrip(b"?")
    return _REPEATS.sub(lambda run: b"!%d%s" % (len(run[0]), run[1]), text)


def encode(colours: Colours, changed: NDArray[np.bool_]) -> bytes:
    """An image, from the top left, that paints the changed pixels and leaves the others."""
    used = np.bincount(colours[changed], minlength=64).nonzero()[0].tolist()
    register = {colour: number for number, colour in enumerate(used)}
    height = int(np.flatnonzero(changed.any(axis=1))[-1]) + 1
    width = int(np.flatnonzero(changed.any(axis=0))[-1]) + 1
    out = [b'\x1bP9;1q"1;1;%d;%d' % (width, height)]
    for colour, number in register.items():
        percent = (round((colour >> shift & 3) * 100 / 3) for shift in (4, 2, 0))
        out.append(b"#%d;2;%d;%d;%d" % (number, *percent))
    bands = []
    for top in range(0, height, 6):
        band, todo = colours[top : top + 6], changed[top : top + 6]
        counts = np.bincount(band[todo], minlength=64)
        passes: list[bytes] = []
        # The commonest colour floods all that is to be painted, and the others go on top.
        for colour in sorted(counts.nonzero()[0].tolist(), key=lambda it: -counts[it]):
            dots = todo & (band == colour) if passes else todo
            sixels = (dots * _BIT_OF_ROW[: len(band)]).sum(axis=0, dtype=np.uint8)
            passes.append(b"#%d%s" % (register[colour], _runs(sixels)))
        bands.append(b"$".join(passes))
    return b"".join([*out, b"-".join(bands), b"\x1b\\"])


class SixelScreen(TerminalScreen):
    def __init__(self, pc: Machine, terminal: Terminal, byte_time: float) -> None:
        super().__init__(pc, terminal, byte_time)
        self._pixel_mouse = b"\x1b[?1016h" * terminal.pixel_mouse
        self._shown: Colours | None = None
        self._updates = self._unanswered = 0
        self._answers = False
        self._sent_at = float("-inf")

    def _forget_screen(self) -> None:
        self._shown, self._unanswered = None, 0

    def _answered(self, answer: Csi) -> None:
        if answer.final == "R":
            self._answers, self._unanswered = True, 0

    def _to_pixels(self, x: int, y: int) -> tuple[int, int]:
        across, down = (1, 1) if self._terminal.pixel_mouse else self._terminal.cell
        width, height = self._pc.ega.size
        return min(x * across + across // 2, width - 1), min(y * down + down // 2, height - 1)

    def update(self) -> bytes:
        ega, since = self._pc.ega, self._pc.now - self._sent_at
        # Buffers that we cannot see may lie on the way, so the terminal says when it has caught up.
        is_behind = self._answers and self._unanswered and since < _LOST_ANSWER_SECONDS
        if self._sent_changes == ega.changes or is_behind or since < FRAME_SECONDS:
            return b""
        with self._pc.mouse.lifted():  # the terminal has a pointer of its own
            frame = scan_out(ega, cursor_lit=True, text_lit=True)
        self._sent_changes = ega.changes
        colours = (frame.palette // 0x55 @ np.array([16, 4, 1], np.uint8)).take(frame.indices)
        start = b""
        if self._shown is None or self._shown.shape != colours.shape:
            start = CLEAR + HIDE_CURSOR + MOUSE_ON + self._pixel_mouse
            self._shown = np.full_like(colours, _UNKNOWN)
        changed, self._shown = colours != self._shown, colours
        if not changed.any():
            return b""
        if self._updates >= _UPDATES_BETWEEN_WHOLE_FRAMES and self._byte_time < _FAST_BYTE_TIME:
            changed[:] = True
        self._updates = 0 if changed.all() else self._updates + 1
        self._sent_at, self._unanswered = self._pc.now, self._unanswered + 1
        return start + b"\x1b[H" + encode(colours, changed) + b"\x1b[6n"

    @property
    def settled(self) -> bool:
        """An answer that came after our exit would be typed at the shell."""
        return super().settled and not (self._answers and self._unanswered)

    def finish(self) -> bytes:
        below = -(-self._pc.ega.size[1] // self._terminal.cell[1]) + 1
        restore = self._pixel_mouse.replace(b"h", b"l") + MOUSE_OFF + SHOW_CURSOR
        return b"\x1b\\" + restore + b"\x1b[%d;1H" % below
