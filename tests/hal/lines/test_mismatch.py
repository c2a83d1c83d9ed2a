"""A far end at another speed or framing."""

import random

import pytest

from hal import null_modem
from hal.lines.mismatch import MismatchWatch


def findings(*bursts, baud=9600, framing_errors=0):
    near, far = null_modem(baud)
    told = []
    line = MismatchWatch(near, told.append)
    near.__class__ = type("Uart", (type(near),), {"framing_errors": framing_errors})
    for second, burst in enumerate(bursts):
        far.write(burst)
        for moment, expected in (second, burst), (second + 0.5, b""):
            line.now = lambda moment=moment: moment
            assert line.read() == expected
    return told


# What a 9600-baud UART makes of Enter, from the table that automatic speed detection has long used.
@pytest.mark.parametrize(
    ("heard", "speed"),
    [
        (b"\xe6\x80", "at 4800 baud"),
        (b"\x78\x00", "at 2400 baud"),
        (b"\x80\x00\x00", "at 1200 baud"),
        (b"\x00\x00\x00", "at 960 baud or less"),
        (b"\xf9", "faster than this end's 9600"),
    ],
)
def test_enter_at_another_speed_names_it_once(heard, speed):
    [finding] = findings(*[heard] * 8)

    assert speed in finding and "--baud" in finding


def resampled(text, sent_at, heard_at):
    """A receiver that looks at the wire 16 times a bit, as the 8250 does."""
    bits = "".join(f"0{f'{byte:08b}'[::-1]}1" for byte in text) + "1" * 20
    wire = [
        bits[n * sent_at // heard_at // 16] for n in range(len(bits) * 16 * heard_at // sent_at)
    ]
    wire, heard, at = "1" + "".join(wire), bytearray(), 0
    while (at := wire.find("10", at) + 1) > 0:
        heard.append(int(wire[at + 24 : at + 152 : 16][::-1], 2))
        at += 152
    return bytes(heard)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [(9600, 19200), (9600, 38400), (2400, 19200), (38400, 115200), (9600, 57600)],
)
@pytest.mark.parametrize("text", [b"\r\nPress Enter to log in. ", b"\x1b[0n"])
def test_text_from_a_slower_end_names_its_speed(text, theirs, ours):
    [finding] = findings(*[resampled(text, theirs, ours)] * 3, baud=ours)

    assert f"at {theirs} baud, and this end at {ours}" in finding


def test_text_from_a_faster_end_is_noticed_by_its_framing_errors():
    heard = resampled(b"Welcome to the board. What is your name? " * 2, 19200, 9600)

    assert "is not 9600 baud" in findings(heard, framing_errors=9)[0]


@pytest.mark.parametrize(("keys", "framing"), [([b"\x8d"] * 2, "7E1"), ([b"\r\x8a"] * 2, "7O1")])
def test_a_parity_bit_is_named(keys, framing):
    assert f"give --framing {framing}" in findings(*keys)[0]


@pytest.mark.parametrize(
    "bursts",
    [
        [b"\r", b"a", b"x", b"\r"],
        [b"\0", b"\xff", b"\r"],
        [b"\x1b[24;80R", b"\x80", b"\x80", b"\x80"],
        ["é".encode(), "ü".encode(), "é".encode()],
        [b"\xc9" + b"\xcd" * 60 + b"\xbb\r\n"],
        [b"\xdb\xdb\xdc\xdf \xb0\xb1\xb2" * 9],
        [random.Random(1).randbytes(300)],
    ],
    ids=["keys", "a plug", "proven", "utf8", "box", "art", "binary"],
)
def test_a_sound_line_draws_no_warning(bursts):
    assert findings(*bursts) == []
