"""What a picture tube does to colours: its phosphor, its scan lines and its glow."""

import numpy as np
from numpy.typing import NDArray

from hal.hosts.monitors import Look, ScanLines

Levels = NDArray[np.float32]  # red, green and blue from 0 to 255, along the last axis
Pixels = NDArray[np.uint32]

GAMMA = 2.2  # light is a level to this power
GLOW_REACH = 3  # pixels of the frame
FAINT = np.uint32(0x3F3F3F3F)  # four such pixels add up with no carry between their bytes
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
# A scan line's shape is the sum of these cosines, of one and two waves a line. A wave that is
# drawn with too few rows of the window makes moiré, so it fades out between these numbers.
_HARMONICS = 0.8, 0.2
_TOO_FEW_ROWS, _ENOUGH_ROWS = 2.1, 2.6


def tinted(look: Look, colours: NDArray[np.uint8]) -> Levels:
    """On a monochrome tube a colour shows by its luminance."""
    levels = colours.astype(np.float32)
    if look.phosphor:
        grey = ((levels / 255) ** GAMMA @ _LUMINANCE) ** (1 / look.contrast)
        levels = np.multiply.outer(grey, look.phosphor).astype(np.float32)
    return levels


def best_height(look: Look, lines: int, room: int) -> int:
    """Scan lines are clearest with whole rows to each, so a little of the room may go unused."""
    whole = room // lines * lines
    may_lose = 0.03 if room / lines >= _ENOUGH_ROWS else 0.1
    is_worth_it = look.scan_lines(lines).depth and whole >= max(2 * lines, room * (1 - may_lose))
    return whole if is_worth_it else room


def gap_shape(phases: NDArray[np.float64], rows_a_line: float) -> NDArray[np.float32]:
    """How far into a gap each row is: up to 1 between two lines, and 0 on average.

    A row's phase is the place of its lower edge in a line, from 0 to 1.
    """
    is_whole = rows_a_line.is_integer()  # then every line is drawn alike, and nothing can beat
    # With whole rows the gap is put on a line's last row. Otherwise it lies between the lines.
    middles = phases if is_whole else phases - 0.5 / rows_a_line
    shape = np.zeros(len(phases))
    for waves, share in enumerate(_HARMONICS, 1):
        rows = rows_a_line / waves
        fade = rows >= 2 if is_whole else np.interp(rows, (_TOO_FEW_ROWS, _ENOUGH_ROWS), (0, 1))
        shape += fade * share * np.sinc(1 / rows) * np.cos(2 * np.pi * waves * middles)
    return shape.astype(np.float32)


def scanned(levels: Levels, lines: ScanLines, gaps: NDArray[np.float32]) -> Levels:
    """Colours as they show in each of these rows, along a new first axis.

    The light that a gap loses goes to the middle of the line. A bright colour has little room
    for it, so its gaps are shallower, as when a strong beam grows wide.
    """
    if not gaps.any():
        return np.broadcast_to(levels, (len(gaps), *levels.shape))
    light = (levels / 255) ** GAMMA
    light -= (1 - lines.white) * light**2
    swing = np.minimum(lines.depth * light, (1 - light) / -gaps.min())
    rows: Levels = 255 * (light - np.multiply.outer(gaps, swing)) ** (1 / GAMMA)
    return rows


def glow(faint: Pixels) -> Pixels:
    """Blur pixels that have only the bits of FAINT. The result lacks GLOW_REACH at every edge."""
    height, width = faint.shape
    # As one long row it is quicker. What spills from one line to the next falls in the edges.
    row = np.concatenate([faint.ravel(), faint[0, : 2 * GLOW_REACH]])
    for step in width, 2 * width, 1, 2:
        total = row[:-step] + row[step:]
        row = total[:-step] + total[step:]  # weighted 1, 2, 1, for all four bytes at once
        row >>= 2
        row &= FAINT
    return row.reshape(height - 2 * GLOW_REACH, width)[:, : -2 * GLOW_REACH]


def add_glow(pixels: Pixels, faint: Pixels) -> None:
    """A faint light adds next to nothing to a bright one, so the greater of the two will do."""
    levels = pixels.view(np.uint8)
    np.maximum(levels, faint.view(np.uint8), out=levels)
