import pytest

from games.kit.door import Colour, Door
from games.kit.limits import LimitReached
from hal import Hangup
from tests.games.kit.caller import Caller, shown, terminal


def call(program, *steps, **terms):
    def main(pc):
        with Door(pc) as door:
            return program(door)

    return Caller(*steps, **terms).run(main)


def ask(door):
    door.colour(Colour.LIGHT_GREEN)
    door.write("Amount? ")
    return door.read_line(5)


def ask_over_a_status_bar(door):
    door.status("Ann")
    door.goto(10, 5)
    return ask(door)


def paint(door):
    door.clear()
    door.goto(3, 10)
    door.colour(Colour.YELLOW, Colour.BLUE)
    door.write("Hi")
    door.clear_line()
    door.write("\nthere")


def test_the_public_names_are_these():
    assert {name for name in vars(Door) if not name.startswith("_")} == {
        *("write", "show", "colour", "goto", "clear", "clear_line", "status"),
        *("read_key", "choose", "read_line", "pause", "wait", "minutes_left"),
        *("move_to", "next_key", "is_key_held"),
        *("paint", "size_of", "play", "offer", "hot_key", "has_mouse", "has_suits"),
    }


def test_text_lands_where_and_how_it_was_asked_for():
    caller = call(paint)
    screen = terminal(caller.received)

    cell = screen.buffer[2][9]
    assert (cell.data, cell.fg, cell.bold, cell.bg) == ("H", "brown", True, "blue")
    assert screen.display[3].startswith("there")
    assert caller.received.endswith(b"\x1b[0m")


def test_a_caller_without_ansi_gets_only_the_text():
    assert call(paint, ansi=False).received == b"\r\nHi\r\nthere"


def test_text_goes_out_as_cp437_without_ffh_or_0ch():
    caller = call(lambda door: door.write("─♥♦♣♠é\xa0\fČЖ"), ansi=False)

    assert caller.received == b"\xc4\x03\x04\x05\x06\x82  C?"


@pytest.mark.parametrize(
    "mistake",
    [
        lambda door: door.goto(0, 1),
        lambda door: door.goto(1, 80),
        lambda door: door.colour(Colour.BLACK, Colour.WHITE),
    ],
)
def test_what_a_terminal_cannot_do_is_an_error(mistake):
    with pytest.raises(ValueError):
        call(mistake)


@pytest.mark.parametrize("steps", [["100\r\n"], ["100\r\0"], ["100\r", "\n"], ["100\r", "\0"]])
def test_enter_is_one_key_even_when_split_over_two_reads(steps):
    caller = call(lambda door: (door.read_line(), door.read_line()), *steps, "7\r")

    assert caller.result == ("100", "7")


@pytest.mark.parametrize("backspace", ["\x7f", "\x08"])
def test_either_backspace_erases_with_bs_space_bs(backspace):
    caller = call(ask, f"{backspace}19{backspace}0\r", ansi=False)

    assert (caller.result, caller.received) == ("10", b"Amount? 19\b \b0\r\n")


def test_a_line_takes_no_control_keys_and_stops_at_its_limit():
    assert call(ask, "a\x1b[Ab\x03\x07cdefgh\r").result == "abcde"


def test_escape_alone_is_a_key_once_nothing_follows():
    assert call(Door.read_key, "\x1b").result == "\x1b"


def test_an_arrow_that_comes_a_byte_at_a_time_is_one_key():
    assert call(Door.read_key, "\x1b", "[", "A", patience=0.03).result == "up"


def test_choose_ignores_other_keys():
    caller = call(lambda door: door.choose("yn"), "x\r\x1b[Dn", ansi=False)

    assert (caller.result, caller.received) == ("N", b"N")


def test_a_pause_asks_for_any_key_and_then_takes_its_prompt_away():
    caller = call(Door.pause, "x")

    assert "any key" in caller.screens[0]
    assert not shown(caller.received).strip()


@pytest.mark.parametrize(("key", "seconds"), [("x", 2), ("\r", 30)])
def test_a_key_but_not_enter_cuts_a_wait_short_and_neither_is_lost(key, seconds):
    caller = call(lambda door: (door.wait(30), door.read_key())[1], key, 60)

    assert (caller.result, round(caller.pc.now)) == (key, seconds)


@pytest.mark.parametrize("program", [ask, lambda door: door.wait(600)])
def test_a_hang_up_ends_a_read_or_a_wait_at_once(program):
    caller = call(program)

    assert isinstance(caller.ended_by, Hangup)
    assert caller.pc.now < 3


@pytest.mark.parametrize("program", [ask, ask_over_a_status_bar])
def test_an_idle_caller_is_warned_and_then_shown_out(program):
    caller = call(program, 180, 600, idle_seconds=200)

    assert "Are you there?" in caller.screens[1]
    assert "too long" in shown(caller.received)
    assert isinstance(caller.ended_by, LimitReached)
    assert caller.pc.now == pytest.approx(200, abs=1.5)


def test_a_key_is_activity_but_a_terminals_reply_is_not():
    caller = call(ask, 148, "1", 100, "\x1b[24;80R", 600, idle_seconds=200)

    assert caller.pc.now == pytest.approx(350, abs=2)


def test_time_runs_out_after_a_warning_however_busy_the_caller():
    caller = call(ask, *"1\b" * 100, minutes=3)

    assert caller.text.count("nearly up") == 1
    assert caller.text.endswith("Your time is up.\r\n")
    assert caller.pc.now == pytest.approx(180, abs=1.5)


@pytest.mark.parametrize("program", [ask, ask_over_a_status_bar])
def test_typing_carries_on_in_place_after_a_warning(program):
    caller = call(program, "129\b", 180, "3", idle_seconds=200)
    screen = terminal(caller.moments[-1])

    assert screen.display[screen.cursor.y].strip() == "Amount? 123"
    assert screen.buffer[screen.cursor.y][screen.cursor.x - 1].fg == "green"
    assert "Are you there?" not in screen.display[23]


def test_the_status_bar_counts_the_minutes_down():
    caller = call(ask_over_a_status_bar, 65, minutes=10)

    bars = [screen.split("\n")[23].split() for screen in caller.screens]
    assert bars == [["Ann", "10", "minutes", "left"], ["Ann", "9", "minutes", "left"]]


def test_more_than_the_drivers_buffer_reaches_a_slow_caller_before_the_door_closes():
    caller = call(lambda door: door.write("x" * 9000), ansi=False, baud=2400)

    assert caller.received == b"x" * 9000


def test_a_caller_who_stops_reading_meets_the_idle_limit():
    def flood(pc):
        with Door(pc) as door:
            pc.interrupt(0x14, ax=0x1002)  # transmitter off
            while True:
                door.write("x" * 100)

    caller = Caller(600, idle_seconds=20).run(flood)

    assert isinstance(caller.ended_by, LimitReached)
    assert caller.pc.now < 30
