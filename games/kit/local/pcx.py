"""PCX pictures of up to 16 colours, as EGA and CGA programs saved them. Pillow reads few of these.

The layout is that of ZSoft's Technical Reference Manual.
"""

from __future__ import annotations

import re
import struct
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

HEADER_SIZE = 128

_HEADER = struct.Struct("<4B4H4x48sxBH")
_ZSOFT = 10
_VERSIONS_WITHOUT_PALETTE = (0, 3)
_RUN = re.compile(rb"([\xc0-\xff])(.)|[^\xc0-\xff]+", re.DOTALL)
_STANDARD_COLOURS = bytes.fromhex(
    "000000 0000AA 00AA00 00AAAA AA0000 AA00AA AA5500 AAAAAA"
    "555555 5555FF 55FF55 55FFFF FF5555 FF55FF FFFF55 FFFFFF"
)
_NO_COLOUR_BURST, _CYAN_AND_MAGENTA, _BRIGHT = 0x80, 0x40, 0x20


class Header(NamedTuple):
    version: int
    is_compressed: bool
    bits: int  # for a pixel, in each plane
    planes: int
    width: int
    height: int
    line_size: int  # in bytes, in each plane
    colour_map: bytes


def header_of(start: bytes) -> Header | None:
    """None unless this is the start of a PCX file with up to 16 colours."""
    if len(start) < HEADER_SIZE:
        return None
    maker, version, encoding, bits, left, top, right, bottom, colours, planes, line_size = (
        _HEADER.unpack_from(start)
    )
    if maker != _ZSOFT or bits not in (1, 2, 4) or not 1 <= bits * planes <= 4:
        return None
    width, height = right - left + 1, bottom - top + 1
    return Header(version, bool(encoding), bits, planes, width, height, line_size, colours)


def read_rgba(header: Header, file: BinaryIO) -> NDArray[np.uint8]:
    """The picture that follows the header. Raises `ValueError` if it is damaged."""
    import numpy as np

    bits, planes, width, height = header.bits, header.planes, header.width, header.height
    spare_bits = header.line_size * 8 - width * bits
    if min(width, height) < 1 or not 0 <= spare_bits < 1024:
        raise ValueError("the header's sizes do not fit together")
    size = height * planes * header.line_size
    data = _expanded(file.read(2 * size), size) if header.is_compressed else file.read(size)
    lines = np.frombuffer(data, np.uint8, size).reshape(height, planes, -1)
    dots = np.unpackbits(lines, axis=2, count=width * bits).reshape(height, planes, width, bits)
    # Within a plane the highest bit comes first, but the first plane holds the lowest bits.
    weights = 1 << (np.arange(planes)[:, None] * bits + np.arange(bits)[::-1])
    palette = np.full((16, 4), 255, np.uint8)
    palette[:, :3] = np.frombuffer(_palette(header).ljust(48, b"\0"), np.uint8).reshape(16, 3)
    rgba: NDArray[np.uint8] = palette[np.einsum("ypxb,pb->yx", dots, weights)]
    return rgba


def _expanded(data: bytes, size: int) -> bytearray:
    expanded = bytearray()
    for run in _RUN.finditer(data):
        expanded += run[2] * (run[1][0] & 0x3F) if run[1] else run[0]
        if len(expanded) >= size:
            break
    return expanded


def _palette(header: Header) -> bytes:
    """Red, green and blue for each colour."""
    count, colour_map = 1 << header.bits * header.planes, header.colour_map
    is_blank = colour_map[: 3 * count] == colour_map[:3] * count and len(set(colour_map[:3])) == 1
    has_palette = header.version not in _VERSIONS_WITHOUT_PALETTE
    if count == 2 and (is_blank or header.version < 5):
        return _standard(0, 15)
    # A CGA file has two bytes of settings where a later file has its first two colours.
    has_only_settings = not any(colour_map[1:3] + colour_map[4:12])
    if (header.bits, header.planes) == (2, 1) and (header.version < 5 or has_only_settings):
        return _cga(colour_map[0], colour_map[3]) if has_palette else _standard(0, 11, 13, 15)
    return colour_map if has_palette and not is_blank else _STANDARD_COLOURS


def _cga(background: int, settings: int) -> bytes:
    colours = (3, 5, 7) if settings & _CYAN_AND_MAGENTA else (2, 4, 6)
    if settings & _NO_COLOUR_BURST:
        colours = (3, 4, 7)
    return _standard(background >> 4, *(it + 8 * bool(settings & _BRIGHT) for it in colours))


def _standard(*colours: int) -> bytes:
    return b"".join(_STANDARD_COLOURS[3 * it : 3 * it + 3] for it in colours)
