"""Both games, and programs of our users, on models of the terminals that callers have."""

import re

import pytest

from games.kit.door import Door
from hal.screens.terminal import Terminal
from retro import Program
from retro.programs.invocation import Invocation
from retro.programs.monte_carlo import MONTE_CARLO
from retro.programs.red_or_black import RED_OR_BLACK
from tests.retro.session.calls import call
from tests.support import terminal_models as models
from tests.support.terminal_models import MLTERM, PUTTY, PUTTY_THROUGH_ENIGMA, SYNCTERM, XTERM

DEAL_1 = Invocation(MONTE_CARLO, {"deal": 1})


def nothing(caller):
    yield 60


@pytest.mark.parametrize("name", ["SYNCTERM", "MLTERM", "XTERM", "FOOT"])
def test_sixel_stays_exact_from_move_to_move(tmp_path, name):
    def script(caller):
        yield 3
        for keys in ("\x1b[C", "\x1b[B", " ", "o", "\x1b"):
            assert caller.sees_the_frame()
            yield keys
        assert caller.sees_the_frame()

    assert call(getattr(models, name), DEAL_1, script, tmp_path).is_done


def test_all_64_colours_in_turn_need_only_a_vt340s_16_registers(tmp_path):
    def main(pc):
        pc.interrupt(0x10, ax=0x10)
        for x in range(16):
            pc.interrupt(0x10, ax=0x0C00 | x, cx=x, dx=0)
        for first in range(0, 64, 7):
            for index in range(1, 8):
                pc.interrupt(0x10, ax=0x1000, bl=index, bh=(first + index) % 64)
            pc.interrupt(0x16, ah=0)

    def script(caller):
        for _ in range(9):
            assert caller.sees_the_frame()
            yield "x"

    caller = call(SYNCTERM, Program(main), script, tmp_path)
    assert caller.is_done and set(caller.registers) == set(range(16))


@pytest.mark.parametrize(("habits", "report"), [(SYNCTERM, "496;57"), (MLTERM, "50;3")])
def test_a_click_is_in_pixels_where_the_terminal_has_them(tmp_path, habits, report):
    def script(caller):
        assert (1016 in caller.modes) == (habits is SYNCTERM)
        yield f"\x1b[<0;{report}M"
        mouse = caller.pc.interrupt(0x33, ax=3)
        # In mlterm the cell's middle is 495, 55, and the picture is 672x504 and starts at 60.
        scaled = (495 - 60) * 640 // 672, 55 * 350 // 504
        assert (mouse.cx, mouse.dx) == ((495, 56) if habits is SYNCTERM else scaled)

    def main(pc):
        pc.interrupt(0x10, ax=0x10)
        pc.interrupt(0x33, ax=0)
        pc.wait(99)

    assert call(habits, Program(main), script, tmp_path).is_done


@pytest.mark.parametrize("delay", [0, 1.5])
@pytest.mark.parametrize(("habits", "suits"), [(PUTTY_THROUGH_ENIGMA, "HDCS"), (SYNCTERM, "♥♦♣♠")])
def test_a_door_sends_suits_only_to_a_terminal_that_draws_them(tmp_path, habits, suits, delay):
    def script(caller):
        yield from (" ", "p5\rr", 15)
        assert re.search(f"[2-9][{suits}] ", caller.text) and "█" in caller.text
        assert "Turns 4" in caller.text and "P/D/H/S/Q)?" in caller.text
        assert (b"\x05" in caller.received) == habits.draws_suits

    assert call(habits, RED_OR_BLACK, script, tmp_path, door=True, delay=delay).is_done


def test_what_a_slow_putty_types_before_it_is_known_is_dropped(tmp_path):
    keys = []

    def main(pc):
        with Door(pc) as door:
            door.write("♣♣")
            keys.append(door.read_key())

    script = lambda caller: iter(["x", 9])  # noqa: E731
    program = Program(main, fossil=True)
    caller = call(PUTTY_THROUGH_ENIGMA, program, script, tmp_path, door=True, delay=1.5)

    assert b"\x05" in caller.received and (keys, caller.text.strip()) == (["x"], "CC")


@pytest.mark.parametrize("door", [True, False])
def test_putty_types_nothing_into_monte_carlo_in_cp437(tmp_path, door):
    def script(caller):
        yield from (3, "1415", 2)
        assert "9C" in caller.text and "Score 2" in caller.text

    assert b"\x05" not in call(PUTTY_THROUGH_ENIGMA, DEAL_1, script, tmp_path, door=door).received


@pytest.mark.parametrize("door", [True, False])
@pytest.mark.parametrize(
    ("name", "clicks", "music"),
    [("SYNCTERM", 1, 1), ("XTERM", 1, 0), ("PUTTY", 1, 0), ("TMUX", 1, 0), ("MINICOM", 0, 0)],
)
def test_a_door_can_learn_about_clicks_and_music(tmp_path, name, clicks, music, door):
    found = []
    program = Program(lambda pc: found.append(Terminal.of(pc)), fossil=True)
    call(getattr(models, name), program, nothing, tmp_path, door=door)

    assert (found[0].mouse, found[0].music) == (clicks, music)


@pytest.mark.parametrize(("keys", "seconds"), [("q", 2), ("q\r\n", 2), ("qx", 0)])
def test_a_doors_goodbye_stays_until_a_key_or_for_two_seconds(tmp_path, keys, seconds):
    def script(caller):
        yield " "
        caller.quit_at = caller.clock.now()
        yield from (keys, 60)

    caller = call(SYNCTERM, RED_OR_BLACK, script, tmp_path, door=True)

    assert "Au revoir! You leave with $1,000." in caller.text and "Quit" not in caller.text
    assert seconds <= caller.clock.now() - caller.quit_at < seconds + 0.5


def test_the_goodbye_also_stays_where_a_menu_will_follow_it(tmp_path):
    def script(caller):
        yield from (3, " ")
        caller.quit_at = caller.clock.now()
        yield from ("q", 60)

    caller = call(SYNCTERM, RED_OR_BLACK, script, tmp_path, in_menu=True)

    assert 2 <= caller.clock.now() - caller.quit_at < 2.5


@pytest.mark.parametrize("habits", [XTERM, PUTTY], ids=["sixel", "ansi"])
def test_quitting_leaves_the_terminal_clean(tmp_path, habits):
    def script(caller):
        yield from (3, "q", 60)

    caller = call(habits, DEAL_1, script, tmp_path)

    assert not (caller.is_done or caller.text.strip() or caller.has_pixels or caller.modes)
    cursor = caller.screen.cursor
    assert (cursor.x, cursor.y, cursor.hidden, cursor.attrs.bg) == (0, 0, False, "default")


def test_what_a_program_printed_at_its_cursor_stays(tmp_path):
    def main(pc):
        pc.interrupt(0x10, ah=0x0E, al=pc.interrupt(0x16, ah=0).al)

    def script(caller):
        yield from ("Z", 60)

    assert call(PUTTY, Program(main), script, tmp_path).text.strip() == "Z"


def test_xterm_is_asked_to_send_alt_as_escape_but_a_door_gets_two_keys(tmp_path):
    keys = []

    def script(caller):
        yield from ("\x1bx\x1b[1;5D", 60)

    def local(pc):
        keys.extend(pc.interrupt(0x16, ah=0).ax for _ in range(2))

    def door(pc):
        with Door(pc) as it:
            keys.extend(it.read_key() for _ in range(3))

    assert b"\x1b[?1036h" in call(XTERM, Program(local), script, tmp_path).received
    call(XTERM, Program(door, fossil=True), script, tmp_path)
    assert keys == [0x2D00, 0x7300, "\x1b", "x", "left"]


def write_dark_grey(pc):
    pc.interrupt(0x14, ah=4)
    for byte in b"\x1b[1m\x1b[30mA\x1b[22mB":
        pc.interrupt(0x14, ah=1, al=byte)
    pc.wait(1)


def draw_dark_grey(pc):
    pc.write(0xB8000, b"A\x08B\x10")


@pytest.mark.parametrize(
    "program", [Program(write_dark_grey, fossil=True), Program(draw_dark_grey)]
)
def test_dark_grey_is_not_left_to_bold_which_foot_draws_as_black(tmp_path, program):
    row = call(models.FOOT, program, nothing, tmp_path, screen="ansi").screen.buffer[0]

    assert [(row[it].data, row[it].fg) for it in (0, 1)] == [("A", "brightblack"), ("B", "black")]


@pytest.mark.parametrize("habits", [XTERM, PUTTY, PUTTY_THROUGH_ENIGMA, SYNCTERM])
def test_a_door_that_owns_the_terminal_clears_the_screen_as_ansi_sys_does(tmp_path, habits):
    program = Program(
        lambda pc: pc.buffers.send(b"one\r\ntwo\x1b[2Jthree"), fossil=True, owns_terminal=True
    )
    caller = call(habits, program, nothing, tmp_path)

    if habits is SYNCTERM:  # It homes the cursor by itself, so it gets the door's own bytes.
        assert caller.received.endswith(b"two\x1b[2Jthree")
    else:
        assert caller.text.startswith("three")
