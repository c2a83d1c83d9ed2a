"""ROB.DAT's migration and backups, and what happens to a damaged or locked file."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from games.kit.storage import DamagedStore
from games.redorblack.store import open_store, read_scores
from tests.games.redorblack.coups import account, win

SAMPLES = Path(__file__).parent / "samples"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rows(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def test_reading_the_scores_of_a_version_1_file_changes_nothing(tmp_path):
    shutil.copy(SAMPLES / "version-1" / "ROB.DAT", tmp_path)
    before = contents(tmp_path)

    assert read_scores(tmp_path, date(1991, 10, 2)).standings
    assert contents(tmp_path) == before


def test_nodes_that_start_together_migrate_once_after_one_backup(tmp_path):
    shutil.copy(SAMPLES / "version-1" / "ROB.DAT", tmp_path)
    original = rows(tmp_path / "ROB.DAT")
    program = """
import pathlib, sys
from games.redorblack.store import open_store
from tests.games.redorblack.coups import account, win
print(flush=True)
sys.stdin.read()
with open_store(pathlib.Path(sys.argv[1])) as store:
    win(account(store, "Ann Lee", "1991-10-02", turns=99), 1)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": SAMPLES.parents[3]}
    nodes = [subprocess.Popen([sys.executable, "-c", program, tmp_path], **pipes) for _ in range(6)]
    for node in nodes:
        node.stdout.readline()
        node.stdout.close()
    for node in nodes:
        node.stdin.close()

    assert [node.wait() for node in nodes] == [0] * 6
    assert read_scores(tmp_path, date(1991, 10, 2)).standings[0] == ("Ann Lee", 1212, 7)
    (backup,) = (tmp_path / "backups").iterdir()
    assert (backup.name, rows(backup)) == ("ROB.0001.version-1.DAT", original)


def test_the_migration_brings_back_a_month_that_a_wrong_clock_wiped(tmp_path):
    """In the sample, four played on 2 December 1991, and then one call was dated 2031."""
    shutil.copy(SAMPLES / "version-1-wrong-clock" / "ROB.DAT", tmp_path)

    with open_store(tmp_path) as store:
        ann = account(store, day="1991-12-02").visit()

    scores = read_scores(tmp_path, date(1991, 12, 2))
    assert (ann.bankroll, ann.turns_taken) == (2000, 1)
    assert [each.score for each in scores.standings] == [2000, 1200, 1100, 1020]
    assert scores.winners == [("Cy", 1010, 1)]


@pytest.mark.parametrize("keep", [0, 50, -1, -10, -4096])
def test_a_cut_file_is_refused_untouched_and_the_backup_is_named(play, data, keep):
    play(" P1\rRQ")
    play(" Q")
    path = data / "ROB.DAT"
    path.write_bytes(path.read_bytes()[:keep])
    before = contents(data)

    for use in (open_store, lambda folder: read_scores(folder, date(1991, 9, 1))):
        with pytest.raises(DamagedStore, match=r"restore .*ROB\.0001\.daily-1991-09-01\.DAT"):
            use(data)
    assert contents(data) == before


def test_an_empty_file_is_damage_only_beside_what_it_wrote(tmp_path):
    (tmp_path / "ROB.DAT").touch()
    open_store(tmp_path).close()

    (tmp_path / "ROB.DAT").write_bytes(b"")
    (tmp_path / "ROB.HSC").touch()
    with pytest.raises(DamagedStore, match="empty"):
        open_store(tmp_path).close()

    (tmp_path / "ROB.DAT").unlink()
    open_store(tmp_path).close()


@pytest.mark.parametrize("value", ["soon", "1991-02-30", "0000-01-01"])
@pytest.mark.parametrize(
    ("version", "table", "column"),
    [
        (1, "players", "day"),
        (1, "tournament", "day"),
        (1, "winners", "score"),
        (2, "days", "day"),
        (2, "coups", "day"),
        (2, "coups", "black"),
        (2, "coups", "wager"),
        (2, "months", "month"),
        (2, "months", "stakes"),
        (3, "months", "peak"),
        (3, "coups", "event"),
        (3, "players", "has_sound"),
    ],
)
def test_a_value_that_the_game_could_not_have_written_is_named(
    tmp_path, version, table, column, value
):
    shutil.copy(SAMPLES / f"version-{version}" / "ROB.DAT", tmp_path)
    with closing(sqlite3.connect(tmp_path / "ROB.DAT")) as db, db:
        db.execute(f"UPDATE OR REPLACE {table} SET {column} = ?", [value])
    before = contents(tmp_path)

    with pytest.raises(DamagedStore, match=f"{table}.{column} holds '{value}'"):
        open_store(tmp_path).close()
    assert contents(tmp_path) == before


def test_seven_daily_backups_are_kept_and_a_wrong_clock_costs_only_one(play, store, data):
    win(account(store), 5)
    days = ["1991-09-01", "2031-01-01", *(f"1991-09-0{day}" for day in (2, 2, 3, 4, 5, 6, 7, 8))]
    for day in days:
        play(" Q", day=day)

    kept = sorted(path.name for path in (data / "backups").iterdir())
    assert kept == [f"ROB.000{day + 1}.daily-1991-09-0{day}.DAT" for day in range(2, 9)]


def test_a_backup_that_fails_is_logged_and_play_goes_on(play, store, data):
    win(account(store), 5)
    (data / "backups").touch()

    assert "Turns 3" in play(" P1\rR").text
    assert "backup was not made" in (data / "ROB.LOG").read_text()
