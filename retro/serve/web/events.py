"""The page's messages as a PC's keys and mouse.

The scan code follows the key's position, as games expect. The character follows the layout.
"""

import json
import re
import unicodedata
from contextlib import suppress
from string import ascii_lowercase, digits

from hal import scancodes
from hal.events import Event, Key, KeyDown, KeyUp, Mouse
from hal.scancodes import ALT, CAPS_LOCK, CTRL, NUM_LOCK, SHIFT

FARTHEST = 1 << 24  # A mouse that the page holds may go far beyond the frame's edges.

# Our names for a browser's. It gives these both for a key's position and for its meaning.
_NAMED = {
    name.title().replace("up", "Up").replace("down", "Down"): name for name in scancodes.NAMED
}
_NAMED |= {f"Arrow{name.title()}": name for name in ("up", "down", "left", "right")}
_SIGNS = (
    "Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Backquote Comma Period Slash"
)
_KEYPAD = [*digits, "Divide", "Multiply", "Subtract", "Add", "Decimal", "Enter"]
_NAME_AT = {
    **_NAMED,
    **{f"Key{letter.upper()}": letter for letter in ascii_lowercase},
    **{f"Digit{digit}": digit for digit in digits},
    **dict(zip(_SIGNS.split(), "-=[]\\;'`,./", strict=True)),
    **{
        f"Numpad{theirs}": f"keypad {ours}"
        for theirs, ours in zip(_KEYPAD, [*digits, *"/*-+.", "enter"], strict=True)
    },
    "ShiftLeft": "shift",
    "ControlLeft": "ctrl",
    "AltLeft": "alt",
    "Pause": "pause",
    "ShiftRight": "right shift",
    "ControlRight": "right ctrl",
    "AltRight": "right alt",
    "ScrollLock": "scroll lock",
    "PrintScreen": "print screen",
}
_LOCKS = {NUM_LOCK: "num lock", CAPS_LOCK: "caps lock"}
_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—", "''\"\"--")  # A phone's keyboard gives the former.


class Input:
    """For one machine, which starts with no key down and no lock on."""

    def __init__(self) -> None:
        self._held: set[int] = set()
        self._locks = 0

    def feed(self, message: bytes) -> list[Event]:
        """Raises ValueError for anything that our page would not send."""
        try:
            parsed = json.loads(message.decode())
        except RecursionError:
            parsed = None
        match parsed:
            case ["mouse", int(x), int(y), int(buttons)] if max(abs(x), abs(y)) <= FARTHEST:
                return [Mouse(int(x), int(y), buttons & 7)]
            case ["down", str(position), str(meaning), int(flags)]:
                return self._press(position, meaning, flags)
            case ["up", str(position)]:
                return self._release(position)
            case ["text", str(text)]:
                return [*map(Key.of, _typeable(text))]
        raise ValueError("no such message")

    def _press(self, position: str, meaning: str, flags: int) -> list[Event]:
        """`flags` are as the BIOS keeps them. Ctrl and Alt are left out if the key types."""
        key = _key(meaning, flags)
        if not (name := _NAME_AT.get(position)):  # a PC has no key there
            return [key] if key.code else []
        if (scan := scancodes.make_code(name)) in self._held:
            return []
        self._held.add(scan)
        changed, self._locks = self._locks ^ flags, flags
        locks = [lock for bit, lock in _LOCKS.items() if changed & bit]
        toggles = [event for lock in locks for event in (KeyDown.of(lock), KeyUp.of(lock))]
        # The BIOS knows best what the keypad means, and it is the same in every layout.
        return [*toggles, KeyDown(scan, None if "keypad" in name else key.code)]

    def _release(self, position: str) -> list[Event]:
        scan = scancodes.MAKE_CODES.get(_NAME_AT.get(position, ""), 0)
        was_held = scan in self._held
        self._held.discard(scan)
        return [KeyUp(scan)] if was_held else []


def _key(meaning: str, flags: int) -> Key:
    """Its code is 0 for a key such as Shift, and for a character that CP437 lacks."""
    prefix = "alt+" * bool(flags & ALT) + "ctrl+" * bool(flags & CTRL)
    if meaning in _NAMED:
        return Key.of(prefix + "shift+" * bool(flags & SHIFT) + _NAMED[meaning])
    with suppress(ValueError):
        if len(meaning) == 1:
            return Key.of(prefix + meaning)
    return Key(0)


def _typeable(text: str) -> str:
    """Pasted text cannot press Esc or a Ctrl key. What CP437 lacks is left out."""
    text = unicodedata.normalize("NFC", text).translate(_PLAIN_PUNCTUATION)
    text = re.sub("[\0-\a\v\f\x0e-\x1f\x7f]", "", re.sub("\r?\n", "\r", text))
    return text.encode("cp437", "ignore").decode("cp437")
