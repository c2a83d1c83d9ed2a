"""Damaged files: what `check` and the games say of them, and the way back."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import pytest

from games.kit.storage import DamagedStore, Store, StoreError, backups, files
from games.kit.storage.recovery import recover
from games.montecarlo.store import MC_DAT
from games.redorblack.store import ROB_DAT
from tests.retro.data.board import GAMES, SAMPLES, TESTS, TODAY, data, fill, rows

VALUES = [
    *("NULL", "''", "'ten'", "'XX 1Z'", "'0-24'", "'1991-02-30'", "'9999-12'", "'0001-01-01'"),
    *("char(27) || '[2J'", "hex(zeroblob(200))", "x'00ff'", "CAST(x'ff' AS TEXT)"),
    *("-1", "0", "1", "2.5", "53", "1000000000000000", "9223372036854775807"),
]
ROUNDS = int(os.environ.get("RETRO_SPOILT_ROUNDS", 1))
# The command, and keys that lead through everything that is read from the file.
VISITS = {
    "ROB.DAT": ("rob", [*"  s p1", "enter", *"r   s "]),
    "MC.DAT": ("mc", ["space", "s", "escape", "t", "escape"]),
}
either_game = pytest.mark.parametrize("file", GAMES, ids=lambda file: file.name)


def change(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).rowcount


def spoil(path):
    change(path, f"UPDATE players SET {'delay' if path.name[0] == 'R' else 'sound'} = 'x'")


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return fill(tmp_path_factory.mktemp("board"))


@pytest.fixture
def folder(board, tmp_path):
    return shutil.copytree(board, tmp_path / "data")


@either_game
def test_check_and_the_game_agree_on_a_spoilt_value_in_each_column(file, board, tmp_path, start):
    chance, (command, keys), verdicts = random.Random(1991), VISITS[file.name], set()
    with closing(sqlite3.connect(board / file.name)) as db:
        columns = db.execute(
            """SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c
            WHERE t.type = 'table'"""
        ).fetchall()
    for number, (table, column) in enumerate(columns * ROUNDS):
        (folder := tmp_path / str(number)).mkdir()
        shutil.copy(board / file.name, folder)
        spoiling = f"UPDATE OR IGNORE {table} SET {column} = {chance.choice(VALUES)}"
        try:
            change(folder / file.name, spoiling)
        except sqlite3.IntegrityError:  # SQLite itself keeps all but numbers from a row's id.
            continue
        status, report = data(folder, "check")
        try:
            words = "--data", folder, "--user", "Ann", "--screen", "ascii", "--date", TODAY
            with start(command, *words) as game:
                is_refused = False
                for key in keys:
                    if game.status is None and not is_refused:
                        game.press(key)
                        game.wait(0.5)
                    is_refused |= "damaged" in game.text or any(folder.glob("*.damaged-*"))
        except DamagedStore:
            is_refused = True
        # Another player's damaged game in play is dropped at their own next call.
        assert is_refused == bool(status) or "will be dropped" in report, (spoiling, report)
        verdicts.add(status)
    assert verdicts == {0, 1}


@either_game
def test_no_spoilt_value_in_an_earlier_version_breaks_the_migration(file, tmp_path):
    chance = random.Random(1991)
    for sample in SAMPLES[file.name][:-1]:
        with closing(sqlite3.connect(shutil.copy(sample, tmp_path / file.name))) as db:
            query = "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c"
            columns = db.execute(query).fetchall()
        for table, column in columns * ROUNDS:
            shutil.copy(sample, tmp_path / file.name)
            try:
                spoiling = f"UPDATE OR IGNORE {table} SET {column} = {chance.choice(VALUES)}"
                change(tmp_path / file.name, spoiling)
                file.open(tmp_path, writable=False).close()
            except DamagedStore:
                pass
            except sqlite3.IntegrityError as error:
                assert "datatype mismatch" in str(error) or "cannot store" in str(error), spoiling


@either_game
def test_the_advice_names_the_newest_backup_that_is_sound(file, folder):
    path, before = folder / file.name, rows(folder / file.name)
    with file.open(folder) as store:
        sound, bad = store.back_up("manual"), store.back_up("daily-1991-09-15")
    spoil(bad), spoil(path)

    assert f"retro data restore {sound.name}" in data(folder, "check")[1]
    assert f"the last sound one is {sound.name}" in data(folder, "restore", bad)[1]
    assert data(folder, "restore", sound)[0] == 0 and rows(path) == before


def test_a_file_damaged_under_a_running_node_pushes_no_sound_backup_out(folder):
    with ROB_DAT.open(folder) as store:
        sound = store.back_up("daily-1991-09-15")
        spoil(store.path)
        for day in range(8):
            with pytest.raises(DamagedStore):
                store.back_up_daily(TODAY + timedelta(day))

    assert list(sound.parent.iterdir()) == [sound]


@pytest.mark.posix("replacing a file that is open")
@either_game
def test_a_running_node_plays_on_in_the_restored_file_and_not_in_the_damaged_one(file, folder):
    with file.open(folder) as node:
        backup = node.back_up("manual")
        spoil(node.path)
        assert "damaged-1" in data(folder, "restore", backup)[1]

        with node.transaction() as db:
            db.execute("DELETE FROM players")

    assert data(folder, "check")[0] == 0
    kept = (folder / file.name, folder / f"{file.name}.damaged-1")
    assert [bool(change(path, "DELETE FROM players")) for path in kept] == [False, True]


@pytest.mark.posix("moving a file that is open")
def test_a_node_whose_file_is_moved_away_asks_the_caller_to_call_again(folder):
    with ROB_DAT.open(folder) as node:
        node.path.rename(folder / "away")

        with pytest.raises(StoreError) as caught, node.transaction():
            pass

    assert "call again" in caught.value.cause and not node.path.exists()


def test_recovery_puts_the_last_sound_backup_back_once(folder):
    before = rows(folder / "MC.DAT")
    data(folder, "backup")
    spoil(folder / "MC.DAT")

    assert recover(MC_DAT, folder) == ("MC.DAT.damaged-1", backups.of(folder / "MC.DAT")[0].path)
    assert recover(MC_DAT, folder) is None and rows(folder / "MC.DAT") == before


def kill_monte_carlo(folder):
    program = """
import os, sys
from games.montecarlo.store import MC_DAT
store = MC_DAT.open(sys.argv[1])
with store.transaction() as db:
    db.execute("INSERT INTO names (player, name, chosen) VALUES ('ghost', 'Ghost', 0)")
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", program, folder], cwd=TESTS.parent, check=True)
    assert (folder / "MC.DAT-wal").stat().st_size


@pytest.mark.parametrize("then", ["nothing", "moved away", "a backup", "a plain copy"])
def test_what_a_killed_game_left_counts_only_with_its_own_file(folder, tmp_path, then):
    with MC_DAT.open(folder) as store:
        copies = {"a backup": store.back_up("manual")}
    copies["a plain copy"] = shutil.copy(store.path, tmp_path)
    kill_monte_carlo(folder)

    if then == "moved away":
        store.path.rename(tmp_path / "away")
    elif then in copies:
        shutil.copy(copies[then], store.path)

    assert ("Ghost" in data(folder, "list")[1]) == (then == "nothing")
    MC_DAT.open(folder).close()
    assert ("Ghost" in str(rows(store.path))) == (then == "nothing")
    assert then not in copies or rows(store.path) == rows(copies[then])


@pytest.mark.posix("mode bits")
@pytest.mark.parametrize("was_killed", [False, True])
def test_a_read_only_folder_can_be_listed_and_checked(folder, monkeypatch, was_killed):
    change(folder / "MC.DAT", "PRAGMA journal_mode = WAL")  # as 0.2.0 left it
    if was_killed:
        kill_monte_carlo(folder)
        (folder / "MC.DAT-shm").unlink()
    connect = files.connect
    # This is how SQLite opens a file there. Mode bits would not stop root.
    monkeypatch.setattr(
        files,
        "connect",
        lambda path, mode="rw": connect(
            path, "ro&readonly_shm=1" if mode == "rw" and path and path.parent == folder else mode
        ),
    )

    assert data(folder, "check")[0] == 0
    status, output = data(folder, "list")
    assert (status, "MC.DAT" in output, "Ghost" in output) == (0, True, was_killed)


def test_a_plain_stores_older_backup_is_restored_as_the_version_that_it_is(tmp_path):
    versions = [["CREATE TABLE t (a)"], ["ALTER TABLE t ADD COLUMN b"]]
    for known in (1, 2):
        Store(tmp_path / "T.DAT", 7, versions[:known]).close()

    assert data(tmp_path, "restore", "T.0001.version-1.DAT")[0] == 0

    with Store(tmp_path / "T.DAT", 7, versions) as store, store.reading() as db:
        assert db.execute("SELECT a, b FROM t").fetchall() == []


def test_recording_a_game_does_not_mix_a_killed_one_into_a_backup(folder, tmp_path, start):
    with MC_DAT.open(folder) as store:
        backup = store.back_up("manual")
    kill_monte_carlo(folder)
    shutil.copy(backup, store.path)

    start("mc", "--data", folder, "--record", tmp_path / "journal").close()

    assert "Ghost" not in str(rows(store.path))
