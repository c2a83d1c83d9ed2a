import pytest

from games.kit.door.display import prepare


def sauce(comments=0):
    record = b"SAUCE00My title".ljust(104) + bytes([comments]) + bytes(23)
    return (b"COMNT" + b"a comment".ljust(64) * comments if comments else b"") + record


@pytest.mark.parametrize("tail", [b"\x1a", b"\x1ajunk", b"\x1a" + sauce(2), sauce(), sauce(2)])
def test_ctrl_z_and_sauce_are_not_shown(tail):
    assert prepare(b"art" + tail, ansi=True) == b"art"


def test_art_that_mentions_sauce_is_shown():
    assert prepare(b"SAUCE00 is a record", ansi=True) == b"SAUCE00 is a record"


def test_line_ends_become_cr_lf_and_unsafe_bytes_go():
    assert prepare(b"a\nb\r\n\x0cc\xffd", ansi=True) == b"a\r\nb\r\nc d"


def test_without_ansi_only_the_text_and_its_spacing_remain():
    assert prepare(b"\x1b[1;31ma\x1b[3Cb\x1b[Cc\x1b[0m\x1b", ansi=False) == b"a   b c"
