"""A real door and its data: namesakes, a locked file, a damaged one, and the call log."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from games.redorblack.store import open_store
from retro.cli import main
from retro.data.picture_store import Choice, remember
from retro.session import replay
from tests.games.redorblack.coups import account, win
from tests.retro.door.board import MENU, Board, finish, reach_menu
from tests.support.programs import RETRO, retro, running

NAME = "Tobias Wrenfield"  # the real name in ENiGMA½'s DOOR.SYS; its line 36 is the alias


@pytest.fixture
def board(tmp_path):
    return Board(tmp_path)


def bankroll_of(board, alias):
    board.drop("enigma-doorsys", {36: alias})
    return re.search(rb"You leave with \$([\d,]+)", board.run("--date", "1991-09-01").stdout)[1]


@pytest.mark.parametrize("stored_alias", ["quillon", None])
def test_two_users_of_one_real_name_are_two_players_and_the_stored_one_keeps_the_data(
    board, stored_alias
):
    with open_store(board.data) as store:
        win(account(store, NAME, alias=stored_alias), 500)
    # With no alias on file, the first who calls is taken for the stored player.
    order = ["moth", "quillon", "Moth"] if stored_alias else ["quillon", "moth"]

    seen = {alias: bankroll_of(board, alias) for alias in order}

    assert seen == {alias: b"2,000" if alias == "quillon" else b"1,000" for alias in order}
    assert len(board.rows("SELECT * FROM players")) == 2


@pytest.mark.parametrize("order", [(NAME, "moth"), ("moth", NAME)])
def test_a_user_whose_alias_is_the_real_name_shares_no_bankroll(board, order):
    assert bankroll_of(board, order[0]) == b"1,000"
    with open_store(board.data) as store:
        win(account(store, NAME, alias=order[0]), 500)

    assert [bankroll_of(board, alias) for alias in reversed(order)] == [b"1,000", b"2,000"]


def test_a_caller_who_changed_alias_gets_the_old_data_once_the_sysop_merges_them(board):
    with open_store(board.data) as store:
        win(account(store, NAME, alias="quillon"), 500)
    bankroll_of(board, "moth")

    assert retro("data", "merge", f"{NAME} (moth)", NAME, "--data", board.data).returncode == 0
    assert bankroll_of(board, "moth") == b"2,000"


@pytest.mark.skipif(sys.platform == "win32", reason="needs an inherited socket")
@pytest.mark.parametrize("locked_from_the_start", [True, False])
@pytest.mark.posix("an inherited socket or descriptor")
def test_a_hang_up_ends_the_wait_for_a_locked_file(board, locked_from_the_start):
    open_store(board.data).close()
    with closing(sqlite3.connect(board.data / "ROB.DAT", isolation_level=None)) as other:
        if locked_from_the_start:
            other.execute("BEGIN EXCLUSIVE")
        with board.on_inherited_socket() as (caller, door, _):
            if not locked_from_the_start:
                reach_menu(caller)
                other.execute("BEGIN EXCLUSIVE")
                caller.send("p")
            caller.hang_up()

            assert door.wait(30) == 0  # The lock is waited for twice as long, and then it is 1.
    assert board.log == ""


@pytest.mark.skipif(sys.platform == "win32", reason="there only a write finds a closed pipe")
def test_a_hang_up_on_pipes_ends_that_wait_though_keys_are_unread(board):
    open_store(board.data).close()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with closing(sqlite3.connect(board.data / "ROB.DAT", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with running(*RETRO, "rob", *board.arguments("--screen", "ascii"), **pipes) as door:
            door.stdin.write(b"hello?")
            door.stdin.close()
            door.stdout.close()

            assert door.wait(30) == 0


def test_a_locked_file_of_picture_choices_holds_up_no_call(board):
    remember(board.data, "moth", Choice())
    with closing(sqlite3.connect(board.data / "PICTURE.DAT", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with board.on_pty() as (caller, door):
            reach_menu(caller)
            caller.send("\x14")
            caller.until(lambda: caller.text.isascii() and MENU in caller.text)
            finish(caller, door)


def test_the_door_and_the_check_both_name_a_day_that_is_no_date(board):
    with open_store(board.data) as store:
        win(account(store), 5)
        with store.transaction() as db:
            db.execute("UPDATE days SET day = 'soon'")

    results = board.run(), retro("check", f"/P{board.node}", "--data", board.data)

    assert all(it.returncode == 1 and ", not a date" in str(it.stderr) for it in results)
    assert "'soon', not a date" in board.log and "Traceback" not in board.log


def test_the_call_log_has_one_line_for_each_call(board, tmp_path):
    for keys in (" q", " "):
        board.run("--call-log", tmp_path / "calls", keys=keys)

    line = r'\d{4}-\d\d-\d\d \d\d:\d\d:\d\d rob "moth" \d+s '
    assert re.fullmatch(f"{line}quit\n{line}hung up\n", (tmp_path / "calls").read_text())
    assert b"--call-log" in board.run("--call-log", tmp_path / "no" / "calls").stderr


def test_a_headless_replay_is_stopped_at_its_time_limit(monkeypatch, capsys, request):
    monkeypatch.setattr(replay, "LONGEST_UNSEEN_SECONDS", 0)
    journal = request.path.parents[1] / "session/samples" / "rob-version-1.journal"

    assert main(["replay", str(journal), "--headless"]) == 1
    assert "limit with --headless" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["rob", "mc", "--odds=casino"], ids=["rob", "mc", "menu"])
def test_a_text_door_loads_no_numpy_pygame_or_cpu(board, command):
    program = """
import sys
from retro.cli import main
main()
sys.exit(", ".join({"numpy", "pygame", "unicorn"} & set(sys.modules)) or 0)
"""
    done = board.run(keys=" q", program=(sys.executable, "-c", program, command))

    assert (done.returncode, done.stderr) == (0, b"") and len(done.stdout) > 500
