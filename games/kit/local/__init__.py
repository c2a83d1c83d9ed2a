"""For a program that uses the PC's own screen, keyboard, mouse and speaker.

The names in `__all__` are public. Each is loaded when it is first used, so that a program in text
mode starts without numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from games.kit.ansi import Colour
    from games.kit.local.canvas import Canvas
    from games.kit.local.card_art import CardArt
    from games.kit.local.controls import Controls
    from games.kit.local.pictures import TRANSPARENT, PictureError, sprite
    from games.kit.local.textscreen import TextScreen
    from games.kit.local.tones import play, sound

_MODULES = {
    "Colour": "..ansi",
    "Canvas": ".canvas",
    "CardArt": ".card_art",
    "Controls": ".controls",
    "PictureError": ".pictures",
    "TRANSPARENT": ".pictures",
    "sprite": ".pictures",
    "TextScreen": ".textscreen",
    "play": ".tones",
    "sound": ".tones",
}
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


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
