"""Handing a line from one program to the next, and back to its owner."""

import json
import signal
import sys
import time

import pytest

from games.redorblack import store
from tests.support.programs import RETRO, need, retro, running
from tests.support.terminal import PtyTerminal


def coups(folder):
    with store.open_store(folder) as file, file.reading() as db:
        return db.execute("SELECT black, red FROM coups").fetchall()


def piped(folder, keys, *command):
    options = "--line", "stdio", "--screen", "ascii", "--user", "Ann", "--data", folder
    return retro(*command, *options, input=keys)


def test_keys_typed_ahead_at_the_menu_reach_the_game(tmp_path):
    piped(tmp_path, "2 p5\rrqq")

    assert len(coups(tmp_path)) == 1


def test_the_line_feed_of_a_cr_lf_is_no_key_for_the_next_program(tmp_path):
    script = """
from games.kit.door import Door
from retro import Program
from retro.session.connection import connect
from retro.session.session import Session
from retro.session.settings import SessionSettings

settings = SessionSettings(line="stdio", screen="ascii", charset="ascii")
with Session(connect(settings), settings) as session:
    session.ask(Program(lambda pc: Door(pc).read_line(), fossil=True))
    exit(session.ask(Program(lambda pc: pc.interrupt(0x16, ah=0).al)))
"""
    with PtyTerminal() as terminal:
        terminal.send("name\r\nx")
        with running(
            sys.executable, "-c", script, stdin=terminal.slave, stdout=terminal.slave
        ) as child:
            assert terminal.exit_status(child) == ord("x")


def test_a_game_that_starts_again_for_a_late_terminal_has_a_new_shoe(tmp_path):
    with PtyTerminal(answers=False) as terminal:
        options = "--user", "Ann", "--data", tmp_path, "--line", terminal.path
        with running(*RETRO, "rob", *options):
            terminal.expect("any key")
            terminal.send(" d50\rp1\rr")
            terminal.expect("Turns 4")
            terminal.screen.write_process_input = terminal.send
            terminal.send("\x1b[1;1R")
            terminal.expect("█")
            terminal.send(" p1\rr")
            terminal.expect("Turns 3")

    assert len(set(coups(tmp_path))) == 2


def test_a_terminal_that_answers_slowly_still_gets_its_character_set(tmp_path):
    with PtyTerminal("utf8") as terminal:
        due = []
        terminal.screen.write_process_input = lambda text: due.append(
            (time.monotonic() + 1.5, text)
        )

        def shows_a_suit():
            while due and due[0][0] < time.monotonic():
                terminal.send(due.pop(0)[1])
            return "7♦" in terminal.text

        with running(*RETRO, "mc", "--deal", 1, "--data", tmp_path, "--line", terminal.path):
            terminal.until(shows_a_suit)


@pytest.mark.posix("a pty or termios")
def test_ctrl_c_restores_the_terminal_on_a_paced_line(tmp_path):
    with PtyTerminal("utf8") as terminal:
        command = *RETRO, "mc", "--deal", 1, "--data", tmp_path, "--line", "stdio", "--baud", 38400
        with running(*command, stdin=terminal.slave, stdout=terminal.slave) as game:
            terminal.expect("left")
            terminal.send("\x03")
            assert terminal.exit_status(game) == 0

    assert not terminal.screen.cursor.hidden
    assert b"?1000l" in terminal.received


def test_under_nohup_a_game_on_a_cable_outlives_the_sysops_terminal(tmp_path):
    need("nohup")
    with PtyTerminal("utf8") as terminal:
        command = *RETRO, "mc", "--deal", 1, "--data", tmp_path, "--line", terminal.path
        with running("nohup", *command, cwd=tmp_path) as game:
            terminal.expect("27 left")
            game.send_signal(signal.SIGHUP)
            terminal.send("1415")
            terminal.expect("Score 2")


@pytest.mark.posix("ps or sh")
def test_a_program_that_reads_no_keys_ends_with_its_pipe():
    script = "import retro; retro.run(lambda pc: pc.wait(9999))"
    with PtyTerminal() as terminal:
        command = (
            "sh",
            "-c",
            'echo x | "$0" -c "$1" --line stdio --screen ansi',
            sys.executable,
            script,
        )
        with running(*command, stdout=terminal.slave) as child:
            assert terminal.exit_status(child) == 0


def test_a_journal_holds_the_sysops_art_in_any_letter_case(tmp_path):
    (tmp_path / "robopen.asc").write_text("Our own title\n")
    piped(tmp_path, " q", "rob", "--record", tmp_path / "journal")

    start = json.loads((tmp_path / "journal").read_text().splitlines()[0])["start"]
    assert set(start["files"]) == {"ROBOPEN.ASC"}


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_journal_that_cannot_be_written_costs_no_game(tmp_path):
    result = piped(tmp_path, " p5\rrq", "rob", "--record", "/dev/full")

    assert len(coups(tmp_path)) == 1
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "No space left" in result.stderr


@pytest.mark.parametrize("game", [["rob"], ["mc", "/LCD"], []])
@pytest.mark.posix("POSIX signals")
def test_a_white_terminal_is_never_left_to_its_own_colours_until_the_end(tmp_path, game):
    with PtyTerminal("utf8") as terminal:
        options = "--data", tmp_path, "--line", terminal.path
        with running(*RETRO, *game, *options) as child:
            terminal.expect("1991")
            rows = terminal.screen.buffer.values()
            drawn = [cell for row in rows for cell in row.values() if cell.data != " "]
            assert not [cell for cell in drawn if "default" in (cell.fg, cell.bg)]
            child.terminate()
            assert terminal.exit_status(child) == 0

    assert b"37;40m\x1b[2J" in terminal.received
    assert terminal.screen.cursor.attrs.bg == "default"


@pytest.mark.posix("a pty or termios")
def test_a_small_terminal_of_ones_own_is_named(tmp_path):
    with PtyTerminal("utf8") as terminal:
        terminal.screen.resize(20, 70)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal.slave)
        with running(*RETRO, "mc", "--data", tmp_path, **streams) as game:
            assert terminal.exit_status(game) == 1

    assert "this terminal is 70x20" in terminal.text


def test_enter_at_a_plain_terminal_takes_a_game_over_from_retro_term(tmp_path):
    with PtyTerminal("utf8") as terminal:
        as_retro_term = {"\x1b[?6c": "\x1b[=82;72;65;76;1c"}
        terminal.screen.write_process_input = lambda it: terminal.send(as_retro_term.get(it, it))
        with running(*RETRO, "mc", "--deal", 1, "--data", tmp_path, "--line", terminal.path):
            terminal.until(lambda: terminal.received.count(b"\x1b_") >= 4)  # an offer a second
            as_retro_term.clear()
            terminal.send("\r")
            terminal.expect("27 left")


def test_a_door_that_retries_on_any_exception_still_ends_at_a_hangup():
    script = """
from games.kit.door import Door
from retro import run

def main(pc):
    with Door(pc) as door:
        while True:
            try:
                int(door.read_line())
            except Exception:
                door.write("Not a number")

run(main, fossil=True, argv=["--line", "stdio", "--screen", "ascii"])
"""
    with running(sys.executable, "-c", script) as door:
        assert door.wait(30) == 0


def test_a_file_of_another_kind_is_not_overwritten(tmp_path):
    piped(tmp_path, " p5\rrq", "rob")
    for option in ("--record", "--screenshot"):
        assert "it exists" in piped(tmp_path, "", "rob", option, tmp_path / "ROB.DAT").stderr

    assert len(coups(tmp_path)) == 1
