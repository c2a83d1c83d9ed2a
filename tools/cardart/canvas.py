"""Laying one picture on another."""

import numpy as np

from games.kit.local.cardfile import TRANSPARENT, Picture
from tools.cardart.grids import ArtError


def filled(width: int, height: int, colour: int) -> Picture:
    return np.full((height, width), colour, np.uint8)


def paste(canvas: Picture, part: Picture, x: int, y: int) -> None:
    """Copy the opaque pixels of `part`, cutting off what overhangs the right or the bottom."""
    area = canvas[y : y + part.shape[0], x : x + part.shape[1]]
    part = part[: area.shape[0], : area.shape[1]]
    np.copyto(area, part, where=part != TRANSPARENT)


def paste_centred(canvas: Picture, part: Picture) -> None:
    spare_y, spare_x = np.subtract(canvas.shape, part.shape)
    if spare_x < 0 or spare_y < 0:
        height, width = canvas.shape
        raise ArtError(f"a grid of {part.shape[1]}x{part.shape[0]} does not fit {width}x{height}")
    paste(canvas, part, spare_x // 2, spare_y // 2)


def tiled(tile: Picture, width: int, height: int) -> Picture:
    """Repeat `tile` outwards from the centre, so that opposite edges match."""
    rows = (np.arange(height) - (height - tile.shape[0]) // 2) % tile.shape[0]
    columns = (np.arange(width) - (width - tile.shape[1]) // 2) % tile.shape[1]
    pattern: Picture = tile[np.ix_(rows, columns)]
    return pattern


def turned(part: Picture) -> Picture:
    return part[::-1, ::-1]


def inked(shape: Picture, colour: int) -> Picture:
    return np.where(shape == TRANSPARENT, TRANSPARENT, colour).astype(np.uint8)
