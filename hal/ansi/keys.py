"""The bytes that a terminal sends for its keys and mouse, decoded and encoded."""

from contextlib import suppress
from typing import NamedTuple

from hal import scancodes
from hal.ansi.parser import Csi, read_csi, unfinished
from hal.events import Key
from hal.lines.charset import input_decoder

# K, V, U and @ are the ANSI-BBS forms.
_BY_LETTER = {
    **dict(zip("ABCDHF", ("up", "down", "right", "left", "home", "end"), strict=True)),
    "K": "end",
    "V": "pageup",
    "U": "pagedown",
    "@": "insert",
    "Z": "shift+tab",
}
_AFTER_SS3 = {**_BY_LETTER, "P": "f1", "Q": "f2", "R": "f3", "S": "f4", "M": "enter"}
_FUNCTION_NUMBERS = (11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24)
_BY_NUMBER = {
    1: "home",
    2: "insert",
    3: "delete",
    4: "end",
    5: "pageup",
    6: "pagedown",
    7: "home",
    8: "end",
    **{number: f"f{key}" for key, number in enumerate(_FUNCTION_NUMBERS, 1)},
}
_SENT_FOR = {
    **{Key.of(name).code: b"\x1b[%d~" % number for number, name in _BY_NUMBER.items()},
    **{Key.of(name).code: b"\x1b[" + letter.encode() for letter, name in _BY_LETTER.items()},
}
# xterm adds a parameter to a key's sequence: 1, plus 1 for Shift, 2 for Alt and 4 for Ctrl.
_XTERM_MODIFIERS = (1, "shift+"), (2, "alt+"), (4, "ctrl+")
_MODIFIED_FUNCTION_KEYS = {"P": "f1", "Q": "f2", "S": "f4"}  # F3's looks like a cursor position
_XTERM_BUTTONS = (1, 4, 2)  # left, middle, right
_MOTION, _WHEEL = 32, 64


class MouseReport(NamedTuple):
    """In the terminal's own units, cells or pixels, counted from 0."""

    x: int
    y: int
    buttons: int


Input = Key | MouseReport | Csi  # a Csi is the terminal's answer to a question


def encode_key(code: int) -> bytes:
    """What an ANSI-BBS terminal sends for a key, if anything."""
    return _SENT_FOR.get(code) or typed_by(code)


def typed_by(code: int) -> bytes:
    """The key's character, if it has one."""
    scan, character = divmod(code, 256)
    return bytes([character]) if character and not (scan and character == scancodes.GREY) else b""


def encode_click(column: int, row: int, before: int, after: int) -> bytes:
    """xterm's SGR reports for a change of the buttons."""
    return b"".join(
        b"\x1b[<%d;%d;%d%s" % (number, column + 1, row + 1, b"M" if after & button else b"m")
        for number, button in enumerate(_XTERM_BUTTONS)
        if (before ^ after) & button
    )


def escape_timeout(byte_time: float) -> float:
    """How long to wait after ESC before taking it for the Esc key."""
    return max(0.1, 4 * byte_time)


class InputDecoder:
    """Turns a terminal's bytes into keys, mouse reports and answers.

    With `modifiers`, ESC straight before a character means Alt, and Ctrl+Left is not Left.
    Without, they are Esc and then the character, and Left, which is what a door expects.
    """

    def __init__(self, charset: str, modifiers: bool = False) -> None:
        self._text, self._modifiers = input_decoder(charset), modifiers
        self._held = b""
        self._after_return = False
        self._buttons = 0

    @property
    def holding(self) -> bool:
        return bool(self._held)

    def flush(self) -> list[Input]:
        """Call this after a silence. A lone ESC was the key, and half a sequence is dropped."""
        held, self._held = self._held, b""
        self._after_return &= not held
        if self._modifiers and held == b"\x1bO":
            return [Key.of("alt+O")]
        return [Key.of("escape")] if held == b"\x1b" else []

    def feed(self, data: bytes) -> list[Input]:
        data, self._held, at = self._held + data, b"", 0
        found: list[Input] = []
        while at < len(data):
            if data[at] != 0x1B:
                end = data.find(b"\x1b", at) % (len(data) + 1)
                self._type(data[at:end], found)
            elif not (end := self._sequence(data, at, found)):
                self._held = unfinished(data, at)
                break
            else:
                self._after_return = False
            at = end
        return found

    def _type(self, data: bytes, found: list[Input]) -> None:
        for character in self._text.decode(data):
            rest_of_return = character == "\0" or (character == "\n" and self._after_return)
            self._after_return = character == "\r"
            if not rest_of_return:
                with suppress(ValueError):  # not in CP437
                    found.append(Key.of({"\n": "\r", "\x7f": "\b"}.get(character, character)))

    def _sequence(self, data: bytes, at: int, found: list[Input]) -> int:
        """Read what begins with the ESC at `at`, and return its end; 0 if it is incomplete."""
        head = data[at + 1 : at + 3]
        if head in (b"", b"O", b"["):
            return 0
        if head == b"[M":  # the old mouse report: three bytes, each 32 too high
            if len(data) < at + 6:
                return 0
            code, x, y = (byte - 32 for byte in data[at + 3 : at + 6])
            self._mouse(code, x, y, code & 3 != 3, found)
            return at + 6
        if head == b"[[":  # F1 to F5 on the Linux console
            if len(data) < at + 4:
                return 0
            if data[at + 3] in b"ABCDE":
                found.append(Key.of(f"f{data[at + 3] - 0x40}"))
            return at + 4
        if head[:1] == b"O" and chr(head[1]) in _AFTER_SS3:
            found.append(Key.of(_AFTER_SS3[chr(head[1])]))
            return at + 3
        if self._modifiers and head[:1] != b"[" and 0x21 <= head[0] <= 0x7E:
            found.append(Key.of("alt+" + chr(head[0])))
            return at + 2
        if head[:1] != b"[":
            found.append(Key.of("escape"))
            return at + 1
        end, csi = read_csi(data, at) or (0, None)
        if csi:
            self._csi(csi, found)
        return end

    def _csi(self, csi: Csi, found: list[Input]) -> None:
        number = csi.number(default=0)
        name = _BY_NUMBER.get(number) if csi.final == "~" else _BY_LETTER.get(csi.final)
        if number == 1 and len(csi.parameters) == 2:
            name = name or _MODIFIED_FUNCTION_KEYS.get(csi.final)
        if csi.private == "<" and csi.final in ("M", "m"):
            self._mouse(number, csi.number(1), csi.number(2), csi.final == "M", found)
        elif name and not csi.private:
            held = csi.number(1) - 1 if self._modifiers else 0
            found.append(Key.of("".join(it for bit, it in _XTERM_MODIFIERS if held & bit) + name))
        else:
            found.append(csi)

    def _mouse(self, code: int, x: int, y: int, pressed: bool, found: list[Input]) -> None:
        if not 0 <= code < _WHEEL:
            return
        if not code & _MOTION:
            button = 7 if code & 3 == 3 else _XTERM_BUTTONS[code & 3]  # 3: some button came up
            down = pressed and button != 7
            self._buttons = self._buttons | button if down else self._buttons & ~button
        found.append(MouseReport(max(x - 1, 0), max(y - 1, 0), self._buttons))
