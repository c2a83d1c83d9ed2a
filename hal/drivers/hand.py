"""From where the host says that its mouse is, to the driver's position and motion counters."""

from math import floor

from hal.events import Mouse
from hal.registers import signed

_RECENTRINGS = 3  # a program that does this so often steers by the mouse's motion


class HostMouse:
    def __init__(self) -> None:
        self.last: Mouse | None = None
        self.reads_motion = False  # whether the program has shown that it steers by motion
        self.is_relative = False  # whether the pointer now moves by the host's steps
        self._mickeys = [0.0, 0.0]
        self._centre, self._recentrings, self._has_moved = (0, 0), 0, False

    def step(self, event: Mouse, pointer: tuple[int, int]) -> tuple[int, int]:
        """Pixels moved since the last event, or from the `pointer` if there was none.

        A host that gives endless motion may let its coordinates wrap at 16 bits.
        """
        x, y = self.last[:2] if self.last else pointer
        self.last = event
        step = signed(int(event.x - x) & 0xFFFF), signed(int(event.y - y) & 0xFFFF)
        self._has_moved |= any(step)
        return step

    def count(self, axis: int, mickeys: float) -> None:
        self._mickeys[axis] += mickeys

    def counters(self) -> list[int]:
        return [floor(mickeys) & 0xFFFF for mickeys in self._mickeys]

    def take_counters(self) -> list[int]:
        """The whole mickeys since the last call. Fractions are kept for the next."""
        counters, self._mickeys = self.counters(), [mickeys % 1 for mickeys in self._mickeys]
        self.reads_motion = True
        return counters

    def note_placed(self, x: int, y: int) -> None:
        """Some programs measure motion by putting the pointer back in one place after each move."""
        if (x, y) != self._centre:
            self._centre, self._recentrings = (x, y), 0
        elif self._has_moved:
            self._recentrings += 1
        self._has_moved = False
        if self._recentrings >= _RECENTRINGS:
            self.reads_motion = self.is_relative = True

    def follow_the_host(self) -> None:
        """The pointer is shown, so it belongs under the host's own again."""
        if self.is_relative:
            self.last = None
        self.reads_motion = self.is_relative = False
        self._recentrings = 0
