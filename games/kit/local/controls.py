"""The keyboard and the mouse as a game wants them: what has happened, and which keys are down."""

from collections import deque
from typing import Any

from hal import KeyDown, Machine, Mouse, Registers

LONGEST_QUEUE = 256
# A terminal sends no releases, so each of its keys is released at once. This long a hold joins up
# its repeats, and lets a game that looks once a frame see a tap.
_TAP_SECONDS = 0.08
_KEYBOARD_INTERRUPT, _KEYBOARD_DATA, _RELEASED, _PREFIX = 0x09, 0x60, 0x80, 0xE0
_SHIFTS = 0x2A, 0x36
_EVERY_MOUSE_EVENT = 0x7F
_MODE_AND_COLUMNS, _LAST_TEXT_MODE = 0x449, 3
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


class Controls:
    """Make it after the mode is set, because that resets the mouse."""

    def __init__(self, pc: Machine) -> None:
        self._pc = pc
        self._queue: deque[Any] = deque()
        self._down: set[int] = set()
        self._pressed_at: dict[int, float] = {}
        self._last_byte = 0
        self._bios_handler = pc.hook(_KEYBOARD_INTERRUPT, self._on_key)
        self.has_mouse = pc.interrupt(0x33, ax=0x00).ax == 0xFFFF
        if self.has_mouse:
            segment, offset = pc.far_pointer(self._on_mouse)
            pc.interrupt(0x33, ax=0x0C, cx=_EVERY_MOUSE_EVENT, es=segment, dx=offset)

    def show_pointer(self, shown: bool = True) -> None:
        self._pc.interrupt(0x33, ax=0x01 if shown else 0x02)

    def held(self, *names: str) -> bool:
        """Whether any of these keys is down. The keypad's arrows count as the arrows."""
        scans = {KeyDown.of(name).scan & 0xFF for name in names}
        tapped = (scan for scan, at in self._pressed_at.items() if self._pc.now < at + _TAP_SECONDS)
        return bool(scans & self._down.union(tapped))

    def events(self) -> list[str | Mouse]:
        """What has happened since the last call, in order. It does not wait."""
        self._take_keys()
        events, self._queue = list(self._queue), deque()
        return events

    def _on_key(self, regs: Registers) -> None:
        byte = self._pc.inb(_KEYBOARD_DATA)
        scan, is_prefixed, self._last_byte = byte & ~_RELEASED, self._last_byte == _PREFIX, byte
        if is_prefixed and scan in _SHIFTS:
            pass  # the keyboard itself puts these round an arrow key
        elif byte & _RELEASED:
            self._down.discard(scan)
        else:
            self._down.add(scan)
            self._pressed_at[scan] = self._pc.now
        self._bios_handler(regs)

    def _on_mouse(self, regs: Registers) -> None:
        mode, columns = self._pc.read(_MODE_AND_COLUMNS, 2)
        x, y = regs.cx * columns // 80, regs.dx
        self._add(Mouse(*((x // 8, y // 8) if mode <= _LAST_TEXT_MODE else (x, y)), regs.bx))

    def _add(self, event: object) -> None:
        if len(self._queue) < LONGEST_QUEUE:
            self._take_keys()  # they came first
            self._queue.append(event)

    def _take_keys(self) -> None:
        while self._take_key():
            pass

    def _take_key(self) -> bool:
        if self._pc.interrupt(0x16, ah=0x01).zero:
            return False
        key = self._pc.interrupt(0x16, ah=0x00)
        if key.al:
            self._queue.append(_BY_CHARACTER.get(key.al) or bytes([key.al]).decode("cp437"))
        else:
            self._queue.append(_BY_SCAN_CODE.get(key.ah, "other"))
        return True
