import contextlib
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from games.kit.local.cardfile import TRANSPARENT, CardFileError, decode, encode

SAMPLE = (Path(__file__).parent / "samples" / "version1.CD1").read_bytes()
SAMPLE_PICTURES = {
    "ramp": [list(range(9)), [9, 10, 11, 12, 13, 14, 15, TRANSPARENT, 0]],
    "back:Dot": [[4]],
}
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def sealed(body, count=1, version=1):
    """A file made from the documented layout, without the encoder."""
    data = b"MCCARDS\x1a" + struct.pack("<HH", version, count) + body
    return data + struct.pack("<I", zlib.crc32(data))


def record(name=b"x", width=1, height=1, planes=bytes(5)):
    return bytes([len(name)]) + name + struct.pack("<HH", width, height) + planes


def as_lists(pictures):
    return [(name, picture.tolist()) for name, picture in pictures.items()]


def test_the_version_1_sample_opens():
    assert as_lists(decode(SAMPLE)) == list(SAMPLE_PICTURES.items())


def test_the_bytes_follow_the_documented_layout():
    picture = np.array([[1, 2, 4, 8, TRANSPARENT, 0, 0, 0, 15]], np.uint8)
    planes = bytes.fromhex("8080 4080 2080 1080 f780")

    assert encode({"AS": picture}) == sealed(record(b"AS", 9, 1, planes))


def test_padding_and_the_colour_under_a_transparent_pixel_are_ignored():
    data = sealed(record(width=2, planes=bytes.fromhex("ff ff ff ff bf")))

    assert decode(data)["x"].tolist() == [[15, TRANSPARENT]]


@quick
@given(
    st.dictionaries(
        st.text(st.characters(min_codepoint=32, max_codepoint=126), min_size=1, max_size=32),
        arrays(
            np.uint8,
            st.tuples(st.integers(1, 4), st.integers(1, 18)),
            elements=st.sampled_from([*range(16), TRANSPARENT]),
        ),
        max_size=3,
    )
)
def test_pictures_come_back_unchanged_and_in_order(pictures):
    assert as_lists(decode(encode(pictures))) == as_lists(pictures)


REFUSED = {
    "empty": (b"", "not a card file"),
    "foreign": (b"GIF87a" + bytes(100), "not a card file"),
    "only the magic": (SAMPLE[:8], "damaged"),
    "newer": (sealed(b"anything", version=2)[:-1], "newer version"),
    "version 0": (sealed(record(), version=0), "damaged"),
    "over 1 MiB": (sealed(bytes(1 << 20)), "too large"),
    "257 pictures": (sealed(b"", count=257), "too large"),
    "too wide": (sealed(record(width=641)), "too large"),
    "too high": (sealed(record(height=351)), "too large"),
    "no width": (sealed(record(width=0, planes=b"")), "damaged"),
    "short planes": (sealed(record(planes=bytes(4))), "damaged"),
    "missing picture": (sealed(record(), count=2), "damaged"),
    "spare bytes": (sealed(record() + b"\0"), "damaged"),
    "repeated name": (sealed(record() * 2, count=2), "damaged"),
    "no name": (sealed(record(b"")), "damaged"),
    "control code in a name": (sealed(record(b"\x1b[2J")), "damaged"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_its_cause(case):
    data, cause = REFUSED[case]

    with pytest.raises(CardFileError, match=cause):
        decode(data)


def test_every_truncation_and_every_changed_byte_is_noticed():
    for place, byte in enumerate(SAMPLE):
        for data in (SAMPLE[:place], SAMPLE[:place] + bytes([byte ^ 1]) + SAMPLE[place + 1 :]):
            with pytest.raises(CardFileError):
                decode(data)


@quick
@given(st.integers(0, len(SAMPLE) - 16), st.binary(max_size=6), st.integers(0, 3), st.binary())
def test_decode_raises_nothing_but_its_own_error(place, patch, count, noise):
    body = bytearray(SAMPLE[12:-4])
    body[place : place + len(patch)] = patch

    # A true checksum lets the damage reach the parser.
    for data in (sealed(bytes(body), count), sealed(noise, count), SAMPLE[:8] + noise, noise):
        with contextlib.suppress(CardFileError):
            decode(data)


@pytest.mark.parametrize(
    ("names", "shape", "colour", "cause"),
    [
        (["x"], (1, 1), 16, "colour above 15"),
        (["é"], (1, 1), 0, "ASCII"),
        (["x" * 33], (1, 1), 0, "ASCII"),
        (["x"], (1, 641), 0, "too large"),
        (["x"], (0, 1), 0, "empty"),
        (list("abcdefgh"), (350, 640), 0, "too large"),
    ],
)
def test_encode_refuses_what_could_not_be_read_back(names, shape, colour, cause):
    with pytest.raises(CardFileError, match=cause):
        encode(dict.fromkeys(names, np.full(shape, colour, np.uint8)))
