"""Keys from INT 16h and clicks from INT 33h, as one queue in the order that they happened."""

from collections import deque
from enum import Enum, auto
from typing import NamedTuple

from hal import Machine, Registers

Cell = tuple[int, int]  # column, row

INSTANT = 1e-6

_LEFT, _RIGHT, _MIDDLE = 1, 2, 4
_EVERY_EVENT = 0x7F
_LONGEST_QUEUE = 256
_BY_CHARACTER = {0x08: "backspace", 0x09: "tab", 0x0D: "enter", 0x1B: "escape", 0x20: "space"}
_BY_SCAN_CODE = {
    0x0F: "shift+tab",
    0x47: "home",
    0x48: "up",
    0x49: "pageup",
    0x4B: "left",
    0x4D: "right",
    0x4F: "end",
    0x50: "down",
    0x51: "pagedown",
    0x53: "delete",
    **{0x3A + number: f"f{number}" for number in range(1, 11)},
}


class Gesture(Enum):
    HOLD = auto()  # the left button is down, and has just been pressed or has moved to another cell
    CLICK = auto()  # it came up
    RIGHT_CLICK = auto()
    BOTH = auto()  # left and right together, or the middle button


class MouseInput(NamedTuple):
    gesture: Gesture
    cell: Cell
    origin: Cell  # where the button went down


class Keystroke(str):
    """A key, as its lower-case character or as a name such as "up" or "ctrl+z"."""

    character = ""  # what it types, in its own letter case; empty if it types nothing

    @classmethod
    def of(cls, scan_code: int, code: int) -> "Keystroke":
        if not code:
            return cls(_BY_SCAN_CODE.get(scan_code, "other"))
        if code < 0x20:
            return cls(_BY_CHARACTER.get(code) or f"ctrl+{chr(code + 0x40).lower()}")
        character = bytes([code]).decode("cp437")
        key = cls(_BY_CHARACTER.get(code) or character.lower())
        key.character = character if character.isprintable() else ""
        return key


Input = Keystroke | MouseInput


class InputQueue:
    """A click counts when its button comes up, because it may yet become a press of both."""

    def __init__(self, pc: Machine, units_a_row: int) -> None:
        """`units_a_row` is a row's height to the mouse driver: 8 in text, else a cell's pixels."""
        self._pc, self._units_a_row = pc, units_a_row
        self._queue: deque[Input] = deque()
        # Time-outs go by this clock. It leaves out the time spent drawing, so replays agree.
        self.waited = 0.0
        self._buttons = 0
        self._origin = self._held_at = 0, 0
        self._spent = False  # if so, the buttons are ignored until all of them are up
        self.has_mouse = pc.interrupt(0x33, ax=0x00).ax == 0xFFFF
        if self.has_mouse:
            segment, offset = pc.far_pointer(self._on_mouse)
            pc.interrupt(0x33, ax=0x0C, cx=_EVERY_EVENT, es=segment, dx=offset)

    def show_pointer(self, shown: bool) -> None:
        self._pc.interrupt(0x33, ax=0x01 if shown else 0x02)

    def wait(self, seconds: float) -> bool:
        """Wait that long, or until there is input; say whether there is. It stays queued."""
        until, left = self.waited + seconds, 0.0
        while True:  # the first wait is of no length, as keys may be in the buffer already
            self.waited += self._pc.wait(left, or_input=True)
            if not self._queue:
                self._take_key()
            if self._queue or (left := until - self.waited) < INSTANT:
                return bool(self._queue)

    @property
    def is_waiting(self) -> bool:
        return bool(self._queue)

    def take(self) -> Input:
        return self._queue.popleft()

    def peek(self) -> Input | None:
        return self._queue[0] if self._queue else None

    def ignore_press(self) -> None:
        """If a button is down now, its coming up will be no click."""
        self._spent = True

    def _take_key(self) -> bool:
        if self._pc.interrupt(0x16, ah=0x01).zero:
            return False
        key = self._pc.interrupt(0x16, ah=0x00)
        self._queue.append(Keystroke.of(key.ah, key.al))
        return True

    def _on_mouse(self, regs: Registers) -> None:
        cell = regs.cx // 8, regs.dx // self._units_a_row
        before, self._buttons = self._buttons, regs.bx
        gesture = None
        if not before:
            self._origin, self._spent = cell, False
        if self._spent:
            return
        if regs.bx & _MIDDLE or regs.bx == _LEFT | _RIGHT:
            gesture, self._spent = Gesture.BOTH, True
        elif regs.bx == _LEFT and (not before or cell != self._held_at):
            gesture, self._held_at = Gesture.HOLD, cell
        elif before and not regs.bx:
            gesture = Gesture.CLICK if before == _LEFT else Gesture.RIGHT_CLICK
        if gesture and len(self._queue) < _LONGEST_QUEUE:
            while self._take_key():  # Keys that are already in the BIOS buffer came first.
                pass
            self._queue.append(MouseInput(gesture, cell, self._origin))
