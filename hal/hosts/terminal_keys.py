"""The keyboard of `retro term`: what each press types, and which presses are its own keys."""

from hal import scancodes
from hal.events import Key, KeyDown, KeyUp

_MODIFIERS = {
    KeyDown.of(side + name).scan: flag
    for name, flag in (("shift", scancodes.SHIFT), ("ctrl", scancodes.CTRL), ("alt", scancodes.ALT))
    for side in ("", "right ")
}
_CTRL_ALT = scancodes.CTRL | scancodes.ALT
HANG_UP, CLOSE = Key.of("alt+h").code, Key.of("alt+x").code


class TerminalKeys:
    def __init__(self) -> None:
        self.held: set[int] = set()  # make codes

    def keystroke(self, event: Key | KeyDown | KeyUp) -> Key:
        """Note the event, and return it as a whole keystroke, whose code is 0 if it types none."""
        if isinstance(event, Key):
            return event
        if isinstance(event, KeyUp):
            self.held.discard(event.scan)
            return Key(0, self._shift)
        self.held.add(event.scan)
        code = scancodes.translate(event.scan, self._shift) if event.code is None else event.code
        if code >> 8 and code & 0xFF == scancodes.ENHANCED_ONLY:
            code &= 0xFF00
        return Key(code, self._shift)

    @property
    def _shift(self) -> int:
        return sum({_MODIFIERS.get(scan, 0) for scan in self.held})


def own_key(key: Key, is_showing_program: bool) -> int | None:
    """HANG_UP or CLOSE, if the key is one of them.

    A program must be able to have Alt+H and Alt+X, so there they need Ctrl as well. To the BIOS
    that makes the same keystroke, so the program loses none.
    """
    is_meant = not is_showing_program or key.shift & _CTRL_ALT == _CTRL_ALT
    return key.code if is_meant and key.code in (HANG_UP, CLOSE) else None
