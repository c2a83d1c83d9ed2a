"""The cards' sixteen colours, and the EGA palette register values (rgbRGB) behind them."""

from enum import IntEnum
from typing import NamedTuple


class Paint(IntEnum):
    """Which colour is which once `CardArt` or a `Stage` has set the cards' palette."""

    BLACK = 0
    NAVY = 1
    GREEN = 2
    SKY = 3
    RED = 4
    MAROON = 5
    BROWN = 6
    LIGHT_GREY = 7
    DARK_GREY = 8
    BLUE = 9
    BAIZE = 10  # This and the next follow the Background Color option, so no card uses them.
    BAIZE_SHADE = 11
    SKIN = 12
    GOLD = 13
    YELLOW = 14
    WHITE = 15


class Background(NamedTuple):
    name: str
    baize: int
    shade: int


# Every baize is dark, because a SKY outline would vanish on the EGA's brighter green.
BACKGROUNDS = (
    Background("Green Baize", 0x10, 0x00),
    Background("Teal", 0x18, 0x08),
    Background("Riviera Blue", 0x11, 0x08),
    Background("Midnight", 0x08, 0x00),
    Background("Violet", 0x21, 0x08),
    Background("Plum", 0x28, 0x00),
    Background("Burgundy", 0x20, 0x00),
    Background("Crimson", 0x04, 0x20),
    Background("Olive", 0x30, 0x00),
    Background("Slate", 0x38, 0x00),
)

# These are the EGA's only true greys. Any other colour looks different from one LCD to another.
_BLACK, _DARK, _LIGHT, _WHITE = 0x00, 0x38, 0x07, 0x3F

_IN_COLOUR_AND_GREY = {
    Paint.BLACK: (0x00, _BLACK),
    Paint.NAVY: (0x01, _BLACK),
    Paint.GREEN: (0x02, _LIGHT),
    Paint.SKY: (0x2B, _LIGHT),
    Paint.RED: (0x24, _DARK),
    Paint.MAROON: (0x04, _BLACK),
    Paint.BROWN: (0x14, _DARK),
    Paint.LIGHT_GREY: (0x07, _LIGHT),
    Paint.DARK_GREY: (0x38, _DARK),
    Paint.BLUE: (0x19, _DARK),
    Paint.SKIN: (0x27, _WHITE),
    Paint.GOLD: (0x26, _LIGHT),
    Paint.YELLOW: (0x3E, _WHITE),
    Paint.WHITE: (0x3F, _WHITE),
}
_LCD_BACKGROUND = Background("LCD", _DARK, _BLACK)


def background_number(name: str) -> int:
    """The index of that name in BACKGROUNDS, or 0 if it is unknown."""
    return next((n for n, background in enumerate(BACKGROUNDS) if background.name == name), 0)


def registers(background: int, lcd: bool) -> list[int]:
    """The 16 palette registers for an index into BACKGROUNDS. Under /LCD the baize is grey."""
    table = _LCD_BACKGROUND if lcd else BACKGROUNDS[background]
    values = {name: grey if lcd else hue for name, (hue, grey) in _IN_COLOUR_AND_GREY.items()}
    values |= {Paint.BAIZE: table.baize, Paint.BAIZE_SHADE: table.shade}
    return [values[colour] for colour in Paint]
