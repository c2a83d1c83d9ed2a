"""A frame as a PNG file, without the imaging library that a door would otherwise need."""

import struct
import zlib

from hal.ega.frame import Frame


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def encode_png(frame: Frame) -> bytes:
    height, width = frame.indices.shape
    rows = b"".join(b"\0" + row.tobytes() for row in frame.rgb())
    return (
        b"\x89PNG\r\n\x1a\n"
        + _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
        + _chunk(b"IDAT", zlib.compress(rows))
        + _chunk(b"IEND", b"")
    )
