"""Strokes, clicks, music and hot keys. The sequences are from xterm's and SyncTERM's manuals."""

import pytest

from games.kit.door import Colour, Door, Hotspot, Stroke
from tests.games.kit.caller import SYNCTERM, XTERM, Caller, click, terminal

ACE = [Stroke(3, 5, "A", Colour.RED, Colour.WHITE)]
YES = [Hotspot("y", 2, 10, 3, 2)]


def run(program, *steps, **terms):
    def main(pc):
        with Door(pc) as door:
            return program(door)

    return Caller(*steps, **terms).run(main)


@pytest.mark.parametrize("first", list(Colour))
def test_each_stroke_has_its_own_place_and_colours_whatever_came_before(first):
    picture = []
    for column, second in enumerate(Colour):
        picture.append(Stroke(4, 3 * column + 1, "a", first, Colour(first + column & 7)))
        picture.append(Stroke(4 + column % 3, 3 * column + 2, "b", second, Colour(column % 3)))

    def slowly(door):
        for row, column, text, *colours in picture:
            door.goto(row, column)
            door.colour(*colours)
            door.write(text)

    def cells(program):
        rows = terminal(run(program).received.replace(b"[0", b"[0;37;40")).buffer
        return [rows[row - 1][column - 1] for row, column, *_ in picture]

    assert cells(lambda door: door.paint(picture)) == cells(slowly)


@pytest.mark.parametrize(
    ("kind", "sent"),
    [
        (None, b"\x1b[3;5H\x1b[0;31;47mA"),
        (XTERM, b"\x1b[3;5H\x1b[0;31;107mA"),
        (SYNCTERM, b"\x1b[?33h\x1b[?35h\x1b[3;5H\x1b[0;31;47;5mA"),
    ],
)
def test_a_bright_background_is_sent_as_the_terminal_knows_it(kind, sent):
    caller = run(lambda door: door.paint(ACE), kind=kind)

    assert caller.received.startswith(sent) and caller.result == len(sent)
    assert (b"\x1b[?33l" in caller.received) == (kind is SYNCTERM)


def test_a_stroke_past_column_79_is_refused():
    with pytest.raises(ValueError, match="column 80"):
        run(lambda door: door.paint([Stroke(1, 79, "ab", Colour.RED)]))


def test_a_caller_without_ansi_is_sent_none_of_it():
    def everything(door):
        door.paint(ACE)
        door.play("C")
        door.offer(YES)

    assert run(everything, kind=SYNCTERM, ansi=False).received == b""


@pytest.mark.parametrize(
    ("mouse", "key"),
    [
        (click(2, 10), "y"),
        (click(3, 12), "y"),
        (click(2, 13), "."),
        (click(4, 10), "."),
        (click(9, 9, button=2), "\x1b"),
        ("\x1b[<0;10;2M\x1b[<0;40;2m", "."),
    ],
)
def test_a_click_types_the_keys_of_the_button_on_which_it_begins_and_ends(mouse, key):
    caller = run(lambda door: door.offer(YES) or door.read_key(), mouse + ".", kind=XTERM)

    assert caller.result == key
    assert caller.received.index(b"\x1b[?1000h") < caller.received.index(b"\x1b[?1000l")


def test_a_program_that_offers_no_buttons_gets_no_clicks():
    caller = run(Door.read_key, click(1, 1, button=2) + ".", kind=XTERM)

    assert caller.result == "." and b"?1000" not in caller.received


def test_a_hot_key_acts_within_a_read_and_only_in_its_block():
    def program(door):
        with door.hot_key("!", door.clear):
            door.write("Name? ")
            name = door.read_line()
        return name, door.read_key()

    caller = run(program, "A!l", "\r!")

    assert caller.result == ("Al", "!")
    assert caller.screens[1].strip() == "Name? Al" and b"\x1b[2J" in caller.received
