"""The caller's bytes as keys. A click becomes the keys that the program has put under it."""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from games.kit.door.arguments import require_place
from games.kit.door.fossil import FossilCalls
from hal import Key, Machine
from hal.ansi.keys import InputDecoder, MouseReport, typed_by

ESCAPE = "\x1b"
NAMES = {ESCAPE: "escape", "\r": "enter", "\b": "backspace", "\t": "tab", " ": "space"}
INSTANT = 1e-6  # less than this is left of a wait only by rounding

_ESCAPE_SECONDS = 0.15  # long enough for four bytes at 300 baud
_MOST_BYTES_AT_ONCE = 64  # so that a flood of sequences cannot hold a wait open
# A keyboard begins to repeat a key within a second, and then repeats it many times a second.
_FIRST_REPEAT_SECONDS, _REPEAT_SECONDS = 1.1, 0.2
_LEFT, _RIGHT = 1, 2
_NAMED_KEYS = {
    Key.of(name): name
    for name in ("up", "down", "left", "right", "home", "end", "pageup", "pagedown", "delete")
}


class Hotspot(NamedTuple):
    """A part of the screen where a click types `keys`. `row` and `column` count from 1."""

    keys: str
    row: int
    column: int
    width: int
    height: int = 1

    @classmethod
    def at(cls, column: int, row: int, keys: str, width: int, height: int = 1) -> "Hotspot":
        """The top left is 0, 0, as in the rest of the kit."""
        require_place(row, column, first=0)
        return cls(keys, row + 1, column + 1, width, height)


class Keys:
    def __init__(self, pc: Machine, port: FossilCalls) -> None:
        self.typed: deque[str] = deque()
        self.buttons: Sequence[Hotspot] | None = None  # None until the program asks for clicks
        self._pc = pc
        self._port = port
        self._decoder = InputDecoder("cp437")
        self._pressed = ""  # what the mouse button that is down will type
        self._has_clicked_to_hurry = False
        self.waited = 0.0  # Keys are timed by this clock, which runs the same in a replay.
        self._last_key, self._last_key_at = "", 0.0
        self._since_same_key = math.inf  # seconds from the key before the last, if it was the same

    @property
    def is_in_sequence(self) -> bool:
        """Whether the rest of a key's bytes may still come."""
        return self._decoder.holding

    def wait(self, seconds: float) -> None:
        """Wait that long, or until a byte comes."""
        self.waited += self._pc.wait(seconds, or_input=True)

    def take(self) -> str:
        key = self.typed.popleft()
        is_same = key == self._last_key
        self._since_same_key = self.waited - self._last_key_at if is_same else math.inf
        self._last_key, self._last_key_at = key, self.waited
        return key

    def is_held(self) -> bool:
        """Whether the key last taken came from a keyboard's repeating. Terminals send no releases.

        A first repeat looks like a second press, until the next repeat follows it.
        """
        if self._since_same_key < _REPEAT_SECONDS:
            return True
        if self._since_same_key > _FIRST_REPEAT_SECONDS:
            return False
        for _ in range(_MOST_BYTES_AT_ONCE):
            left = self._last_key_at + _REPEAT_SECONDS - self.waited
            if self.typed or left < INSTANT:
                break
            self.listen(left)
        return bool(self.typed) and self.typed[0] == self._last_key

    def listen(self, seconds: float) -> None:
        """Take one byte, or wait up to `seconds` for one."""
        self._has_clicked_to_hurry = False
        if (decoded := self._decode()) is None:
            self.wait(seconds)
        for item in decoded or ():
            if isinstance(item, MouseReport):
                self._click(item)
            else:
                self._keep(item)

    def is_hurried(self) -> bool:
        """Whether a key or a click should cut a wait short.

        Such a click presses nothing, because the next buttons are not on the screen yet.
        """
        byte = self._port.peek()
        for _ in range(0 if self.buttons is None else _MOST_BYTES_AT_ONCE):
            is_sequence = self._decoder.holding or byte == ord(ESCAPE)
            if self.typed or self._has_clicked_to_hurry or not is_sequence:
                break
            for item in self._decode() or ():
                self._has_clicked_to_hurry |= isinstance(item, MouseReport) and item.buttons > 0
                self._keep(item)
            byte = self._port.peek()
        # Many callers follow a hot key with Enter, and mean nothing by it.
        is_key_waiting = byte not in (None, *b"\r\n\0")
        return bool(self.typed) or self._has_clicked_to_hurry or is_key_waiting

    def _decode(self) -> Sequence[object] | None:
        """What the next byte completes. None if there is no byte, and none is expected."""
        if (byte := self._port.receive()) is not None:
            return self._decoder.feed(bytes([byte]))
        if not self._decoder.holding:
            return None
        self.wait(_ESCAPE_SECONDS)
        return self._decoder.flush() if self._port.peek() is None else ()

    def _keep(self, item: object) -> None:
        """Function keys, the terminal's answers and telnet's FFh are dropped."""
        if isinstance(item, Key) and item in _NAMED_KEYS:
            self.typed.append(_NAMED_KEYS[item])
        elif isinstance(item, Key) and (typed := typed_by(item.code)) not in (b"", b"\xff"):
            self.typed.append(typed.decode("cp437"))

    def _click(self, report: MouseReport) -> None:
        """A click counts on release, so that no report is left for the BBS after Quit."""
        if self.buttons is None:
            return
        keys = self._keys_at(report.y + 1, report.x + 1)
        if report.buttons:
            self._pressed = {_LEFT: keys, _RIGHT: ESCAPE}.get(report.buttons, "")
            return
        if self._pressed in (keys, ESCAPE):
            self.typed.extend(self._pressed)
            self._last_key = ""  # A click is never a repeat.
        self._pressed = ""

    def _keys_at(self, row: int, column: int) -> str:
        for button in self.buttons or ():
            if 0 <= row - button.row < button.height and 0 <= column - button.column < button.width:
                return button.keys
        return ""
