"""The target for RTERM. Fuzzed bodies are sealed, so that they get past the check."""

import numpy as np

from hal.screens.tiles import VERSION, Ability, packets
from hal.screens.tiles.link import MESSAGES, PICTURES
from hal.screens.tiles.packets import LONGEST_BODY, Kind, Sealed
from hal.screens.tiles.pictures import Picture
from hal.screens.tiles.simple.encoder import SimpleEncoder
from tools.dos.bare_pc import GRAPHICS, PLANE_BYTES, SEGMENT, TEXT, BarePc
from tools.fuzz.harness import Target

_NEXT, _UNSEALED, _MESSAGES, _PICTURE = b"\xfe\xfe", b"T", b"M", b"P"
_PALETTE = bytes(3) + b"\xaa\0\0" * 7 + b"\xff\xff\x55" * 8
_CODE_BYTES = 5000  # RTERM's first variable comes later than this
_BIOS_DATA = 0x400


def _picture(seed: int) -> Picture:
    layers = np.zeros((1, 200, 320), np.uint8)
    layers[0, :28, :32] = np.tile(np.random.default_rng(seed).integers(0, 2, (14, 16)) * 9, (2, 2))
    return Picture(layers, _PALETTE)


class FarHost:
    """Opens sessions with RTERM, on a PC with little memory, and seals whatever it is given."""

    def __init__(self) -> None:
        self.pc = BarePc(9600, cycles=20_000, kilobytes=140)
        self.pc.run_until(0.05)

    def write(self, data: bytes) -> None:
        self.pc.arriving += data
        self.pc.run_until(self.pc.now + 0.1 + len(data) / 960)

    def greet(self) -> None:
        self.pc.sent.clear()
        self.write(packets.greeting(Kind.OFFER, VERSION, 0, Ability.SIMPLE))
        hello = packets.read_greeting(Sealed(bytes(self.pc.sent[2:-2])), Kind.HELLO)
        assert hello
        self._session, self._number, self.slots = hello.session, 0, hello.slots

    def send(self, body: bytes) -> None:
        self.write(packets.seal(body[:LONGEST_BODY], self._session, from_host=True))

    def send_data(self, channel: int, data: bytes) -> None:
        for at in range(0, len(data), LONGEST_BODY - 1):
            self.send(bytes([channel << 6 | self._number % 64]) + data[at:])
            self._number += 1

    def forbidden_memory(self) -> list[bytes]:
        """All but RTERM's variables and slots, the screen, and the BIOS's data."""
        spans = (
            (0, _BIOS_DATA),
            (_BIOS_DATA + 0x100, SEGMENT * 16 + _CODE_BYTES),
            (self.pc.top, GRAPHICS),
            (GRAPHICS + PLANE_BYTES, TEXT),
            (TEXT + 24 * 160, 1 << 20),
        )
        return [bytes(self.pc.cpu.mem_read(start, end - start)) for start, end in spans]


def rterm(data: bytes) -> None:
    """Whatever comes, it writes only its own memory, and the next session is exact."""
    far = FarHost()
    before = far.forbidden_memory()
    far.greet()
    for record in data.split(_NEXT):
        if record[:1] == _UNSEALED:
            far.write(record[1:])
        elif record[:1] in (_MESSAGES, _PICTURE):
            far.send_data(PICTURES if record[:1] == _PICTURE else MESSAGES, record[1:])
        elif record:
            far.send(record)
    far.write(b"\x1b\\\r\n\r\n")
    far.pc.run_until(far.pc.now + 0.2)
    far.greet()
    picture = _picture(0)
    far.send_data(PICTURES, SimpleEncoder(far.slots).encode(picture))
    expected = np.frombuffer(_PALETTE, np.uint8).reshape(16, 3)[picture.layers[0]]
    shown = far.pc.picture()
    assert shown is not None and np.array_equal(shown, expected)
    assert far.forbidden_memory() == before


def _seeds() -> list[bytes]:
    encoder = SimpleEncoder(100)
    return [
        _NEXT.join(_PICTURE + encoder.encode(_picture(seed)) for seed in (1, 2, 1)),
        _MESSAGES + b"\x03" + bytes(68) + b"\x04\x01\x05\x05\0\x05\0\x06\x10\0\x02\x07\x10\x20\0\5",
        _NEXT.join([b"\x81\x01", b"\x80\1\0\0\0", b"\x4f\xff", b"\x83"]),
        b"T \r\n[\x1b[24;80Hab\x1b[1;33;4;7;1;1;1;1;1m\x1b[1J\x1b[9999A\x1b[2K\x1b[?7l\x1b[6n\t\b",
    ]


_WORDS = (_NEXT, _NEXT + _PICTURE, b"\x1b_", b"\x1b[", b"99999", b"\0\0", b"\xff\xff", b"\xf0\x0f")
TARGETS = {"rterm": Target(rterm, _seeds, _WORDS, longest=600)}
