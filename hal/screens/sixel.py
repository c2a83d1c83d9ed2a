"""The screen as DEC sixel graphics. Each update paints only what has changed."""

from typing import NamedTuple

import numpy as np

from hal.ansi.parser import Csi
from hal.ansi.writer import HIDE_CURSOR, MOUSE_OFF, MOUSE_ON, SHOW_CURSOR
from hal.ega.scanout import scan_out
from hal.events import Event, Mouse
from hal.machine import Machine
from hal.screens.screen import CLEAR, TerminalScreen
from hal.screens.sixel_image import Colours, Mask, assign_registers, changed_boxes, encode
from hal.screens.terminal import WHERE, Terminal

FRAME_SECONDS = 1 / 15
# xterm repaints an uncovered window from its last 16 images. On a fast line we send the whole
# picture often enough for one of those to be complete.
_UPDATES_BETWEEN_WHOLE_FRAMES = 12
_FAST_BYTE_TIME = 10 / 400_000
_LOST_ANSWER_SECONDS = 30.0
_UNKNOWN = 255
_BAND = 6  # a sixel's height
_LOWEST_WORTH_ENLARGING = 420  # above SyncTERM's 400 lines, which it shows at 4:3 by itself


class Place(NamedTuple):
    """Where the picture is, in the terminal's pixels. Its corner is that of a text cell."""

    left: int
    top: int
    width: int
    height: int


def largest_place(terminal: Terminal, size: tuple[int, int]) -> Place:
    """As a 4:3 monitor shows it, in the middle of the terminal. No pixel is ever left out."""
    (room_across, room_down), (across, down) = terminal.area, terminal.cell
    height = min(room_down, room_across * 3 // 4) // _BAND * _BAND
    if height < _LOWEST_WORTH_ENLARGING:
        return Place(0, 0, *size)
    width, height = max(height * 4 // 3, size[0]), max(height, size[1])
    left, top = max(room_across - width, 0) // 2, max(room_down - height, 0) // 2
    return Place(left // across * across, top // down * down, width, height)


def _shown_at(pixel: int, side: int, enlarged_side: int) -> int:
    """Which pixel of the frame is under the middle of one of the terminal's."""
    return (2 * pixel + 1) * side // (2 * enlarged_side)


class SixelScreen(TerminalScreen):
    def __init__(self, pc: Machine, terminal: Terminal, byte_time: float) -> None:
        super().__init__(pc, terminal, byte_time)
        self._pixel_mouse = b"\x1b[?1016h" * terminal.pixel_mouse
        self._shown: Colours | None = None
        self._registers: dict[int, int] = {}
        self._buttons = 0  # those that went down on the picture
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
        (width, height), place = self._pc.ega.size, self._place
        x, y = x * across + across // 2 - place.left, y * down + down // 2 - place.top
        return _shown_at(x, width, place.width), _shown_at(y, height, place.height)

    def receive(self, data: bytes) -> list[Event]:
        return [
            self._on_picture(it) if isinstance(it, Mouse) else it for it in super().receive(data)
        ]

    def _on_picture(self, mouse: Mouse) -> Mouse:
        """A button that goes down beside the picture does not count."""
        width, height = self._pc.ega.size
        x, y = min(max(mouse.x, 0), width - 1), min(max(mouse.y, 0), height - 1)
        self._buttons = mouse.buttons if (x, y) == mouse[:2] else mouse.buttons & self._buttons
        return Mouse(x, y, self._buttons)

    @property
    def _is_fast(self) -> bool:
        return self._byte_time < _FAST_BYTE_TIME

    @property
    def _place(self) -> Place:
        """A larger picture costs more bytes, so a slow line gets one pixel for each."""
        size = self._pc.ega.size
        return largest_place(self._terminal, size) if self._is_fast else Place(0, 0, *size)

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
        if self._updates >= _UPDATES_BETWEEN_WHOLE_FRAMES and self._is_fast:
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
        (height, width), place = colours.shape, self._place
        rows = [_shown_at(y, height, place.height) for y in range(place.height)]
        columns = [_shown_at(x, width, place.width) for x in range(place.width)]
        # The margins are transparent pixels, because in xterm the size of a cell is only a guess.
        margins = (place.top, 0), (place.left, 0)
        colours = np.pad(colours[rows][:, columns], margins)
        changed = np.pad(changed[rows][:, columns], margins)
        if self._terminal.overlays:
            return b"\x1b[H" + encode(colours, changed, self._registers)
        # In mlterm an image blanks every cell that it touches, so those cells are painted whole.
        (across, down), out = self._terminal.cell, b""
        for lines, dots in changed_boxes(changed, self._terminal.cell):
            box = colours[lines, dots]
            out += b"\x1b[%d;%dH" % (lines.start // down + 1, dots.start // across + 1)
            out += encode(box, np.ones(box.shape, bool), self._registers)
        return out

    @property
    def settled(self) -> bool:
        """Wait for the last answer too. If it came after our exit, the shell would read it."""
        return super().settled and not (self._answers and self._unanswered)

    def finish(self) -> bytes:
        below = -(-(self._place.top + self._place.height) // self._terminal.cell[1]) + 1
        modes = self._pixel_mouse.replace(b"h", b"l") + MOUSE_OFF + self._alt_off + SHOW_CURSOR
        return b"\x1b\\" + modes + b"\x1b[%d;1H\x1b[J" % below
