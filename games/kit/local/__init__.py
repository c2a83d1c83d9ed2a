"""For a program that uses the PC's own screen, keyboard, mouse and speaker.

The names in `__all__` are public. numpy is loaded only once something is drawn in graphics.
"""

from games.kit.ansi import Colour
from games.kit.local.canvas import Canvas
from games.kit.local.card_art import CardArt
from games.kit.local.controls import Controls
from games.kit.local.pictures import TRANSPARENT, PictureError, sprite
from games.kit.local.textscreen import TextScreen
from games.kit.local.tones import play, sound

__all__ = [
    "TRANSPARENT",
    "Canvas",
    "CardArt",
    "Colour",
    "Controls",
    "PictureError",
    "TextScreen",
    "play",
    "sound",
    "sprite",
]
