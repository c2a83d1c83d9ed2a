"""A contact sheet: the pictures on felt, enlarged, in the shape a 4:3 monitor gives them."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image

from games.kit.local.cardfile import Picture
from games.kit.local.palette import Paint, registers
from tools.cardart.canvas import filled, paste

_GAP = 6
_WIDTH = 13 * (72 + _GAP) + _GAP  # a suit to a row
_ZOOM_X, _ZOOM_Y = 3, 4  # the whole numbers nearest to a pixel's 1:1.37


def rgb(value: int) -> tuple[int, int, int]:
    """The colour of an EGA palette value, rgbRGB."""
    red, green, blue = (170 * (value >> bit & 1) + 85 * (value >> bit + 3 & 1) for bit in (2, 1, 0))
    return red, green, blue


def save_sheet(pictures: Iterable[Picture], path: Path, lcd: bool) -> None:
    colours = np.array([rgb(value) for value in registers(0, lcd)], np.uint8)
    enlarged = _arrange(pictures).repeat(_ZOOM_Y, axis=0).repeat(_ZOOM_X, axis=1)
    Image.fromarray(colours[enlarged]).save(path, "PNG")


def _arrange(pictures: Iterable[Picture]) -> Picture:
    places = []
    x = y = bottom = _GAP
    for picture in pictures:
        height, width = picture.shape
        if x + width > _WIDTH:
            x, y = _GAP, bottom
        places.append((picture, x, y))
        x += width + _GAP
        bottom = max(bottom, y + height + _GAP)
    sheet = filled(_WIDTH, bottom, Paint.BAIZE)
    for place in places:
        paste(sheet, *place)
    return sheet
