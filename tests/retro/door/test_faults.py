"""Faults that other doors have had, each against a real process."""

import signal
import sys

import pyte
import pytest

from hal.cp437 import CP437
from tests.retro.door.board import DOOR32, MENU, Board, finish, reach_menu, reach_wager
from tests.support.programs import environment
from tests.support.terminal import PtyTerminal

if sys.platform != "win32":
    import termios

BET = "on Red, Black, Couleur or Inverse"

SIGNALS = pytest.mark.posix("POSIX signals")


@pytest.fixture
def board(tmp_path):
    return Board(tmp_path)


@pytest.fixture
def port():
    """The BBS holds it open, at a speed that is not pyserial's default."""
    with PtyTerminal() as caller:
        settings = termios.tcgetattr(caller.slave)
        settings[2] |= termios.HUPCL
        settings[4:6] = termios.B115200, termios.B115200
        termios.tcsetattr(caller.slave, termios.TCSANOW, settings)
        yield caller


def test_type_2_with_handle_minus_1_plays_on_stdio(board):
    board.drop("enigma-door32")
    with board.on_pty() as (caller, door):
        reach_menu(caller)
        assert "Welcome, Night Heron." in caller.text
        finish(caller, door)


@pytest.mark.posix("an inherited socket or descriptor")
def test_an_inherited_socket_gets_every_prompt_while_stdin_is_the_null_device(board):
    def with_blank_twelfth_line(handle):
        return {1: 2, 2: handle, 12: "\n"}

    with board.on_inherited_socket(handle_lines=with_blank_twelfth_line) as (caller, door, _):
        reach_wager(caller)
        caller.send("5\r")
        caller.expect(f"$5 {BET}")
        finish(caller, door)


@pytest.mark.parametrize("minutes", [32767, 1440])
def test_a_long_time_limit_leaves_the_status_line_whole(board, minutes):
    board.drop(DOOR32, {9: minutes})
    with board.on_pty() as (caller, door):
        reach_menu(caller)
        assert caller.screen.display[23].split() == ["moth", str(minutes), "minutes", "left"]
        finish(caller, door)


def test_callers_without_an_alias_are_two_players(board):
    board.drop("synchronet-doorsys-31")  # blank
    board.run()
    board.drop("gap-doorsys-31-ctrl-z")  # absent
    board.run("/D")

    assert board.rows("SELECT key, name FROM players ORDER BY key") == [
        ("hal pemberton", "Hal Pemberton"),
        ("june abernathy", "JUNE ABERNATHY"),
    ]


@pytest.mark.posix("a pty or termios")
def test_a_cooked_pty_shows_typing_once_and_is_restored(board):
    with PtyTerminal(raw=False) as fresh:
        cooked = termios.tcgetattr(fresh.slave)
    with board.on_pty(raw=False) as (caller, door):
        reach_wager(caller)
        caller.send("789")
        caller.expect("? 789")
        caller.send("\r")
        caller.expect(BET)
        assert caller.received.replace(b"$789", b"").count(b"789") == 1
        finish(caller, door)
        assert termios.tcgetattr(caller.slave) == cooked


def test_a_utf8_locale_still_puts_cp437_on_the_wire(board):
    with board.on_pty(env=environment(LANG="C.UTF-8", LC_ALL="C.UTF-8")) as (caller, _):
        reach_menu(caller)
        caller.send("s")
        caller.expect("any key")
        assert b"\xc4" * 8 in caller.received
        assert "─".encode() not in caller.received


class EagerScreen(pyte.Screen):
    """Fails on whatever would make a terminal wrap at once, or scroll."""

    def draw(self, data):
        assert self.cursor.x + len(data) < 80, f"column 80 is written by {data!r}"
        super().draw(data)

    def index(self):
        assert self.cursor.y < 23, "\n".join(["the screen scrolls:", *self.display])
        super().index()


def test_no_screen_wraps_or_scrolls_on_80_by_24(board):
    board.drop(DOOR32, {7: "W" * 60})
    board.run("--date", "1991-08-31", keys=" p100\rr q")
    sent = board.run("--date", "1991-09-02", "/T1", keys=" d50\rp1\rcpy1\ris h    q").stdout

    text = "".join(CP437[byte] if byte > 127 or 2 < byte < 7 else chr(byte) for byte in sent)
    pyte.Stream(EagerScreen(80, 24)).feed(text)
    assert all(words in text for words in ("make-up day", "THE COUP", "Au revoir"))


def test_the_door_exits_when_the_pty_closes_at_the_wager(board):
    with board.on_pty("--idle", 0) as (caller, door):
        reach_wager(caller)
        caller.hang_up()
        assert door.wait(30) == 0
    assert (board.rows("SELECT key FROM players"), board.rows("SELECT * FROM months")) == (
        [("moth",)],
        [],
    )
    assert board.log == ""


@pytest.mark.parametrize(
    "loss", ["pty", *(pytest.param(it, marks=SIGNALS) for it in ("SIGHUP", "SIGTERM"))]
)
def test_a_coup_is_settled_when_the_caller_goes_during_the_deal(board, loss):
    with board.on_pty("--idle", 0) as (caller, door):
        reach_wager(caller)
        caller.send("100\rr")
        caller.expect("$100 on Red.")
        if loss == "pty":
            caller.hang_up()
            assert door.wait(30) == 0
        else:
            door.send_signal(getattr(signal, loss))
            assert caller.exit_status(door) == 0
            assert b"Red wins" not in caller.received and b"Black wins" not in caller.received
    [(gain,)] = board.rows("SELECT gain FROM coups")
    assert gain and board.rows("SELECT bankroll FROM months") == [(1000 + gain,)]


def test_cr_lf_and_cr_nul_are_one_enter_even_when_split(board):
    with board.on_pty() as (caller, door):
        reach_menu(caller)
        for enter, rest in [("\r\n", ""), ("\r\0", ""), ("\r", "\n"), ("\r", "\0")]:
            caller.send(f"p0{enter}")
            caller.expect("Type a whole number")
            caller.send(f"{rest}100{enter}")  # a second Enter would have backed out of the wager
            caller.expect(f"$100 {BET}")
            caller.send(f"{rest}q")
            caller.expect(MENU)
        finish(caller, door)


@pytest.mark.parametrize("erase", ["\x7f", "\b"])
def test_either_backspace_erases(board, erase):
    sent = board.run(keys=f" p19{erase}0\rr q").stdout

    assert b"19\b \b0" in sent
    assert board.rows("SELECT wager FROM coups") == [(10,)]


@pytest.mark.posix("an inherited socket or descriptor")
def test_telnet_commands_are_no_keys_and_get_no_reply(board):
    with board.on_inherited_socket() as (caller, door, _):
        reach_wager(caller)
        caller.send(b"1\xff\xf12\xff\xfb\x1f\xff\xfa\x1f\x00P\x007\xff\xf03\r")
        caller.expect(f"$123 {BET}")
        finish(caller, door)
        assert b"\xff" not in caller.received


@pytest.mark.posix("a pty or termios")
def test_a_port_whose_dcd_is_never_high_plays(board, port):
    with board.on_port(caller=port) as door:
        reach_wager(port)
        port.send("7\r")
        port.expect(f"$7 {BET}")
        finish(port, door)


@pytest.mark.posix("a pty or termios")
def test_the_door_saves_and_exits_when_dcd_falls(board, port):
    (board.folder / "DCD").touch()
    with board.on_port("--idle", 0, caller=port) as door:
        reach_wager(port)
        port.send("100\rr")
        port.expect("$100 on Red.")
        (board.folder / "DCD").unlink()
        assert port.exit_status(door) == 0
    assert board.rows("SELECT coups FROM months") == [(1,)]


@pytest.mark.posix("a pty or termios")
def test_the_idle_limit_ends_a_call_with_dcd_stuck_high_and_no_telnet_byte_is_sent(board, port):
    (board.folder / "DCD").touch()
    with board.on_port("--idle", 1, caller=port) as door:
        assert port.exit_status(door) == 0
    assert "No key was pressed for too long." in port.text
    assert b"\xff" not in port.received


@pytest.mark.posix("a pty or termios")
def test_a_port_that_the_bbs_holds_keeps_its_dtr_and_its_speed(board, port):
    import fcntl

    fcntl.flock(port.slave, fcntl.LOCK_EX)
    found = termios.tcgetattr(port.slave)
    with board.on_port(caller=port) as door:
        reach_menu(port)
        assert termios.tcgetattr(port.slave)[4:6] == [termios.B115200] * 2
        finish(port, door)

    assert set((board.folder / "DTR").read_text().split()) == {"up"}
    assert termios.tcgetattr(port.slave) == found
