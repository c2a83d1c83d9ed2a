"""CARDS.CD1 and CARDS.CD2: named planar pictures. See docs/internals/formats.md."""

import struct
from binascii import crc32
from collections.abc import Mapping

from games.kit.local.pictures import TRANSPARENT as TRANSPARENT
from games.kit.local.pictures import Pixels

Picture = Pixels

MAGIC = b"MCCARDS\x1a"
VERSION = 1
MAX_FILE_SIZE = 1 << 20
MAX_PICTURES = 256
MAX_NAME_LENGTH = 32
MAX_WIDTH = 640
MAX_HEIGHT = 350

_HEADER = struct.Struct("<8sHH")
_SIZE = struct.Struct("<HH")
_CRC = struct.Struct("<I")
_PLANES = 5


class CardFileError(ValueError):
    """The message is one clause, to follow the file's name and a colon."""


def decode(data: bytes) -> dict[str, Picture]:
    """The pictures in file order. Whatever the bytes, the only error is CardFileError."""
    count = _check_envelope(data)
    reader = _Reader(memoryview(data)[_HEADER.size : -_CRC.size])
    pictures: dict[str, Picture] = {}
    for _ in range(count):
        name = str(reader.take(reader.take(1)[0]), "latin-1")
        if not _is_name(name) or name in pictures:
            raise CardFileError("it is damaged (a picture's name is bad or repeated)")
        pictures[name] = _read_picture(reader)
    if reader.rest:
        raise CardFileError("it is damaged (bytes follow the last picture)")
    return pictures


def encode(pictures: Mapping[str, Picture]) -> bytes:
    """The same pictures always give the same bytes. Refuses what `decode` would refuse."""
    import numpy as np

    _check_count(len(pictures))
    data = bytearray(_HEADER.pack(MAGIC, VERSION, len(pictures)))
    for name, picture in pictures.items():
        if not _is_name(name):
            raise CardFileError(f"{name!r} is not 1-{MAX_NAME_LENGTH} printable ASCII characters")
        height, width = picture.shape
        _check_dimensions(width, height)
        opaque = picture != TRANSPARENT
        colours = np.where(opaque, picture, 0)
        if colours.max() > 15:
            raise CardFileError(f"{name!r} has a colour above 15")
        planes = np.stack([*(colours >> bit & 1 for bit in range(4)), opaque])
        data += bytes([len(name)]) + name.encode("ascii") + _SIZE.pack(width, height)
        data += np.packbits(planes, axis=2).tobytes()
    _check_file_size(len(data) + _CRC.size)
    return bytes(data + _CRC.pack(crc32(data)))


class _Reader:
    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, length: int) -> memoryview:
        if length > len(self.rest):
            raise CardFileError("it is damaged (a picture is cut short)")
        taken, self.rest = self.rest[:length], self.rest[length:]
        return taken


def _check_envelope(data: bytes) -> int:
    """Check the header and the CRC, and return the number of pictures."""
    if not data.startswith(MAGIC):
        raise CardFileError("it is not a card file of this game")
    if len(data) < _HEADER.size + _CRC.size:
        raise CardFileError("it is damaged (the header is cut short)")
    _, version, count = _HEADER.unpack_from(data)
    # A later format may have other limits and another checksum, so the version comes first.
    if version > VERSION:
        raise CardFileError(f"it is from a newer version of the game (format {version})")
    if version < 1:
        raise CardFileError("it is damaged (there is no format 0)")
    _check_file_size(len(data))
    if data[-_CRC.size :] != _CRC.pack(crc32(memoryview(data)[: -_CRC.size])):
        raise CardFileError("it is damaged (the checksum is wrong)")
    _check_count(count)
    return int(count)


def _read_picture(reader: _Reader) -> Picture:
    import numpy as np

    width, height = _SIZE.unpack(reader.take(_SIZE.size))
    _check_dimensions(width, height)
    packed = np.frombuffer(reader.take(_PLANES * height * ((width + 7) // 8)), np.uint8)
    planes = np.unpackbits(packed.reshape(_PLANES, height, -1), axis=2, count=width)
    picture: Picture = planes[0] + planes[1] * 2 + planes[2] * 4 + planes[3] * 8
    picture[planes[4] == 0] = TRANSPARENT
    return picture


def _is_name(name: str) -> bool:
    return 0 < len(name) <= MAX_NAME_LENGTH and name.isascii() and name.isprintable()


def _check_file_size(size: int) -> None:
    if size > MAX_FILE_SIZE:
        raise CardFileError(f"it is too large (over {MAX_FILE_SIZE >> 20} MiB)")


def _check_count(count: int) -> None:
    if count > MAX_PICTURES:
        raise CardFileError(f"it is too large (over {MAX_PICTURES} pictures)")


def _check_dimensions(width: int, height: int) -> None:
    if width == 0 or height == 0:
        raise CardFileError("it is damaged (a picture is empty)")
    if width > MAX_WIDTH or height > MAX_HEIGHT:
        raise CardFileError(f"it is too large (a picture exceeds {MAX_WIDTH}x{MAX_HEIGHT})")
