"""For a program that uses the PC's own screen, keyboard, mouse and speaker.

The names in `__all__` are public. numpy is loaded only once something is drawn in graphics.
"""

from games.kit.ansi import Colour
from games.kit.local.canvas import Canvas
from games.kit.local.card_art import CardArt
from games.kit.local.controls import Controls
from games.kit.local.dialogs import Dialog, message, pick, show_help
from games.kit.local.options_page import Setting, edit_options
from games.kit.local.palette import Paint
from games.kit.local.pictures import TRANSPARENT, PictureError, sprite
from games.kit.local.stage import Stage
from games.kit.local.textscreen import TextScreen
from games.kit.local.tones import play, sound
from games.kit.local.widgets import (
    Baize,
    Box,
    Button,
    CardSpot,
    Drag,
    Drawing,
    Entry,
    Label,
    Plaque,
    Widget,
)

__all__ = [
    "TRANSPARENT",
    "Baize",
    "Box",
    "Button",
    "Canvas",
    "CardArt",
    "CardSpot",
    "Colour",
    "Controls",
    "Dialog",
    "Drag",
    "Drawing",
    "Entry",
    "Label",
    "Paint",
    "PictureError",
    "Plaque",
    "Setting",
    "Stage",
    "TextScreen",
    "Widget",
    "edit_options",
    "message",
    "pick",
    "play",
    "show_help",
    "sound",
    "sprite",
]
