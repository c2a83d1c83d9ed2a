"""Targets for `tiles`. Fuzzed bodies are sealed and deflated, so that they get past the checks."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from hal import LineError, Machine, Mouse
from hal.hosts.terminal import TerminalHost
from hal.screens.terminal import Terminal
from hal.screens.tiles import VERSION, ProtocolError, packets
from hal.screens.tiles.link import PICTURES, WINDOW, Link
from hal.screens.tiles.packets import LONGEST_BODY, LONGEST_TEXT, Kind, Sealed, Splitter
from hal.screens.tiles.pictures import MOST_LAYERS, TALLEST, WIDEST, Decoder, Encoder, Picture
from hal.screens.tiles.sender import TilesScreen
from tools.fuzz.harness import Target, Wire, held, joined, pieces

SESSION = 7
_NEXT, _UNSEALED, _PICTURE = b"\xfe\xfe", b"T", b"P"
_WORDS = (_NEXT, b"\x1b_", b"\x1b\\", b"\x1b", b"\0\0", b"\xff\xff", b"\xff\x7f", b"\0\x80")


def update_of(plain: bytes, modelled: bytes = b"") -> bytes:
    """An update whose inflated part is `plain`. It needs none of the stream before it."""
    deflater = zlib.compressobj(wbits=-15)
    deflated = deflater.compress(plain) + deflater.flush(zlib.Z_SYNC_FLUSH)
    return len(modelled).to_bytes(3, "little") + modelled + deflated[:-4]


class FarProgram:
    """Opens a session with a terminal, and seals whatever it is given."""

    def __init__(self) -> None:
        self.wire = Wire(packets.greeting(Kind.OFFER, VERSION, 0))
        self.pc = Machine(self.wire, mouse=False)
        self.terminal = TerminalHost(self.pc, "wire")
        self.pc.wait(0)
        hello = packets.read_greeting(Sealed(bytes(self.wire.sent[2:-2])), Kind.HELLO)
        assert hello
        self._session, self._number = hello[1], 0

    def send(self, body: bytes) -> None:
        self.wire.coming += packets.seal(body, self._session, from_host=True)

    def send_data(self, channel: int, data: bytes) -> None:
        for at in range(0, len(data), LONGEST_BODY - 1):
            self.send(bytes([channel << 6 | self._number % 64]) + data[at : at + LONGEST_BODY - 1])
            self._number += 1

    def send_update(self, update: bytes) -> None:
        self.send_data(PICTURES, len(update).to_bytes(3, "little") + update)


def _records(data: bytes) -> list[bytes]:
    return [record[:LONGEST_BODY] for record in data.split(_NEXT) if record]


def _update(record: bytes) -> bytes:
    """Its first byte is the length of the modelled part, which comes before the plain part."""
    split = 1 + sum(record[:1])
    return update_of(record[split:], record[1:split])


def splitter(data: bytes) -> None:
    cut, items = Splitter(), []
    for piece in pieces(data):
        items += list(cut.feed(piece))
        assert held(cut) <= LONGEST_TEXT + 20
    assert joined(items) == joined(Splitter().feed(data))
    for item in items:
        if isinstance(item, Sealed):
            assert len(packets.unseal(item, SESSION, True) or b"") <= LONGEST_BODY
    body = data[:LONGEST_BODY] or b"x"
    *_, last = cut.feed(packets.seal(body, SESSION, True))
    assert isinstance(last, Sealed) and packets.unseal(last, SESSION, True) == body


def link(data: bytes) -> None:
    """Each bit says whether the line loses a packet. Whatever it loses, all must come in order."""
    losses = (byte >> bit & 1 for byte in data for bit in range(8))
    sender, receiver, arrived = Link(0), Link(0), b""
    picture = bytes(range(251)) * 80
    sender.send_picture(picture)
    for now in range(0, 3 * (8 * len(data) + 200), 3):
        for source, sink in ((sender, receiver), (receiver, sender)):
            while body := source.next_body(now):
                if not next(losses, 0):
                    arrived += b"".join(part for _, part in sink.receive(body))
        if sender.is_idle:
            break
    assert arrived == picture and sender.is_idle
    for body in _records(data):
        receiver.receive(body)
    assert held(receiver) <= WINDOW * (LONGEST_BODY + 2)


def pictures(data: bytes) -> None:
    decoder = Decoder()
    with suppress(ProtocolError):
        for record in data.split(_NEXT):
            layers, palette = decoder.decode(_update(record))
            assert len(palette) == 48 and layers.max() <= 15
            assert (np.array(layers.shape) <= (MOST_LAYERS, TALLEST, WIDEST)).all()
    with suppress(ProtocolError):
        Decoder().decode(data)


def _drawings(data: bytes) -> Iterator[Picture]:
    for record in _records(data)[:6]:
        shape = 1 + record[0] % 2, 10 + record[0] // 2 % 4 * 7, 8 + record[0] // 8 % 4 * 8
        yield Picture(np.resize(np.frombuffer(record, np.uint8) & 15, shape), record[-1:] * 48)


def picture_round_trip(data: bytes) -> None:
    encoder, decoder, shown = Encoder(), Decoder(), None
    for picture in _drawings(data):
        if update := encoder.encode(picture, most_modelled=6):
            shown = decoder.decode(update)
        assert shown and shown.palette == picture.palette
        assert np.array_equal(shown.layers, picture.layers)


def terminal(data: bytes) -> None:
    far = FarProgram()
    for record in _records(data):
        if record[:1] == _UNSEALED:
            far.wire.coming += record[1:]
        elif record[:1] == _PICTURE:
            far.send_update(_update(record[1:]))
        else:
            far.send(record)
        far.pc.wait(0.02)
        assert far.terminal.frame().indices.max() <= 15 and far.terminal.status
    far.pc.wait(0.5)
    assert not far.wire.coming and not far.pc.buffers.received, "it is stuck"


def program(data: bytes) -> None:
    pc = Machine()
    pc.interrupt(0x10, ax=0x000D)
    screen = TilesScreen(pc, Terminal(), 0)
    screen.receive(packets.greeting(Kind.HELLO, VERSION, SESSION))
    assert screen.update()
    with suppress(LineError):
        for record in _records(data):
            session = 0 if record[0] == Kind.HELLO else SESSION
            events = screen.receive(packets.seal(record, session, from_host=False))
            assert all(0 <= it.x < 320 and it.y < 200 for it in events if isinstance(it, Mouse))
            pc.post(*events)
            pc.wait(0.02)
            assert len(screen.update()) <= (WINDOW + 2) * (LONGEST_TEXT + 4)


def _picture_seeds() -> list[bytes]:
    start = struct.pack("<BHHB", 1, 14, 64, 1) + bytes(48) + bytes(range(8)) + bytes(4 + 56)
    modelled = b"\x04\x9a\xff\x37\xc1" + struct.pack("<BHHB", 3, 9, 16, 3) + bytes(48) + b"\1" * 6
    return [b"\0" + start, modelled, b"\0" + start + _NEXT + modelled]


_DOWN = (
    b"\x00\x03" + bytes(68) + b"\x04\x01\x05\x05\0\x05\0",
    b"\x01\x06\x10\0\x02\x07\x10\x20\x00\x05",
    *(b"\x81\x01", b"\x80\0\0\0\0", b"\x83", b"T[ text ]\r\n"),
)
_UP = (
    *(b"\x00\x01\x61\x1e\0", b"\x01\x02\x10\0\x10\0\x01", b"\x82\x02\x20\0\x20\0"),
    *(b"\x80\x01\0\0\0", b"\x81\x01", b"\x91\x01\x09\0\0\0"),
)
TARGETS = {
    "packets": Target(splitter, lambda: [b"a" + packets.seal(bytes(256), SESSION, True)], _WORDS),
    "link": Target(link, lambda: [bytes(8), _NEXT.join(_UP)], _WORDS, longest=200),
    "pictures": Target(pictures, _picture_seeds, _WORDS),
    "picture-round-trip": Target(picture_round_trip, lambda: [_NEXT.join(_UP)], _WORDS, 200),
    "terminal": Target(
        terminal,
        lambda: [_NEXT.join(_DOWN), *(_PICTURE + seed for seed in _picture_seeds()[:2])],
        (*_WORDS, *_DOWN),
        longest=500,
    ),
    "program": Target(program, lambda: [_NEXT.join(_UP)], (*_WORDS, *_UP), longest=200),
}
