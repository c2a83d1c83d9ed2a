"""What /LCD does besides its palette. Four greys are too few, so shapes take the place of hues."""

from functools import cache

from games.kit.local import palette
from games.kit.local.canvas import HEIGHT, WIDTH, Pixels
from games.kit.local.palette import Paint
from games.kit.local.pictures import sprite

_COURT_PICTURE = slice(13, 59)  # its columns

# One for each background, in the same order. A is the baize's dark grey, and 0 is black.
WEAVES = {
    "Grey": "A",
    "Black": "0",
    "Charcoal": "A0 0A",
    "Pinstripe": "A0000000",
    "Ribbed": "A 0",
    "Corduroy": "AA00",
    "Speckled": "A000 0000",
    "Basket": "AAAA0000 0000AAAA",
    "Tiled": "00000000 " + "0AAAAAAA " * 6,
    "Twill": "AA000000 0AA00000 00AA0000 000AA000 0000AA00 00000AA0 A00000AA",
}


@cache
def weave(background: int) -> Pixels:
    """A whole screen of it."""
    import numpy as np

    patch = sprite(list(WEAVES.values())[background])
    return np.tile(patch, (HEIGHT // patch.shape[0], WIDTH // patch.shape[1]))


def hollowed(face: Pixels, is_court: bool) -> Pixels:
    """The card with its red marks in outline, which tells them from the solid black ones."""
    import numpy as np

    red = face == Paint.RED
    if is_court:
        red[:, _COURT_PICTURE] = False
    around = np.pad(red, 1)
    inside = red & around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    inside[:15, :13] = inside[-15:, -13:] = False  # The rank reads better solid.
    card = face.copy()
    card[red], card[inside] = Paint.BLACK, Paint.WHITE
    return card


def negative(picture: Pixels) -> Pixels:
    """Each colour as the one whose grey is its opposite."""
    import numpy as np

    greys = Paint.BLACK, Paint.DARK_GREY, Paint.LIGHT_GREY, Paint.WHITE
    values = palette.registers(0, lcd=True)
    opposite = {values[grey]: other for grey, other in zip(greys, greys[::-1], strict=True)}
    table = np.arange(256, dtype=np.uint8)
    table[:16] = [opposite[value] for value in values]
    return table.take(picture)
