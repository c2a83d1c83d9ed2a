"""Sequences as ECMA-48 has them, and music as SyncTERM's manual does."""

import pytest

from hal.ansi.parser import (
    LONGEST_SEQUENCE,
    LONGEST_STRING,
    LONGEST_TUNE,
    AnsiParser,
    Csi,
    Escape,
    Music,
)
from tools.fuzz.harness import joined


def tokens(data):
    """The same whether it comes at once or a byte at a time."""
    parser, whole = AnsiParser(), joined(AnsiParser().feed(data))
    assert joined(token for byte in data for token in parser.feed(bytes([byte]))) == whole
    return whole


@pytest.mark.parametrize(
    ("sent", "token"),
    [
        (b"\x1b[H", Csi("", (), "H")),
        (b"\x1b[12;040H", Csi("", (12, 40), "H")),
        (b"\x1b[;5H", Csi("", (0, 5), "H")),
        (b"\x1b[?25l", Csi("?", (25,), "l")),
        (b"\x1b[=3n", Csi("=", (3,), "n")),
        (b"\x1b[?1016$p", Csi("?", (1016,), "$p")),
        (b"\x1b[0;40 D", Csi("", (0, 40), " D")),
        (b"\x1b[123456789C", Csi("", (9999,), "C")),
        (b"\x1b[M", Csi("", (), "M")),
        (b"\x1b[2M", Csi("", (2,), "M")),
        (b"\x1b7", Escape("7")),
        (b"\x1b[|CDE\x0e", Music("CDE")),
        (b"\x1b[NCDE\x0e", Music("CDE")),
        (b"\x1b[MFCDE\x0e", Music("MFCDE")),
        (b"\x1b[MBCDE\x0e", Music("MBCDE")),
    ],
)
def test_a_sequence_is_told_from_the_text_around_it(sent, token):
    assert tokens(b"a" + sent + b"z") == [b"a", token, b"z"]


def test_a_parameter_that_is_left_out_or_zero_takes_its_default():
    csi = Csi("", (0, 5), "H")

    assert [csi.number(0), csi.number(1), csi.number(2), csi.number(0, 7)] == [1, 5, 1, 7]


@pytest.mark.parametrize(
    "string", [b"\x1bPq#0~~\x1b\\", b"\x1b_SyncTERM:C\x1b\\", b"\x1b]0;title\a", b"\x1b^x\x18"]
)
def test_a_control_string_shows_nothing(string):
    found = tokens(b"a" + string + b"\x1b(Bz")

    assert joined(token for token in found if token != Escape("\\")) == [b"az"]


def test_9bh_is_a_letter_in_cp437_and_begins_nothing():
    assert tokens(b"\x9b2J") == [b"\x9b2J"]


@pytest.mark.parametrize("broken", [b"\x1b", b"\x1b[1;", b"\x1b[NCDE", b"\x1bPq"])
def test_a_sequence_that_is_cut_short_gives_way_to_the_next(broken):
    assert tokens(broken + b"\x1b[K") == [Csi("", (), "K")]


def test_a_sequence_past_the_limit_is_skipped_whole():
    longest = b"\x1b[".ljust(LONGEST_SEQUENCE, b"0")

    assert tokens(longest + b"mz") == [Csi("", (0,), "m"), b"z"]
    assert tokens(longest + b"0mz") == tokens(longest + b"1;" * 500 + b"mz") == [b"z"]


@pytest.mark.parametrize(
    ("start", "limit"), [(b"\x1b[N", LONGEST_TUNE), (b"\x1bP", LONGEST_STRING)]
)
def test_text_resumes_after_a_tune_or_string_that_never_ends(start, limit):
    assert list(AnsiParser().feed(start + b"C" * limit + b"text")) == [b"text"]
