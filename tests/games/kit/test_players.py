import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from games.kit.call import Call
from games.kit.log import append_log
from games.kit.storage import DamagedStore, Players, Store, StoreError, errors
from hal import Machine

SAMPLES = Path(__file__).parent / "samples" / "version-1"


def nim(folder, user="Ann", alias=None, **defaults):
    pc = Machine()
    Call(user=user, alias=alias, data=folder).connect(pc)
    return Players(pc, "NIM.DAT", **{"wins": 0, **defaults})


def test_a_record_is_kept_between_calls_and_gains_new_defaults(tmp_path):
    with nim(tmp_path) as players, players.edit() as me:
        me["wins"] += 1

    with nim(tmp_path, "ANN", bag=[]) as players:
        players.get()["bag"].append("not saved")
        assert players.get() == {"wins": 1, "bag": []}
        assert players.get("Bob") == {"wins": 0, "bag": []}


def test_blocks_inside_one_another_are_saved_together_or_not_at_all(tmp_path):
    with nim(tmp_path) as players:
        with pytest.raises(KeyError), players.edit() as me:
            with players.edit("Bob") as bob, players.world(pot=5) as world:
                me["wins"], bob["wins"], world["pot"] = 1, 2, 3
            raise KeyError
        assert players.top("wins") == []

        with players.edit() as me, players.edit("ann") as again, players.world(pot=5) as world:
            me["wins"] += world["pot"]
            again["wins"] += 1
        assert players.get()["wins"] == 6


def test_the_top_players_are_shown_by_a_clean_alias(tmp_path):
    for user, alias, wins in ("Ann", "|04Lucky", 2), ("Bob", None, 9), ("Cy", None, 1):
        with nim(tmp_path, user, alias) as players, players.edit() as me:
            me["wins"] = wins

    with nim(tmp_path, "Cy") as players:
        with players.edit("ann") as ann:
            ann["wins"] += 1
        assert players.top("wins", 2) == [("Bob", {"wins": 9}), ("Lucky", {"wins": 3})]


def test_nodes_that_edit_one_record_at_once_lose_no_change(tmp_path):
    program = """
import pathlib, sys
from tests.games.kit.test_players import nim
with nim(pathlib.Path(sys.argv[1])) as players:
    for _ in range(20):
        with players.edit() as me:
            me["wins"] += 1
"""
    command = [sys.executable, "-c", program, tmp_path]
    nodes = [subprocess.Popen(command, cwd=SAMPLES.parents[4]) for _ in range(3)]

    assert [node.wait() for node in nodes] == [0] * 3
    with nim(tmp_path) as players:
        assert players.get() == {"wins": 60}


def test_the_version_1_samples_open(tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)

    with nim(tmp_path) as players, players.world() as world:
        assert (players.top("wins"), world) == ([("Lucky", {"wins": 3})], {"pot": 7})


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
@pytest.mark.parametrize(("folder", "shared"), [(0o755, 0o644), (0o2775, 0o664), (0o1777, 0o644)])
def test_files_follow_the_folders_permissions_unless_they_are_private(tmp_path, folder, shared):
    tmp_path.chmod(folder)
    umask = os.umask(0o022)
    try:
        for name in ("GAME.DAT", "SECRET.DAT"):
            tables = [["CREATE TABLE t (x)"]]
            with Store(tmp_path / name, 1, tables, private=name == "SECRET.DAT") as store:
                store.back_up("now")
        append_log(tmp_path, "an error", Machine().clock.calendar())
    finally:
        os.umask(umask)

    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*.*")}
    assert modes == {
        **dict.fromkeys(["GAME.DAT", "GAME.0001.now.DAT", "ROB.LOG"], shared),
        **dict.fromkeys(["SECRET.DAT", "SECRET.0001.now.DAT"], 0o600),
    }


def test_a_strict_table_is_not_taken_for_damage_by_an_old_sqlite(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 0))
    error = sqlite3.DatabaseError(
        'malformed database schema (players) - near "STRICT": syntax error'
    )
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT  # All this is as SQLite 3.34 reports it.

    explained = errors.explain(tmp_path / "MC.DAT", error, str)

    assert "needs SQLite 3.37" in str(explained) and not isinstance(explained, DamagedStore)


def test_a_statement_that_sqlite_does_not_understand_is_not_damage(tmp_path):
    with pytest.raises(StoreError, match="syntax") as caught:
        Store(tmp_path / "GAME.DAT", 1, [["CREATE NOTHING"]])

    assert not isinstance(caught.value, DamagedStore)
    assert list(tmp_path.iterdir()) == []


def test_the_lowest_can_come_first(tmp_path):
    with nim(tmp_path) as players:
        for name, seconds in (("Slow", 90), ("Quick", 30), ("Never", None)):
            with players.edit(name) as record:
                record["seconds"] = seconds

        ranked = players.top("seconds", lowest_first=True)

    assert [name for name, _ in ranked] == ["Quick", "Slow"]
