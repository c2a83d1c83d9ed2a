"""The 101-key keyboard: events in, scan codes of set 1 out.

Left out: the other scan code sets, and the false Shift codes around the grey keys.
"""

import math
from collections import deque
from typing import NamedTuple

from hal import scancodes
from hal.events import Event, Key, KeyDown, KeyUp
from hal.scheduler import Scheduler

ACK, RESEND, ECHO, SELF_TEST_PASSED = 0xFA, 0xFE, 0xEE, 0xAA
BREAK = 0x80
DEFAULT_TYPEMATIC = 0x2B  # 10.9 a second, after half a second

_SET_LEDS, _SCAN_CODE_SET, _IDENTIFY, _SET_TYPEMATIC = 0xED, 0xF0, 0xF2, 0xF3
_ENABLE, _DISABLE, _SET_DEFAULT, _RESET = 0xF4, 0xF5, 0xF6, 0xFF
_IDENTITY, _SET_2 = (0xAB, 0x41), 0x41  # as the controller translates them
_MODIFIERS = {0x01: 0x36, scancodes.SHIFT: 0x2A, scancodes.CTRL: 0x1D, scancodes.ALT: 0x38}
_CTRL_KEYS = {0x1D, 0xE01D}
_PAUSE_BYTES, _CTRL_BREAK_BYTES = b"\xe1\x1d\x45\xe1\x9d\xc5", b"\xe0\x46\xe0\xc6"


class Scan(NamedTuple):
    """A byte from the keyboard, with what the host has said about its key."""

    byte: int
    code: int | None = None  # the word for the BIOS buffer, if it is known; 0 for none
    is_typed: bool = False  # it comes from a `Key`, which sets the shift flags itself
    is_repeat: bool = False


class Keyboard:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler, self._clock = scheduler, scheduler.clock
        self.scans: deque[Scan] = deque()
        self.replies: deque[Scan] = deque(maxlen=16)  # to commands; they overtake the scans
        self._held: set[int] = set()
        self._typed_shift = 0  # the modifiers that a `Key` without a code has left down
        self._to_release: list[int] = []
        self._release_at = self._repeat_at = math.inf
        self._repeating: KeyDown | None = None
        self._command: int | None = None  # one that waits for its argument
        self.set_defaults()

    def set_defaults(self) -> None:
        self.typematic, self._is_scanning = DEFAULT_TYPEMATIC, True

    def take(self, event: Event, hold_seconds: float) -> None:
        """A `Key` stays down for `hold_seconds`, or until the keyboard is used again."""
        if not isinstance(event, Key | KeyDown | KeyUp) or not self._is_scanning:
            return
        self._release_typed()
        if isinstance(event, Key):
            self._type(event)
            self._release_at = self._clock.now() + hold_seconds
        elif isinstance(event, KeyDown):
            self._press(event)
        elif event.scan in self._held:
            self._held.remove(event.scan)
            self._send(event.scan | BREAK)
            if self._repeating and self._repeating.scan == event.scan:
                self._repeating, self._repeat_at = None, math.inf

    def advance(self) -> None:
        if self._release_at == self._repeat_at == math.inf:
            return
        now = self._clock.now()
        if now >= self._release_at:
            self._release_typed()
        if self._repeating and now >= self._repeat_at:
            period = (8 + (self.typematic & 7)) * 2 ** (self.typematic >> 3 & 3) / 240
            self._repeat_at = max(self._repeat_at + period, now + period / 2)
            if not self._scheduler.events:  # it goes as an event, so that a journal has it
                self._scheduler.post(self._repeating)

    def longest_sleep(self) -> float:
        if self._release_at == self._repeat_at == math.inf:
            return math.inf
        return min(self._release_at, self._repeat_at) - self._clock.now() + 1e-9

    def command(self, byte: int) -> None:
        command, self._command = self._command, None
        reply = [ACK]
        if command and byte < _SET_LEDS:
            if command == _SET_TYPEMATIC:
                self.typematic = byte & 0x7F
            elif command == _SCAN_CODE_SET and byte == 0:
                reply.append(_SET_2)
        elif byte in (_SET_LEDS, _SCAN_CODE_SET, _SET_TYPEMATIC):
            self._command = byte
        elif byte == _IDENTIFY:
            reply += _IDENTITY
        elif byte == _ENABLE:
            self._is_scanning = True
        elif byte in (_DISABLE, _SET_DEFAULT, _RESET):
            self.set_defaults()
            self._is_scanning = byte != _DISABLE
            self._held.clear()
            self._repeating, self._repeat_at = None, math.inf
            reply += [SELF_TEST_PASSED] * (byte == _RESET)
        else:
            reply = [ECHO if byte == ECHO else RESEND]
        self.replies += map(Scan, reply)

    def _press(self, key: KeyDown) -> None:
        if key.scan == scancodes.PAUSE:
            self.scans += map(Scan, _CTRL_BREAK_BYTES if self._held & _CTRL_KEYS else _PAUSE_BYTES)
        elif key.scan in self._held:
            self._send(key.scan, key.code, is_repeat=True)
        elif not key.is_repeat:
            self._held.add(key.scan)
            self._send(key.scan, key.code)
            self._repeating = key._replace(is_repeat=True)
            self._repeat_at = self._clock.now() + (1 + (self.typematic >> 5)) / 4

    def _type(self, key: Key) -> None:
        for flag, scan in _MODIFIERS.items():
            if scan in self._held:
                continue
            is_wanted = bool(key.shift & flag)
            if is_wanted != bool(self._typed_shift & flag):
                self._send(scan if is_wanted else scan | BREAK, 0, is_typed=True)
                self._typed_shift ^= flag
                if is_wanted and key.code:
                    self._to_release.append(scan)
                    self._typed_shift ^= flag
        if key.code:
            scan = scancodes.key_that_gives(key.code)
            self._send(scan, key.code, is_typed=True)
            if scan not in self._held:
                self._to_release.append(scan)

    def _release_typed(self) -> None:
        self._release_at = math.inf
        while self._to_release:
            self._send(self._to_release.pop() | BREAK, 0, is_typed=True)

    def _send(
        self, scan: int, code: int | None = None, is_typed: bool = False, is_repeat: bool = False
    ) -> None:
        if scan >> 8:
            self.scans.append(Scan(scan >> 8))
        self.scans.append(Scan(scan & 0xFF, code, is_typed, is_repeat))
