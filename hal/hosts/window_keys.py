"""pygame's key events as a PC's keys going down and up.

The scan code follows the key's position, as games expect. The character follows the layout, and
so comes from the text event that SDL sends just after the key's own.
"""

import sys
from contextlib import suppress

from hal import scancodes
from hal.events import Event, Key, KeyDown, KeyUp
from hal.hosts.sdl import pygame

# SDL numbers keys as USB does. Each run is its first number, and our names from there on.
_USB_RUNS = {
    4: [*"abcdefghijklmnopqrstuvwxyz1234567890", "enter", "escape", "backspace", "tab", "space"],
    45: [*"-=[]\\\\;'`,./", "caps lock", *(f"f{number}" for number in range(1, 13))],
    70: ["print screen", "scroll lock", "pause", "insert", "home", "pageup", "delete", "end"],
    78: ["pagedown", "right", "left", "down", "up", "num lock"],
    84: [f"keypad {legend}" for legend in (*"/*-+", "enter", *"1234567890.")],
    224: ["ctrl", "shift", "alt"],
    228: ["right ctrl", "right shift", "right alt"],
}
_NAME_AT = {at: name for first, run in _USB_RUNS.items() for at, name in enumerate(run, first)}
_NAMED = {
    getattr(pygame, "K_RETURN" if name == "enter" else f"K_{name.upper()}"): name
    for name in scancodes.NAMED
}
_LOCKS = {"num lock": pygame.KMOD_NUM, "caps lock": pygame.KMOD_CAPS}


class WindowKeyboard:
    def __init__(self) -> None:
        self._held: set[int] = set()
        self._locks_on: set[str] = set()
        self._pressed: KeyDown | None = None  # kept back in case its text follows
        self._repeating: tuple[int, str] | None = None  # the held key, and the text it repeats

    def feed(self, event: pygame.event.Event) -> list[Event]:
        if event.type == pygame.TEXTINPUT:
            return self._typed(event.text)
        events = self.flush()
        if not (name := _NAME_AT.get(event.scancode)):  # a PC has no key there
            code = _code(event.key, event.mod) if event.type == pygame.KEYDOWN else 0
            return [*events, Key(code)] if code else events
        scan = scancodes.make_code(name)
        if event.type == pygame.KEYUP:
            return events + self._release({scan})
        if name in _LOCKS:
            self._locks_on ^= {name}
        else:
            events += self._match_locks(event.mod)
        self._held.add(scan)
        # The BIOS knows best what the keypad means, and it is the same in every layout.
        self._pressed = KeyDown(scan, None if "keypad" in name else _code(event.key, event.mod))
        return events

    def flush(self) -> list[Event]:
        """No more events are waiting, so no text will follow the last key."""
        pressed, self._pressed = self._pressed, None
        return [pressed] if pressed else []

    def release_all(self) -> list[Event]:
        return self.flush() + self._release(self._held)

    def _release(self, scans: set[int]) -> list[Event]:
        released, self._held = sorted(scans & self._held), self._held - scans
        return [*map(KeyUp, released)]

    def _typed(self, text: str) -> list[Event]:
        keys: list[Key] = []
        for character in text:
            with suppress(ValueError):  # not in CP437
                keys.append(Key.of(character))
        if pressed := self._pressed:
            self._repeating = pressed.scan, text
            if pressed.code == 0 and keys:
                self._pressed = pressed._replace(code=keys[0].code)
            return [*self.flush(), *keys[1:]]
        # The emulated keyboard makes its own repeats.
        is_repeat = any(self._repeating == (scan, text) for scan in self._held)
        return [] if is_repeat else [*keys]

    def _match_locks(self, modifiers: int) -> list[Event]:
        """A lock may have changed while another window had the keys. A Mac has no Num Lock."""
        modifiers |= pygame.KMOD_NUM * (sys.platform == "darwin")
        wanted = {name for name, bit in _LOCKS.items() if modifiers & bit}
        wrong, self._locks_on = sorted(wanted ^ self._locks_on), wanted
        return [event for name in wrong for event in (KeyDown.of(name), KeyUp.of(name))]


def keystroke(event: pygame.event.Event) -> int:
    """INT 16h's word for a press, without waiting for its text event; 0 for a key such as Shift."""
    with suppress(ValueError):  # not in CP437
        return _code(event.key, event.mod) or (Key.of(event.unicode).code if event.unicode else 0)
    return 0


def _code(key: int, modifiers: int) -> int:
    """INT 16h's word for the key, or 0 if it has none or its text event will give it."""
    # The right Alt key is AltGr on many layouts, and then it types.
    prefix = "alt+" * bool(modifiers & pygame.KMOD_LALT)
    prefix += "ctrl+" * bool(modifiers & pygame.KMOD_CTRL and not modifiers & pygame.KMOD_RALT)
    if key in _NAMED:
        return Key.of(prefix + "shift+" * bool(modifiers & pygame.KMOD_SHIFT) + _NAMED[key]).code
    return Key.of(prefix + chr(key)).code if prefix and 0x20 < key < 0x7F else 0
