"""Input for a game of cells and buttons: keys, and the mouse as gestures."""

from enum import Enum, auto
from typing import NamedTuple

from games.kit.cells import Cell
from games.kit.local.reader import Keystroke as Keystroke
from games.kit.local.reader import Reader
from hal import Machine, Registers

INSTANT = 1e-6

_LEFT, _RIGHT, _MIDDLE = 1, 2, 4


class Gesture(Enum):
    HOLD = auto()  # the left button is down, and has just been pressed or has moved to another cell
    CLICK = auto()  # it came up
    RIGHT_CLICK = auto()
    BOTH = auto()  # left and right together, or the middle button


class MouseInput(NamedTuple):
    gesture: Gesture
    cell: Cell
    origin: Cell  # where the button went down


Input = Keystroke | MouseInput


class InputQueue(Reader[MouseInput]):
    """A click counts when its button comes up, because it may yet become a press of both."""

    def __init__(self, pc: Machine, units_a_row: int) -> None:
        """`units_a_row` is a row's height to the mouse driver: 8 in text, else a cell's pixels."""
        super().__init__(pc)
        self._units_a_row = units_a_row
        # Time-outs go by this clock. It leaves out the time spent drawing, so replays agree.
        self.waited = 0.0
        self._buttons = 0
        self._origin = self._held_at = 0, 0
        self._spent = False  # if so, the buttons are ignored until all of them are up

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

    def _mouse_input(self, regs: Registers) -> MouseInput | None:
        cell = regs.cx // 8, regs.dx // self._units_a_row
        before, self._buttons = self._buttons, regs.bx
        gesture = None
        if not before:
            self._origin, self._spent = cell, False
        if self._spent:
            return None
        if regs.bx & _MIDDLE or regs.bx == _LEFT | _RIGHT:
            gesture, self._spent = Gesture.BOTH, True
        elif regs.bx == _LEFT and (not before or cell != self._held_at):
            gesture, self._held_at = Gesture.HOLD, cell
        elif before and not regs.bx:
            gesture = Gesture.CLICK if before == _LEFT else Gesture.RIGHT_CLICK
        return gesture and MouseInput(gesture, cell, self._origin)
