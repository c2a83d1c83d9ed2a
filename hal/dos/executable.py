"""Reads a .COM or .EXE file. As in DOS, its first two bytes say which it is."""

import struct
from typing import NamedTuple

from hal.dos.errors import DosError, Error

LARGEST = 0x110000  # no more of a file can matter: the rest is overlays
_LARGEST_COM = 0xFF00
_HEADER = struct.Struct("<2s8H2x3H")
_PAGE = 512


class Executable(NamedTuple):
    image: bytes
    is_com: bool = True
    paragraphs: int = 0  # that the image takes
    least_extra: int = 0
    most_extra: int = 0xFFFF
    stack: tuple[int, int] = (0, 0)  # its segments count from where the image is loaded
    entry: tuple[int, int] = (0, 0)
    relocations: tuple[int, ...] = ()  # places, from the start of the image


def read_executable(data: bytes, is_overlay: bool = False) -> Executable:
    if data[:2] not in (b"MZ", b"ZM"):
        if not data or (len(data) > _LARGEST_COM and not is_overlay):
            raise _bad("it is empty" if not data else "it is too large for a .COM file")
        return Executable(data, paragraphs=-(-len(data) // 16))
    if len(data) < _HEADER.size:
        raise _bad("its .EXE header is cut short")
    _, last, pages, count, header, least, most, ss, sp, ip, cs, table = _HEADER.unpack_from(data)
    start, end = header * 16, (pages & 0x7FF) * _PAGE
    # Old linkers wrote 4 for the bytes in the last page, whatever the truth.
    stated_end = end - _PAGE + last if 4 < last < _PAGE else end
    if start >= min(stated_end, len(data)):
        raise _bad("its .EXE header leaves no room for code")
    # A header may claim more than there is, as the rest can be data that needs no value.
    if len(data) <= end - _PAGE and start + (cs * 16 + ip & 0xFFFFF) >= len(data):
        raise _bad("it is shorter than its .EXE header says")
    if count and table + 4 * count > len(data):
        raise _bad("its relocation table is cut short")
    pairs = struct.iter_unpack("<HH", data[table : table + 4 * count])
    places = tuple((segment * 16 + offset) & 0xFFFFF for offset, segment in pairs)
    image = data[start : stated_end if is_overlay else end]
    return Executable(image, False, (end - start) // 16, least, most, (ss, sp), (cs, ip), places)


def relocated(program: Executable, segment: int) -> bytes:
    image = bytearray(program.image)
    for place in program.relocations:
        if place + 2 <= len(image):
            value = image[place] + (image[place + 1] << 8) + segment & 0xFFFF
            image[place : place + 2] = value.to_bytes(2, "little")
    return bytes(image)


def _bad(reason: str) -> DosError:
    return DosError(Error.BAD_FORMAT, reason)
