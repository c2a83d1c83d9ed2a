"""Keys by name and with a time-out, held keys, and mistakes in a door's arguments."""

import math

import pytest

from games.kit.door import Colour, Door, Hotspot, Stroke, pop_up
from hal import Machine, null_modem
from tests.games.kit.caller import shown
from tests.games.kit.test_door import call


def test_keys_have_the_names_that_a_local_program_knows():
    caller = call(lambda door: [door.next_key() for _ in range(7)], "\r\b\t a\x1b[A", "\x1b")

    assert caller.result == ["enter", "backspace", "tab", "space", "a", "up", "escape"]


def test_a_timed_read_gives_none_after_that_long_or_else_the_key_at_once():
    def read(door):
        return [(door.next_key(seconds), round(door._pc.now)) for seconds in (1, 60, 0, 0)]

    assert call(read, "ab").result == [(None, 1), ("a", 2), ("b", 2), (None, 2)]


def test_a_time_out_is_no_sign_of_life():
    def poll(door):
        while True:
            door.next_key(0.1)

    assert "No key was pressed" in call(poll, 600, idle_seconds=20).text


def test_a_read_that_nothing_can_end_fails_as_int_16h_does():
    with pytest.raises(TimeoutError), Door(Machine(null_modem()[0])) as door:
        door.read_key()


def test_a_hot_key_may_be_given_by_its_name():
    def read(door):
        with door.hot_key("escape", lambda: door.write("caught")):
            return door.read_key()

    caller = call(read, "\x1b", "x")

    assert (caller.text, caller.result) == ("caught", "x")


@pytest.mark.parametrize(
    ("gaps", "held"),
    [
        ([0.5, 0.03, 0.03], [False, True, True, True]),
        ([1.0, 0.1, 0.1, 2.0], [False, True, True, True, False]),
        ([0.4, 0.4, 0.4], [False] * 4),
    ],
    ids=["held", "held and pressed again", "tapped"],
)
def test_a_held_key_is_told_from_a_tapped_one(gaps, held):
    steps = [step for gap in gaps for step in (gap, "a")]

    def read(door):
        return [door.next_key() and door.is_key_held() for _ in held]

    assert call(read, "a", *steps, 9, patience=0.001).result == held


def test_places_count_from_0_with_the_column_first():
    def draw(door):
        door.move_to(3, 1)
        door.write("a")
        door.paint([Stroke.at(5, 0, "b", Colour.GREY)])

    assert shown(call(draw).received).split("\n")[:2] == ["     b", "   a"]
    assert Hotspot.at(5, 0, "k", 2) == Hotspot("k", row=1, column=6, width=2)


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda door: door.show("TITLE.ANS"), "`content`.*read_bytes"),
        (lambda door: door.write(5), "`text`"),
        (lambda door: door.write(b"hi"), "`text`"),
        (lambda door: door.colour("red"), "`foreground`"),
        (lambda door: door.colour(Colour.RED, 16), "`background`"),
        (lambda door: door.goto(math.inf, 1), "row inf"),
        (lambda door: door.move_to(1.5, 1), "column 1.5"),
        (lambda door: door.status(None), "`text`"),
        (lambda door: door.choose(123), "`letters`"),
        (lambda door: door.choose(""), "`letters`"),
        (lambda door: door.read_line("Name? "), "`limit`"),
        (lambda door: door.pause(2), "`prompt`"),
        (lambda door: door.wait("2"), "`seconds`"),
        (lambda door: door.next_key(math.nan), "`seconds`"),
        (lambda door: door.play(440), "`tune`"),
        (lambda door: door.paint(Stroke(1, 1, "a", Colour.RED)), "`picture`"),
        (lambda door: door.paint([Stroke(1, 1, 5, Colour.RED)]), "`text`"),
        (lambda door: door.offer(["Q"]), "`buttons`"),
        (lambda door: door.hot_key("q", "quit").__enter__(), "`action`"),
        (lambda door: pop_up(door, "Pick", "ab"), "`choices`"),
        (lambda door: pop_up(door, "Pick", ["a" * 80]), "outside|does not fit"),
    ],
)
def test_a_wrong_argument_is_named(mistake, named):
    with pytest.raises((TypeError, ValueError), match=named):
        call(mistake)
