"""The small limits, each on a clock that the test moves."""

import io
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hal import null_modem
from hal.clock import VirtualClock
from retro.serve.flood import BURST, BYTES_A_SECOND, FloodGuard
from retro.serve.serial.modem_call import ModemCall
from retro.serve.server.guesses import FREE_GUESSES, MEMORY_SECONDS, SLOWED_SECONDS, Guesses
from retro.serve.server.log import Log
from retro.serve.server.places import STANDARD_PER_ADDRESS, lack_of_room
from retro.serve.settings import Origin, ServeSettings


class Bench:
    def __init__(self, wrap):
        self.now = 0.0
        near, self.far = null_modem()
        near.attach(lambda: self.now, lambda: None)
        self.line = wrap(near, lambda: self.now)
        self.line.now = lambda: self.now

    def receive(self, data=b"", after=0.0):
        self.now += after
        self.far.write(data)
        return self.line.read(1 << 20)


def test_input_at_the_limit_may_go_on_but_silence_saves_up_only_one_burst():
    bench = Bench(lambda line, now: FloodGuard(line))
    for _ in range(100):
        assert len(bench.receive(b"x" * BYTES_A_SECOND, after=1)) == BYTES_A_SECOND
    assert len(bench.receive(b"x" * BURST, after=1000)) == BURST
    assert not bench.line.ended

    assert bench.receive(b"x") == b""
    assert bench.line.ended


@given(st.lists(st.integers(0, 20), max_size=6))
def test_no_carrier_ends_the_call_and_none_of_it_is_typed_however_it_is_split(cuts):
    bench, data = Bench(ModemCall), b"100\r\nNO CARRIER\r\nRING"
    edges = [0, *sorted(cuts), len(data)]

    keys = b"".join(bench.receive(data[a:b], 0.001) for a, b in pairwise(edges))

    assert keys == b"100"
    assert bench.line.ended


def test_enter_gets_through_once_it_is_plainly_not_the_modem_speaking():
    bench = Bench(ModemCall)

    assert bench.receive(b"NO CARRIER\r\n") + bench.receive(after=0.1) == b"NO CARRIER\r\n"
    assert not bench.line.ended


def test_silence_never_follows_a_plus_but_a_stream_with_pluses_is_untouched():
    bench = Bench(ModemCall)
    for data, silence in ((b"a+++", 0.01), (b"b", 1), (b"+++", 0.1), (b"", 1)):
        bench.line.write(data)
        bench.receive(after=silence)

    assert bench.far.read() == b"a+++b+++\0"


def test_guesses_are_slowed_for_one_name_from_one_place_until_they_are_forgotten():
    guesses = Guesses()
    assert all(guesses.allow("here", "Ann", 0) for _ in range(FREE_GUESSES))

    assert guesses.allow("there", "Ann", 1) and guesses.allow("here", "Bob", 1)
    allowed = [now for now in range(1, 35) if guesses.allow("here", "ANN", now)]
    assert allowed == [SLOWED_SECONDS * step for step in (1, 2, 3)]
    assert all(guesses.allow("here", "Ann", 30 + MEMORY_SECONDS) for _ in range(FREE_GUESSES))


@pytest.mark.parametrize(
    ("connected", "caller", "is_refused"),
    [
        ("192.0.2.1", "192.0.2.1", True),
        ("192.0.2.1", "192.0.2.2", False),
        ("192.0.2.1", "::ffff:192.0.2.1", True),
        ("2001:db8::1", "2001:db8::2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("127.0.0.1", "127.0.0.1", False),
        ("::1", "::1", False),
    ],
)
def test_one_address_gets_only_a_few_places(connected, caller, is_refused):
    others = [Origin(connected)] * STANDARD_PER_ADDRESS

    assert bool(lack_of_room(ServeSettings(None), Origin(caller), others, 4)) == is_refused
    assert not lack_of_room(ServeSettings(None), Origin(caller), others[1:], 4)


def test_a_call_is_logged_as_one_line_of_plain_text_whatever_the_name():
    stream = io.TextIOWrapper(io.BytesIO(), "ascii", newline="\n")

    Log(stream, VirtualClock()).call(Origin("COM1", 2400), '\x1b[2J|04Zoë"\nx', 61.2, "a\nb")

    assert stream.buffer.getvalue() == b'1991-09-16 00:00:00 COM1 2400 "Zo?\\" x" 61s a b\n'
