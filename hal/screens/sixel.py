"""The screen as DEC sixel graphics. Each update paints only what has changed."""

import numpy as np

from hal.ansi.parser import Csi
from hal.ega.scanout import scan_out
from hal.machine import Machine
from hal.screens.probe import WHERE, Terminal
from hal.screens.screen import CLEAR, TerminalScreen
from hal.screens.sixel_image import Colours, Mask, assign_registers, changed_boxes, encode
from hal.screens.text import HIDE_CURSOR, MOUSE_OFF, MOUSE_ON, SHOW_CURSOR

FRAME_SECONDS = 1 / 15
# xterm repaints an uncovered window from its last 16 images. On a fast line we send the whole
# picture often enough for one of those to be complete.
_UPDATES_BETWEEN_WHOLE_FRAMES = 12
_FAST_BYTE_TIME = 10 / 400_000
_LOST_ANSWER_SECONDS = 30.0
_UNKNOWN = 255


class SixelScreen(TerminalScreen):
    def __init__(self, pc: Machine, terminal: Terminal, byte_time: float) -> None:
        super().__init__(pc, terminal, byte_time)
        self._pixel_mouse = b"\x1b[?1016h" * terminal.pixel_mouse
        self._shown: Colours | None = None
        self._registers: dict[int, int] = {}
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
        # There may be large buffers on the way, so each update asks for the cursor's position,
        # and the next one waits for the answer.
        is_behind = self._answers and self._unanswered and since < _LOST_ANSWER_SECONDS
        if self._sent_changes == ega.changes or is_behind or since < FRAME_SECONDS:
            return b""
        with self._pc.mouse.lifted():  # the terminal has a pointer of its own
            frame = scan_out(ega, cursor_lit=True, text_lit=True)
        self._sent_changes = ega.changes
        colours = (frame.palette // 0x55 @ np.array([16, 4, 1], np.uint8)).take(frame.indices)
        start = b""
        if self._shown is None or self._shown.shape != colours.shape:
            start = self._start()
            self._shown = np.full_like(colours, _UNKNOWN)
        changed, self._shown = colours != self._shown, colours
        if not changed.any():
            return b""
        if self._updates >= _UPDATES_BETWEEN_WHOLE_FRAMES and self._byte_time < _FAST_BYTE_TIME:
            changed[:] = True
        self._updates = 0 if changed.all() else self._updates + 1
        self._sent_at, self._unanswered = self._pc.now, self._unanswered + 1
        return start + self._images(colours, changed) + WHERE

    def _start(self) -> bytes:
        # The caption is text, so that it can be read even when the picture is spoilt.
        caption = self.caption and b"\x1b[%d;1H%s" % (self._terminal.rows, self.caption)
        return CLEAR + HIDE_CURSOR + MOUSE_ON + self._pixel_mouse + self._alt_on + caption

    def _images(self, colours: Colours, changed: Mask) -> bytes:
        self._registers = assign_registers(self._registers, colours)
        if self._terminal.overlays:
            return b"\x1b[H" + encode(colours, changed, self._registers)
        # In mlterm an image blanks every cell that it touches, so those cells are painted whole.
        (across, down), out = self._terminal.cell, b""
        for rows, columns in changed_boxes(changed, self._terminal.cell):
            box = colours[rows, columns]
            out += b"\x1b[%d;%dH" % (rows.start // down + 1, columns.start // across + 1)
            out += encode(box, np.ones(box.shape, bool), self._registers)
        return out

    @property
    def settled(self) -> bool:
        """Wait for the last answer too. If it came after our exit, the shell would read it."""
        return super().settled and not (self._answers and self._unanswered)

    def finish(self) -> bytes:
        below = -(-self._pc.ega.size[1] // self._terminal.cell[1]) + 1
        modes = self._pixel_mouse.replace(b"h", b"l") + MOUSE_OFF + self._alt_off + SHOW_CURSOR
        return b"\x1b\\" + modes + b"\x1b[%d;1H\x1b[J" % below
