"""The ways to send a screen down a line, best first, and what each can carry."""

from importlib import import_module
from typing import NamedTuple

from hal.screens.screen import Screen
from hal.screens.terminal import Terminal


class ScreenKind(NamedTuple):
    name: str  # as `--screen` has it
    sender: str  # the class, loaded on demand because some need numpy
    needs: str = ""  # the field of `Terminal` that must be true
    slowest_baud: int = 0  # below this, `--screen auto` passes it over
    pixels: bool = False
    colour: bool = True  # it has colours and cursor movement
    mouse: bool = True  # a text screen also needs a terminal that reports clicks
    sound: bool = False
    asks_size: bool = False  # the terminal must be asked even if `--screen` names this kind
    has_charset: bool = True  # text goes out in the terminal's character set

    def fits(self, terminal: Terminal, baud: int | None) -> bool:
        is_fast_enough = baud is None or baud >= self.slowest_baud
        return is_fast_enough and (not self.needs or getattr(terminal, self.needs))

    def has_mouse(self, terminal: Terminal) -> bool:
        return self.mouse and (self.pixels or terminal.mouse)

    def load(self) -> type[Screen]:
        module, _, name = self.sender.rpartition(".")
        sender: type[Screen] = getattr(import_module(f"hal.screens.{module}"), name)
        return sender


TILES = ScreenKind(
    "tiles", "tiles.sender.TilesScreen", "tiles", 2400, pixels=True, sound=True, has_charset=False
)
SIXEL = ScreenKind("sixel", "sixel.SixelScreen", "sixel", 19200, pixels=True, asks_size=True)
ANSI = ScreenKind("ansi", "text.AnsiScreen", "answers")
ASCII = ScreenKind("ascii", "text.AsciiScreen", colour=False, mouse=False)
SCREENS = {kind.name: kind for kind in (TILES, SIXEL, ANSI, ASCII)}


def best_screen(terminal: Terminal, baud: int | None) -> ScreenKind:
    return next(kind for kind in SCREENS.values() if kind.fits(terminal, baud))
