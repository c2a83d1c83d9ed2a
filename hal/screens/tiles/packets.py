"""Packets on the wire: ESC _, then base 85 with a CRC-32, then ESC \\.

They use only printable ASCII and ESC, and form a string that other terminals skip.
"""

import base64
import re
import struct
import zlib
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from hal.screens.tiles import Ability

LONGEST_BODY = 256
LONGEST_TEXT = (LONGEST_BODY + 4 + 3) // 4 * 5
NO_SESSION = 0

_PACKET = re.compile(rb"\x1b_([^\x1b]{0,%d})(\x1b\\|(?=\x1b[^\\])|\x1b?\Z)" % (LONGEST_TEXT + 16))
_ADDED_BY_RELAYS = b"\0\n\r\x11\x13"
_GREETING = struct.Struct("<BBI")  # kind, version, session
_STATEMENT = struct.Struct("<BH")  # abilities, slots; the first release neither sends nor reads it
_FIRST_SLOTS = 8192


class Kind(IntEnum):
    """A body's first byte. One below 80h is data: a channel, and a sequence number."""

    ACK = 0x80
    POLL = 0x81
    MOVE = 0x82
    BYE = 0x83
    OFFER = 0x90
    HELLO = 0x91


class Sealed(NamedTuple):
    text: bytes


class Greeting(NamedTuple):
    """The defaults are what an end has that states nothing."""

    version: int
    session: int
    abilities: Ability = Ability.MODELLED
    slots: int = _FIRST_SLOTS  # how many tiles it can keep


def _check(body: bytes, session: int, from_host: bool) -> bytes:
    """The CRC starts from the session and the direction, so an echo or an old packet fails."""
    return zlib.crc32(body, session << 1 & 0xFFFFFFFF | from_host).to_bytes(4, "little")


def seal(body: bytes, session: int, from_host: bool) -> bytes:
    return b"\x1b_" + base64.b85encode(body + _check(body, session, from_host)) + b"\x1b\\"


def unseal(packet: Sealed, session: int, from_host: bool) -> bytes | None:
    try:
        raw = base64.b85decode(packet.text.translate(None, _ADDED_BY_RELAYS))
    except ValueError:
        return None
    body = raw[:-4]
    fits = 0 < len(body) <= LONGEST_BODY
    return body if fits and raw[-4:] == _check(body, session, from_host) else None


def greeting(
    kind: Kind,
    version: int,
    session: int,
    abilities: Ability = Ability.MODELLED,
    slots: int = _FIRST_SLOTS,
) -> bytes:
    body = _GREETING.pack(kind, version, session) + _STATEMENT.pack(abilities, slots)
    return seal(body, NO_SESSION, kind is Kind.OFFER)


def read_greeting(packet: Sealed, kind: Kind) -> Greeting | None:
    """Later versions may add to a greeting, but not change it."""
    body = unseal(packet, NO_SESSION, kind is Kind.OFFER)
    if body is None or len(body) < _GREETING.size or body[0] != kind:
        return None
    _, version, session = _GREETING.unpack_from(body)
    if len(body) < _GREETING.size + _STATEMENT.size:
        return Greeting(version, session)
    abilities, slots = _STATEMENT.unpack_from(body, _GREETING.size)
    return Greeting(version, session, Ability(abilities), slots)


class Splitter:
    """Separates packets from whatever else is on the line. It holds at most one packet."""

    def __init__(self) -> None:
        self._held = b""

    def feed(self, data: bytes) -> Iterator[bytes | Sealed]:
        data, self._held, at = self._held + data, b"", 0
        for match in _PACKET.finditer(data):
            if match.start() > at:
                yield data[at : match.start()]
            at = match.end()
            if at == len(data) and match[2] != b"\x1b\\":
                self._held = match[0]
                return
            yield Sealed(match[1])
        end = len(data) - data.endswith(b"\x1b", at)
        self._held = data[end:]
        if end > at:
            yield data[at:end]
