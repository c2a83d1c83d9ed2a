"""Fits a picture to one of the three modes in which an EGA shows 16 colours."""

from typing import NamedTuple

import numpy as np

from hal.ega.monitor import enhanced_colour, rgbi_colour
from hal.screens.tiles.pictures import TILE_BYTES, TILE_HEIGHT, Picture


class FarMode(NamedTuple):
    number: int  # as INT 10h has it
    width: int
    height: int


MODES = FarMode(0x0D, 320, 200), FarMode(0x0E, 640, 200), FarMode(0x10, 640, 350)
# The value of a palette register for each colour, in 200 lines and in 350.
_RGBI = {bytes(rgbi_colour(value)): value for value in (*range(8), *range(0x10, 0x18))}
_ENHANCED = {bytes(enhanced_colour(value)): value for value in range(64)}


class Fitted(NamedTuple):
    mode: FarMode
    stretch: int  # 2 if each pixel is drawn twice, as those of 40-column text must be
    registers: list[int]
    tiles: list[bytes]


def fit(picture: Picture) -> Fitted:
    """A picture of another size stands at the top left. Text is shown lit, without blinking."""
    pixels = picture.layers[0]
    colours = [picture.palette[at : at + 3] for at in range(0, len(picture.palette), 3)]
    is_narrow = pixels.shape[1] <= 320
    if len(pixels) <= 200 and all(colour in _RGBI for colour in colours):
        mode, values, stretch = MODES[0 if is_narrow else 1], _RGBI, 1
    else:
        mode, values, stretch = MODES[2], _ENHANCED, 1 + is_narrow
    pixels = pixels.repeat(stretch, axis=1)[: mode.height, : mode.width]
    rows = -(-mode.height // TILE_HEIGHT)
    padded = np.zeros((rows * TILE_HEIGHT, mode.width), np.uint8)
    padded[: len(pixels), : pixels.shape[1]] = pixels
    planes = np.stack([np.packbits(padded & 1 << plane, axis=1) for plane in range(4)], axis=-1)
    data = planes.reshape(rows, TILE_HEIGHT, -1, 4).swapaxes(1, 2).tobytes()
    tiles = [data[at : at + TILE_BYTES] for at in range(0, len(data), TILE_BYTES)]
    return Fitted(mode, stretch, [values[colour] for colour in colours], tiles)
