"""The window's own words, in the machine's font."""

import numpy as np
from numpy.typing import NDArray

from hal.bios import fonts
from hal.cp437 import CP437

WIDTH, HEIGHT = 8, 14  # of a character


def dots(text: str) -> NDArray[np.uint8]:
    """One line, with 1 where a dot is lit."""
    glyphs = np.frombuffer(fonts.load(HEIGHT), np.uint8).reshape(256, HEIGHT)
    codes = [CP437.find(character if character in CP437 else "?") for character in text]
    return np.unpackbits(glyphs[codes].T, axis=1)
