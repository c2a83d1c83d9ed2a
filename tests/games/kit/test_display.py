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


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("text", ["╔═╗ café ░▒▓\r\n─┐ 5°\r\n", "plain\r\n"])
def test_a_file_saved_as_unicode_is_shown_as_the_cp437_file(encoding, text):
    assert prepare(text.encode(encoding), ansi=True) == text.encode("cp437")


@pytest.mark.parametrize("art", ["┌─┐", "╔═╗ ╔╗\r\n╚╝"])
def test_cp437_art_with_pairs_that_are_utf_8_by_chance_is_left_alone(art):
    assert prepare(art.encode("cp437"), ansi=True) == art.encode("cp437")


def test_art_that_is_all_utf_8_by_chance_is_right_if_its_encoding_is_given():
    assert prepare(b"\xc4\xbf", ansi=True, encoding="cp437") == b"\xc4\xbf"


def test_an_editors_curly_quotes_and_dashes_become_plain_ones():
    assert prepare("“it’s” – so\r".encode(), ansi=True) == b'"it\'s" - so\r\n'


def test_a_stray_nul_does_not_make_a_file_utf_16():
    assert prepare("Café and more\0\n".encode(), ansi=True) == b"Caf\x82 and more\0\r\n"
