import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from games.kit import storage
from games.kit.storage import DamagedStore, ForeignStore, NewerStore, Store, StoreError, locks

APP = 0x54455354
FIRST = ["CREATE TABLE notes (text TEXT)"]
SECOND = ["ALTER TABLE notes ADD COLUMN size INTEGER DEFAULT 7"]
ROOT = Path(storage.__file__).parents[3]

either_mode = pytest.mark.parametrize("durable", [True, False])


@pytest.fixture
def path(tmp_path):
    # These mean something in an SQLite URI. Windows allows no question mark in a name.
    return tmp_path / ("a folder%20#" + "?" * (sys.platform != "win32")) / "GAME.DAT"


def fill(path, migrations=(FIRST,), app=APP, durable=True, rows=1):
    with Store(path, app, migrations, durable=durable) as store, store.transaction() as db:
        db.executemany("INSERT INTO notes (text) VALUES (?)", [("kept",)] * rows)


def notes(path, migrations=(FIRST,)):
    with Store(path, APP, migrations, durable=True) as store, store.reading() as db:
        return db.execute("SELECT * FROM notes").fetchall()


def assert_refused_untouched(path, kind, durable):
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with pytest.raises(kind, match=r"GAME\.DAT: .*; "):
        Store(path, APP, [FIRST], durable=durable)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


@either_mode
def test_an_older_file_gains_the_migrations_it_lacks(path, durable):
    fill(path, durable=durable)

    assert notes(path, [FIRST, SECOND]) == [("kept", 7)]


def test_an_exception_undoes_the_whole_transaction(path):
    with Store(path, APP, [FIRST], durable=True) as store:
        with pytest.raises(KeyError), store.transaction() as db:
            db.execute("INSERT INTO notes VALUES ('lost')")
            raise KeyError
        with store.transaction() as db:
            db.execute("INSERT INTO notes VALUES ('kept')")

    assert notes(path) == [("kept",)]


@either_mode
@pytest.mark.parametrize("content", [b"x", b"John Doe\x00\xe8\x03", bytes(5000)])
def test_a_file_that_is_no_database_is_refused(path, durable, content):
    path.parent.mkdir()
    path.write_bytes(content)

    assert_refused_untouched(path, ForeignStore, durable)


@either_mode
def test_another_programs_database_is_refused_even_with_a_log_to_replay(path, tmp_path, durable):
    path.parent.mkdir()
    with closing(sqlite3.connect(tmp_path / "theirs", isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("CREATE TABLE theirs (x)")
        for suffix in ("", "-wal"):
            shutil.copy(tmp_path / f"theirs{suffix}", f"{path}{suffix}")

    assert_refused_untouched(path, ForeignStore, durable)


@either_mode
def test_a_newer_file_is_refused(path, durable):
    fill(path, [FIRST, SECOND], durable=durable)

    assert_refused_untouched(path, NewerStore, durable)


@either_mode
@pytest.mark.parametrize("tail", [b"", b"\xff" * 4096])
def test_a_cut_or_overwritten_file_is_refused(path, durable, tail):
    fill(path, durable=durable, rows=2000)
    path.write_bytes(path.read_bytes()[:-4096] + tail)

    assert_refused_untouched(path, DamagedStore, durable)


def test_a_full_disk_is_named_and_loses_nothing(path):
    fill(path)
    with Store(path, APP, [FIRST], durable=True) as store:
        with pytest.raises(StoreError, match="disk is full") as caught, store.transaction() as db:
            db.execute("PRAGMA max_page_count = 2")
            db.execute("INSERT INTO notes VALUES (zeroblob(50000))")
        assert caught.value.cause == "the disk is full"

    assert notes(path) == [("kept",)]


def test_a_lock_that_is_never_released_is_named(path, monkeypatch):
    monkeypatch.setattr(locks, "PATIENCE_SECONDS", 0.01)
    with (
        Store(path, APP, [FIRST], durable=True) as store,
        store.transaction(),
        pytest.raises(StoreError, match="locked"),
    ):
        fill(path)


def test_a_file_in_place_of_the_folder_is_named(path):
    path.parent.touch()

    with pytest.raises(StoreError, match=r"cannot make the data folder .*--data"):
        fill(path)


def test_a_folder_without_write_permission_is_refused_except_to_a_reader(path, monkeypatch):
    fill(path)
    monkeypatch.setattr(os, "access", lambda *_: False)  # chmod would not stop root

    with pytest.raises(StoreError, match=r"cannot write to .*--data"):
        fill(path)
    Store(path, APP, [FIRST], durable=True, writable=False).close()


@either_mode
def test_many_processes_create_the_same_file_at_once(path, durable):
    program = f"""
import pathlib, sys
from games.kit.storage import Store
print(flush=True)
sys.stdin.read()
with Store(pathlib.Path(sys.argv[1]), {APP}, [{FIRST}], durable={durable}) as store:
    with store.transaction() as db:
        db.execute("INSERT INTO notes VALUES ('kept')")
"""
    command = [sys.executable, "-c", program, path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    nodes = [subprocess.Popen(command, cwd=ROOT, **pipes) for _ in range(12)]
    for node in nodes:
        node.stdout.readline()
        node.stdout.close()
    for node in nodes:
        node.stdin.close()

    assert [node.wait() for node in nodes] == [0] * 12
    assert len(notes(path)) == 12
