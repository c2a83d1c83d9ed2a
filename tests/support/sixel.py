"""Finding Monte Carlo's picture on a sixel terminal, which may have enlarged and centred it."""

import numpy as np

from tests.games.montecarlo.player import without_clock


def place_of(pixels):
    """Left, top, width and height of the picture, if it has a margin on each side."""
    inked = (pixels[:, 3:-3] != pixels[3, -4]).any(axis=2)  # without the window's border
    columns = 3 + np.flatnonzero(inked[60:300].any(axis=0))
    if not columns.size:
        return 0, 0, 0, 0
    edges = np.flatnonzero(np.diff(inked.any(axis=1), prepend=False, append=False))
    top, bottom = max(edges.reshape(-1, 2), key=np.ptp)  # the caption is lower, and smaller
    return columns[0], top, columns[-1] + 1 - columns[0], bottom - top


def holds(pixels, picture):
    """Whether each pixel of the picture is there. Colours are in per cent, so may be 1 off."""
    (left, top, width, height), (lines, dots, _) = place_of(pixels), picture.shape
    rows = top + ((np.arange(lines) + 0.5) * height / lines).astype(int)
    columns = left + ((np.arange(dots) + 0.5) * width / dots).astype(int)
    return without_clock(abs(pixels[rows][:, columns].astype(int) - picture)).max() <= 1
