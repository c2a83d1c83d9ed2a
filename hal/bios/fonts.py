"""The CP437 fonts of the adapter's ROM."""

import os
from functools import cache

# The folder is found by its path, because `import fonts` could find a user's own fonts.py.
_FOLDER = os.path.join(os.path.dirname(__file__), os.pardir, os.pardir, "fonts")
_BITS = bytes.maketrans(b".#", b"01")


@cache
def load(height: int) -> bytes:
    """The 8-wide font of 8 or 14 lines: `height` bytes a glyph, bit 7 leftmost."""
    path = os.path.join(_FOLDER, f"cp437-8x{height}.txt")
    with open(path, "rb") as source:
        # Splitting into glyphs is quicker than reading lines, and every program starts with this.
        glyphs = source.read().split(b"\n[")[1:]
    dots = b"".join([glyph.partition(b"\n")[2] for glyph in glyphs]).translate(_BITS, b"\r\n")
    if len(dots) != 256 * height * 8:
        raise ValueError(f"{path} must hold 256 glyphs of {height} rows of 8 dots")
    return int(dots, 2).to_bytes(256 * height, "big")
