"""What reaches a program from outside: keys, the mouse, and the order to end."""

from typing import NamedTuple

from hal import scancodes


class Quit(BaseException):
    """The program must end: its window was closed, or it was told to stop.

    Like SystemExit it passes `except Exception`, or a retry loop would outlive its caller.
    """


class Hangup(Quit):
    """The carrier has gone."""


class Key(NamedTuple):
    """A press and a release of a key: `code` is what INT 16h function 10h returns for it."""

    code: int  # scan code in the high byte, character in the low; 0 if only `shift` changed
    shift: int = 0  # the BIOS shift flags

    @classmethod
    def of(cls, name: str) -> "Key":
        """The key for a CP437 character, or for a name such as `f10`, `up` or `ctrl+c`."""
        return cls(*scancodes.keystroke(name))


class KeyDown(NamedTuple):
    """A key goes down, and stays down until its `KeyUp`.

    The keyboard repeats a held key by itself, so a host must not pass on its own repeats.
    """

    scan: int  # the make code, in set 1; E0xxh for a key that sends E0h first
    code: int | None = None  # what INT 16h gives for it; 0 is nothing, and None the US layout's
    is_repeat: bool = False  # true of the events that the keyboard makes for a held key

    @classmethod
    def of(cls, name: str) -> "KeyDown":
        """The key with a name such as `a`, `up`, `shift`, `right ctrl` or `keypad 5`."""
        return cls(scancodes.make_code(name))


class KeyUp(NamedTuple):
    """A key is released."""

    scan: int  # its make code, as in `KeyDown`

    @classmethod
    def of(cls, name: str) -> "KeyUp":
        return cls(scancodes.make_code(name))


class Mouse(NamedTuple):
    """Where the mouse is, in pixels of the frame, and which buttons are down."""

    x: int
    y: int
    buttons: int = 0  # 1 left, 2 right, 4 middle


Event = Key | KeyDown | KeyUp | Mouse
