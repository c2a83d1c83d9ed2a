"""DOS doors: the line, the limits, the nodes and the drop files."""

import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from hal.dos.door_machine import GRACE_SECONDS
from retro.failure import Failure
from tests.games.kit import dropfiles
from tests.hal.dos.running import build
from tests.support.programs import RETRO, running

ON_PIPES = "--line", "stdio", "--screen", "ansi", "--charset", "cp437"
KINDS = pytest.mark.parametrize("kind", ["FOSSIL", "UART"])


@pytest.fixture
def visit(start):
    return lambda *words: start("run", "--door", "--user", "Ann Lee", *words)


@pytest.fixture
def door(tmp_path):
    return build(tmp_path / "DOOR.COM")


def log_of(game):
    return (game.data / "DOS.LOG").read_text().splitlines()


@KINDS
def test_a_door_on_com2_talks_to_the_caller_and_its_own_screen_stays_private(visit, door, kind):
    game = visit(door, kind)
    game.type("abQ")

    assert (game.wait_for_exit(), game.sent, game.text) == (3, b">bc", ">bc")


@KINDS
def test_after_a_hang_up_the_door_saves(visit, door, kind):
    game = visit("--screen", "ascii", door, kind)
    game.hang_up()

    assert (door.parent / "SAVED").exists() and game.status == 4 and game.pc.now < 1


@pytest.mark.parametrize(("limit", "said"), [("time", "Your time is up"), ("idle", "No key")])
def test_at_a_limit_the_caller_is_told_and_the_carrier_drops(visit, door, limit, said):
    boards = dropfiles.copy(
        "synchronet-doorsys-31", door.parent / "bbs", {19: 1 if limit == "time" else 9}
    )
    game = visit(f"/P{boards}", "--idle", 0 if limit == "time" else 60, door, "FOSSIL")
    game.wait_for(said, seconds=61)

    assert game.pc.now >= 60 and game.wait_for_exit(3) == 4 and (door.parent / "SAVED").exists()


def test_arrow_keys_keep_a_caller_from_being_idle(visit, door):
    game = visit("--idle", 3, "--screen", "ansi", door, "FOSSIL")
    game.press(*["up"] * 60)

    assert game.status is None and game.wait_for_exit(4) == 4


def test_a_door_that_ignores_the_carrier_is_ended_after_its_time_to_save(visit, tmp_path):
    game = visit(build(tmp_path / "DEAF.COM", "again: hlt\njmp again"))
    hung_up_at = game.pc.now
    game.hang_up()

    assert game.pc.now == pytest.approx(hung_up_at + GRACE_SECONDS, abs=0.2)


def test_the_last_output_reaches_a_slow_line_whole(visit, tmp_path):
    code = "mov cx, 6000\nxor dx, dx\nmore: mov al, cl\nmov ah, 1\nint 14h\nloop more"
    line = "--baud", 9600, "--screen", "ansi", "--charset", "cp437"

    game = visit(*line, build(tmp_path / "LONG.COM", code))
    game.wait_for_exit()

    assert game.sent == bytes(n & 0xFF for n in range(6000, 0, -1))


def test_a_door_that_stops_at_a_message_for_the_sysop_gets_enter_and_is_logged(visit, tmp_path):
    game = visit(build(tmp_path / "STOPS.COM", 'SEE "No LORD.DAT, press a key"\nDOS 0800h'))
    game.wait_for_exit()

    assert game.text.strip() == "Sorry: this door did not start. Please tell the sysop."
    assert ["No LORD.DAT" in line for line in log_of(game)] == [True, True]
    assert "--console" in log_of(game)[-1]


def test_a_batch_file_gets_the_node_and_can_talk_through_com1(visit, tmp_path):
    (tmp_path / "A.BAT").write_bytes(b"@echo %1 %NODE%>COM1\r\n@pause\r\n@dir/b NODE%1>COM1\r\n")

    game = visit("--node", 12, tmp_path / "A.BAT", "{node}")
    game.wait_for_exit()

    assert game.sent.split() == b"12 12 CHAIN.TXT DOOR.SYS DORINFO1.DEF DORINFOC.DEF".split()


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege there")
def test_drop_files_are_not_written_through_a_link_that_leads_out(visit, tmp_path):
    (tmp_path / "C").mkdir()
    (tmp_path / "C" / "NODE1").symlink_to(tmp_path)

    with pytest.raises(Failure, match="cannot write the drop files"):
        visit(build(tmp_path / "C" / "DOOR.COM"))

    assert {path.name for path in tmp_path.iterdir()} <= {"C", "data"}


@contextmanager
def called(door, *options):
    command = "run", "--door", "--data", door.parent / "data", *options
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with running(*RETRO, *command, door, "F", bufsize=0, **pipes) as child:
        assert child.stdout.read(1) == b">"
        yield child


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGHUP")
def test_under_a_bbs_the_door_gets_no_password_and_saves_on_sighup(door):
    boards = door.parent / "node3"
    path = dropfiles.copy("synchronet-doorsys-31", boards, {4: 3, 14: "hunter2"})
    before = path.read_bytes()

    with called(door, f"/P{boards}") as child:
        assert not any(b"hunter2" in file.read_bytes() for file in boards.iterdir())
        child.send_signal(signal.SIGHUP)

        assert (child.wait(30), child.stderr.read()) == (4, b"")
    assert (door.parent / "SAVED").exists() and path.read_bytes() == before


@pytest.mark.parametrize("line", [r"copy \node1\*.* \ >nul", r"del \node1\*.*"])
def test_a_node_stays_taken_whatever_its_door_does_to_the_folder(door, line):
    (batch := door.with_name("START.BAT")).write_text(f"@{line}\n@door F\n")

    with called(batch, *ON_PIPES, "--user", "Ann"), called(door, *ON_PIPES, "--user", "Bob"):
        assert b"\r\nBob\r\n" in (door.parent / "NODE2" / "DOOR.SYS").read_bytes()


@pytest.mark.parametrize(
    ("name", "sent", "logged"),
    [
        ("BAD.COM", b"A\r\nSorry: this program does not work.", "invalid instruction"),
        ("NONE.COM", b"", "no program"),
    ],
)
def test_a_door_that_fails_under_a_bbs_is_logged_and_loses_no_output(tmp_path, name, sent, logged):
    build(tmp_path / "BAD.COM", "mov ax, 0141h\nxor dx, dx\nint 14h\ndb 0Fh, 0FFh")
    boards = dropfiles.copy("synchronet-doorsys-31", tmp_path / "bbs").parent
    command = *RETRO, "run", "--door", "--data", tmp_path, f"/P{boards}", tmp_path / name

    with running(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdout.read().startswith(sent) and child.wait(30) == 1
    assert logged in (tmp_path / "DOS.LOG").read_text()


def test_a_node_too_high_for_a_folders_name_is_refused(visit, door):
    with pytest.raises(Failure, match="up to 9999"):
        visit("--node", 10_000, door)


def test_two_callers_at_once_get_a_node_each(door):
    with called(door, *ON_PIPES, "--user", "Ann") as first:
        with called(door, *ON_PIPES, "--user", "Bob") as second:
            assert second.communicate(b"aQ") == (b"b", b"")
        assert first.communicate(b"xQ") == (b"y", b"")

    assert b"\r\nAnn\r\n" in (door.parent / "NODE1" / "DOOR.SYS").read_bytes()
    assert b"\r\nBob\r\n" in (door.parent / "NODE2" / "DOOR.SYS").read_bytes()
    assert first.returncode == second.returncode == 3


def test_with_console_a_door_that_uses_only_dos_talks_to_the_caller(visit, tmp_path):
    program = build(tmp_path / "CON.COM", 'SEE "Name?"\nDOS 0100h\nSEE "!"')
    game = visit("--console", program)
    game.wait_for("Name?")
    game.press("Z")

    assert (game.wait_for_exit(), game.text) == (0, "Name?\nZ!")


ECHO = "mov si, 6\nxor dx, dx\nmore: mov ah, 2\nint 14h\nmov ah, 1\nint 14h\ndec si\njnz more"


@pytest.mark.parametrize(
    ("options", "back"), [([], b"a\r bcd"), (["--clean-line"], b"a\r\0\xff\xffb")], ids=str
)
def test_a_clean_line_changes_no_byte(tmp_path, options, back):
    program = build(tmp_path / "ECHO.COM", ECHO)
    boards = dropfiles.copy("synchronet-doorsys-31", tmp_path / "bbs")
    command = *RETRO, "run", "--door", "--data", tmp_path, f"/P{boards}", *options, program

    with running(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdin.write(b"a\r\0\xff\xffbcd")
        child.stdin.flush()

        assert child.stdout.read() == back
