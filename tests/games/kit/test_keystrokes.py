import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.kit.door import Door
from tests.games.kit.caller import Caller


def keys(*steps):
    """What a door reads, when the caller types each step and then pauses."""
    found = []

    def read_all(pc):
        door = Door(pc)
        while True:
            found.append(door.read_key())

    Caller(*steps).run(read_all)
    return found


@pytest.mark.parametrize("enter", [b"\r", b"\n", b"\r\n", b"\r\0"])
def test_each_form_of_enter_is_one_key(enter):
    assert keys(b"1" + enter + enter + b"2") == ["1", "\r", "\r", "2"]


@pytest.mark.parametrize(
    ("sent", "key"),
    [
        (b"\x08", "\b"),
        (b"\x7f", "\b"),
        (b"\x82", "é"),
        (b"\x1b[A", "up"),
        (b"\x1bOD", "left"),
        (b"\x1b[K", "end"),
        (b"\x1b[F", "end"),
        (b"\x1b[V", "pageup"),
        (b"\x1b[6~", "pagedown"),
    ],
)
def test_ansi_bbs_and_xterm_keys_are_understood(sent, key):
    assert keys(sent) == [key]


@pytest.mark.parametrize(
    "noise",
    [
        b"\x1b[24;80R",
        b"\x1b[?1;2c",
        b"\x1b[I",
        b"\x1bOP",
        b"\x1b[[D",  # F4 on the Linux console
        b"\0\xff",
        b"\x1b[" + b"1;" * 1500 + b"R",
    ],
    ids=lambda noise: repr(noise[:12]),
)
def test_replies_and_unknown_keys_give_nothing(noise):
    assert keys(noise + b"x") == ["x"]


@pytest.mark.parametrize("broken", [b"\x1b[", b"\x1bO", b"\x1b[1;", b"\x1b[M ", b"\x1b[["])
def test_a_broken_sequence_is_dropped_after_a_silence(broken):
    assert keys(broken, b"250") == ["2", "5", "0"]


def test_a_key_straight_after_escape_is_kept():
    assert keys(b"\x1bq\x1b\x1b[B") == ["\x1b", "q", "\x1b", "down"]


@settings(derandomize=True)
@given(st.binary())
def test_enter_gets_through_after_any_noise(noise):
    assert keys(noise, b"\rx")[-2:] == ["\r", "x"]
