"""Reads keys from INT 16h and the mouse from INT 33h into one queue, in the order they happened."""

from collections import deque
from typing import Generic, TypeVar

from hal import Machine, Registers

_EVERY_MOUSE_EVENT = 0x7F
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

FromMouse = TypeVar("FromMouse")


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


class Reader(Generic[FromMouse]):
    """Make it after the mode is set, because the mouse driver takes its range from the mode."""

    def __init__(self, pc: Machine) -> None:
        self._pc = pc
        self._queue: deque[Keystroke | FromMouse] = deque()
        self._shows_pointer = False
        self.has_mouse = pc.interrupt(0x33, ax=0x00).ax == 0xFFFF
        if self.has_mouse:
            segment, offset = pc.far_pointer(self._on_mouse)
            pc.interrupt(0x33, ax=0x0C, cx=_EVERY_MOUSE_EVENT, es=segment, dx=offset)

    def show_pointer(self, shown: bool = True) -> None:
        if bool(shown) != self._shows_pointer:  # The driver counts how often it was hidden.
            self._shows_pointer = bool(shown)
            self._pc.interrupt(0x33, ax=0x01 if shown else 0x02)

    def _mouse_input(self, regs: Registers) -> FromMouse | None:
        """What to queue for a call from the mouse driver."""
        raise NotImplementedError

    def _on_mouse(self, regs: Registers) -> None:
        if (given := self._mouse_input(regs)) and len(self._queue) < _LONGEST_QUEUE:
            self._take_keys()  # those in the BIOS buffer came first
            self._queue.append(given)

    def _take_keys(self) -> None:
        while self._take_key():
            pass

    def _take_key(self) -> bool:
        if self._pc.interrupt(0x16, ah=0x01).zero:
            return False
        key = self._pc.interrupt(0x16, ah=0x00)
        self._queue.append(Keystroke.of(key.ah, key.al))
        return True
