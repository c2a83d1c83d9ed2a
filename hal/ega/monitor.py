"""The colour that a monitor shows for the six bits of a palette register."""

from functools import cache

Rgb = tuple[int, int, int]


@cache
def enhanced_colour(value: int) -> Rgb:
    """A palette register as the monitor reads it in 350 lines: bits 5-0 are r g b R G B."""
    red, green, blue = (0xAA * (value >> n & 1) + 0x55 * (value >> n + 3 & 1) for n in (2, 1, 0))
    return red, green, blue


@cache
def rgbi_colour(value: int) -> Rgb:
    """In 200 lines the monitor is a CGA's: bit 4 is intensity, and dark yellow turns brown."""
    if value & 0x17 == 0x06:
        return enhanced_colour(0x14)
    return enhanced_colour(value & 0x07 | (0x38 if value & 0x10 else 0))


def monochrome_colour(value: int) -> Rgb:
    """A monochrome monitor has two wires: bit 3 is video, and bit 4 is intensity."""
    grey = (0xFF if value & 0x10 else 0xAA) if value & 0x08 else 0
    return grey, grey, grey
