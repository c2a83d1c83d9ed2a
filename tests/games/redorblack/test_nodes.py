"""Nothing lost, nothing gained: real processes sharing one ROB.DAT."""

import re
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from games.redorblack.rules import Bet
from games.redorblack.store import read_scores
from tests.games.redorblack.coups import coup
from tests.games.redorblack.nodes import CROWD_TURNS

ROOT = Path(__file__).parents[3]

needs_fork = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and SIGKILL")


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def query(folder, sql):
    with closing(sqlite3.connect(folder / "data" / "ROB.DAT")) as db:
        return db.execute(sql).fetchall()


def replay(folder, month):
    """Each player's bankroll and number of coups, worked out afresh from the cards."""
    bankrolls, counts = {}, Counter()
    for player, bet, wager, black, red in query(
        folder, f"SELECT player, bet, wager, black, red FROM coups WHERE day LIKE '{month}%'"
    ):
        bankrolls[player] = bankrolls.get(player, 1000) + coup(black, red).settle(Bet(bet), wager)
        counts[player] += 1
    return {player: (bankrolls[player], counts[player]) for player in counts}


def assert_whole(folder, month):
    players = query(folder, f"SELECT player, bankroll, coups FROM months WHERE month = '{month}'")
    assert {key: (bankroll, coups) for key, bankroll, coups in players} == replay(folder, month)
    assert query(folder, "PRAGMA integrity_check") == [("ok",)]


@needs_fork
def test_32_nodes_across_a_month_end_lose_no_update_and_grant_no_extra_turn(tmp_path):
    python("-m", "tests.games.redorblack.nodes", "crowd", tmp_path)

    assert_whole(tmp_path, "1991-10")
    september = sorted((score for score, _ in replay(tmp_path, "1991-09").values()), reverse=True)
    winners = read_scores(tmp_path / "data", date(1991, 10, 1)).winners
    assert [winner.score for winner in winners] == september[:3] != []
    assert [count for _, count in replay(tmp_path, "1991-10").values()] == [CROWD_TURNS] * 25
    assert max(count for _, count in replay(tmp_path, "1991-09").values()) <= CROWD_TURNS

    transcripts = "".join(path.read_text() for path in tmp_path.glob("*.txt"))
    shown = len(re.findall(r"Black \d\d, Red \d\d", transcripts))
    assert [(shown,)] == query(tmp_path, "SELECT count(*) FROM coups")
    assert transcripts.count("Au revoir") == 32
    assert "sysop" not in transcripts


@needs_fork
def test_200_sigkills_leave_every_bankroll_equal_to_its_coups(tmp_path):
    shown = int(python("-m", "tests.games.redorblack.nodes", "kills", tmp_path))

    assert_whole(tmp_path, "1991-09")
    [(saved,)] = query(tmp_path, "SELECT count(*) FROM coups")
    assert 50 <= shown <= saved <= shown + 200
    assert not (tmp_path / "data" / "ROB.LOG").exists()


def test_a_node_loads_neither_numpy_nor_pygame(tmp_path):
    program = """
import pathlib, sys
from games.kit.call import Call
from games.redorblack.play import main
from hal import Machine, null_modem
near, far = null_modem()
pc = Machine(line=near)
Call(user="Ann", data=pathlib.Path(sys.argv[1])).connect(pc)
far.write(b" P1\\rRH  S Q")
main(pc)
print(*sys.modules)
"""
    loaded = python("-c", program, tmp_path).split()

    assert "sqlite3" in loaded
    assert not {"numpy", "pygame"} & set(loaded)
