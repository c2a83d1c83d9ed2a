"""The ring of 15 keystrokes in the BIOS data area, and a queue for those that do not fit yet."""

from collections import deque
from collections.abc import Callable

from hal import scancodes
from hal.bios import bda
from hal.bus import Bus

_SEGMENT = 0x400
_START, _END = 0x1E, 0x3E
_LAST_SCAN_OF_84_KEYS = 0x84
_KEYPAD_SCANS = {0xE00D: 0x1C0D, 0xE00A: 0x1C0A, 0xE02F: 0x352F}  # Enter, Ctrl-Enter and /
_MOST_WAITING = 256
_NEARLY_ALL = _MOST_WAITING - 16  # some keys may still be on their way from the keyboard
_UNREAD_SECONDS = 1.0


class KeyBuffer:
    def __init__(self, bus: Bus, now: Callable[[], float]) -> None:
        self._bus, self._now = bus, now
        self._unread_since = 0.0
        self._waiting: deque[int] = deque()
        for pointer in (bda.KEY_HEAD, bda.KEY_TAIL, bda.KEY_BUFFER_START):
            bus.set_word(pointer, _START)
        bus.set_word(bda.KEY_BUFFER_END, _END)

    @property
    def is_full(self) -> bool:
        return self._after(self._bus.word(bda.KEY_TAIL)) == self._bus.word(bda.KEY_HEAD)

    @property
    def is_backed_up(self) -> bool:
        """Whether the queue is full too, but the program seems to be reading it."""
        is_read = self._now() < self._unread_since + _UNREAD_SECONDS
        return len(self._waiting) >= _NEARLY_ALL and is_read

    @property
    def _is_empty(self) -> bool:
        return self._bus.word(bda.KEY_HEAD) == self._bus.word(bda.KEY_TAIL)

    def store(self, code: int) -> bool:
        """Put a keystroke in the ring, and say whether there was room."""
        if self.is_full:
            return False
        if self._is_empty:
            self._unread_since = self._now()
        tail = self._bus.word(bda.KEY_TAIL)
        self._bus.set_word(_SEGMENT + tail, code)
        self._bus.set_word(bda.KEY_TAIL, self._after(tail))
        return True

    def store_or_queue(self, code: int) -> None:
        self.refill()
        if not self.store(code) and len(self._waiting) < _MOST_WAITING:
            self._waiting.append(code)

    def refill(self) -> None:
        if self._waiting and self._is_empty:  # the program has thrown its type-ahead away
            self._waiting.clear()
        while self._waiting and self.store(self._waiting[0]):
            self._waiting.popleft()

    def clear(self) -> None:
        self._bus.set_word(bda.KEY_HEAD, self._bus.word(bda.KEY_TAIL))
        self._waiting.clear()

    def peek(self, enhanced: bool) -> int | None:
        """The next key. The old functions discard those that an 84-key keyboard lacks."""
        self.refill()
        for _ in range(_END + _MOST_WAITING):  # a program may have left the pointers in any state
            if self._is_empty:
                break
            code = self._bus.word(_SEGMENT + self._bus.word(bda.KEY_HEAD))
            scan, character = divmod(code, 256)
            is_marked = scan and character == scancodes.ENHANCED_ONLY
            if enhanced:
                return scan << 8 if is_marked else code
            if code in _KEYPAD_SCANS:
                return _KEYPAD_SCANS[code]
            if scan <= _LAST_SCAN_OF_84_KEYS and not is_marked:
                return scan << 8 if scan and character == scancodes.GREY else code
            self.drop()
        return None

    def drop(self) -> None:
        self._unread_since = self._now()
        self._bus.set_word(bda.KEY_HEAD, self._after(self._bus.word(bda.KEY_HEAD)))
        self.refill()

    def _after(self, pointer: int) -> int:
        wraps = pointer + 2 >= self._bus.word(bda.KEY_BUFFER_END)
        return self._bus.word(bda.KEY_BUFFER_START) if wraps else pointer + 2
