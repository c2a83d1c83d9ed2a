"""The adapter's ROM at C000:0000: the signature, tables and fonts that programs read there."""

import struct
from functools import cache

from hal.bios import fonts
from hal.bios.modes import PARAMETER_TABLE
from hal.registers import linear

SEGMENT = 0xC000
SAVE_POINTERS, REGISTER_INTERFACE_VERSION, PARAMETERS = 0x010C, 0x0130, 0x0717
FONTS = {14: 0x2230, 8: 0x3160}  # by height
UPPER_HALF_8X8 = FONTS[8] + 128 * 8
NINE_DOT_SUPPLEMENT = FONTS[14] + 256 * 14  # an empty list, so only the zero that ends it

_SIZE = 0x4000
_CGA_FONT = linear(0xF000, 0xFA6E)  # the PC's own ROM has the first 128 characters here


@cache
def roms() -> dict[int, bytes]:
    """By address."""
    image = bytearray(_SIZE)
    for offset, data in {
        0: bytes([0x55, 0xAA, _SIZE // 512, 0xCB]),  # the start-up code is a bare RETF
        0x1E: b"IBM compatible EGA",  # some programs find an EGA by the first word
        SAVE_POINTERS: struct.pack("<HH", PARAMETERS, SEGMENT),
        REGISTER_INTERFACE_VERSION: bytes([1, 0]),
        PARAMETERS: PARAMETER_TABLE,
        **{offset: fonts.load(height) for height, offset in FONTS.items()},
    }.items():
        image[offset : offset + len(data)] = data
    image[-1] = -sum(image) & 0xFF  # the bytes of an option ROM add up to zero
    return {linear(SEGMENT, 0): bytes(image), _CGA_FONT: fonts.load(8)[: 128 * 8]}
