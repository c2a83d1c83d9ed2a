"""The short messages: input from the terminal, and the pointer and tones from the host."""

import struct
from collections.abc import Iterator
from enum import IntEnum

from hal.screens.tiles import ProtocolError


class Message(IntEnum):
    KEY = 1
    MOUSE = 2
    POINTER_SHAPE = 3
    POINTER_SHOWN = 4
    POINTER_PLACE = 5
    CLOCK = 6
    NOTE = 7
    KEY_DOWN = 8
    KEY_UP = 9
    RECALLED = 10


_LAYOUTS = {
    Message.KEY: struct.Struct("<HB"),  # INT 16h code, shift flags
    Message.MOUSE: struct.Struct("<HHB"),  # x, y, buttons
    Message.POINTER_SHAPE: struct.Struct("<hh64s"),  # hot spot, masks
    Message.POINTER_SHOWN: struct.Struct("<?"),
    Message.POINTER_PLACE: struct.Struct("<hh"),
    Message.CLOCK: struct.Struct("<HB"),  # milliseconds, wrapping; delay to play with, in 20 ms
    Message.NOTE: struct.Struct("<BBH"),  # milliseconds before the clock; length; timer count
    Message.KEY_DOWN: struct.Struct("<HH"),  # make code; INT 16h code, or US_LAYOUT
    Message.KEY_UP: struct.Struct("<H"),  # make code
    Message.RECALLED: struct.Struct("<Q"),  # a bit for each block that was asked about
}
US_LAYOUT = 0xFFFF  # the host is to work out what the key types
MOVE = struct.Struct("<BBHH")  # a packet of its own: kind, data packets sent before it, x, y


def pack(kind: Message, *values: int | bytes) -> bytes:
    return bytes([kind]) + _LAYOUTS[kind].pack(*values)


def unpack(data: bytes) -> Iterator[tuple[object, ...]]:
    """Each message in a packet, as its kind and then its values."""
    at = 0
    while at < len(data):
        layout = _LAYOUTS.get(data[at])  # type: ignore[call-overload]
        if layout is None or at + 1 + layout.size > len(data):
            raise ProtocolError(f"message {data[at]} is unknown or cut short")
        yield Message(data[at]), *layout.unpack_from(data, at + 1)
        at += 1 + layout.size
