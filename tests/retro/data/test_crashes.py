"""A kill or a failure at any write leaves the old state or the new one.

A kill is a copy of the folder, taken just before the write. With RETRO_EVERY_WRITE=1 every write is
tried. Otherwise a seeded few stand for the rest, since all of them take minutes.
"""

import os
import random
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from itertools import count, groupby
from pathlib import Path

import pytest

from games.kit.storage import StoreError
from retro.data import drive_backups, drives
from retro.data.folder import DataFolder
from retro.data.identity import in_dos
from retro.failure import Failure
from tests.retro.data.board import GAMES, SAMPLES, TODAY, caller, fill, rows, state
from tests.retro.data.faults import before_each_write

pytestmark = pytest.mark.posix("SQLite's Unix system calls")

EVERY_WRITE = bool(os.environ.get("RETRO_EVERY_WRITE"))
FAILURES_TRIED = 10


@pytest.fixture(scope="module")
def scratch():
    """In memory where that can be had, because these tests wait for the disk thousands of times."""
    with tempfile.TemporaryDirectory(
        dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    ) as it:
        fill(Path(it, "board"))
        yield Path(it)


@pytest.fixture
def folder(scratch):
    with tempfile.TemporaryDirectory(dir=scratch) as it:
        yield shutil.copytree(scratch / "board", Path(it, "data"))


def sysop(folder):
    return DataFolder(folder, TODAY, GAMES)


def next_call(folder):
    caller(folder, "Somebody Else")
    return state(folder)


def withstand(folder, action, look=next_call, is_change=True):
    numbers, chance = count(), random.Random(1991)

    def copy(source=folder):
        target = folder.with_name(str(next(numbers)))
        return shutil.copytree(source, target, ignore=shutil.ignore_patterns("*-shm", ".node-*"))

    def judge(left, what):
        assert look(left) in (old, new), what
        for backup in left.glob("backups/*.DAT"):
            assert isinstance(rows(backup), list), what
        shutil.rmtree(left)

    writes, finished = [], copy()
    with before_each_write(writes.append):
        action(finished)
    old, new = look(copy()), look(finished)
    assert (old != new) == is_change and len(writes) > 3

    # A run of writes to one file is one step, of which one write is tried.
    runs = [list(run) for _, run in groupby(range(len(writes)), writes.__getitem__)]
    places = range(len(writes)) if EVERY_WRITE else [chance.choice(run) for run in runs]

    killed, running, at = {}, copy(), count()

    def kill(what):
        if (place := next(at)) in places:
            killed[place] = copy(running)

    with before_each_write(kill):
        action(running)
    for place, left in killed.items():
        judge(left, f"killed at write {place}, {writes[place]}")

    for place in places if EVERY_WRITE else chance.sample(places, min(FAILURES_TRIED, len(places))):
        for stays_full in (False, True) if EVERY_WRITE else [chance.random() < 0.5]:
            left, at, has_failed = copy(), count(), True

            def fail(what, place=place, stays_full=stays_full, at=at):
                now = next(at)
                return now == place or (stays_full and now > place and "unlink" not in str(what[0]))

            with before_each_write(fail), suppress(StoreError, Failure):
                action(left)
                has_failed = False
            what = f"failed at write {place}, {writes[place]}"
            assert has_failed or look(left) == new, what
            judge(left, what)


CHANGES = {
    "rename": lambda it: it.rename("Ann", "Annie"),
    "merge": lambda it: it.merge("Ann", "Bob"),
    "remove": lambda it: it.remove("Ann"),
    "reset": lambda it: it.reset("Ann"),
    "reset-month": lambda it: it.reset_month(TODAY),
}


@pytest.mark.parametrize("action", CHANGES)
def test_a_change_is_made_in_every_file_or_in_none(folder, action):
    withstand(folder, lambda it: CHANGES[action](sysop(it)))


def test_a_backup_is_whole_or_is_not_there_and_the_next_clears_up(folder):
    def backed_up_again(left):
        list(sysop(left).back_up())
        assert not list(left.rglob("*.tmp"))
        return state(left)

    for path in folder.glob("*.DAT"):
        if path.name not in SAMPLES:
            path.unlink()
    withstand(folder, lambda it: list(sysop(it).back_up()), backed_up_again, is_change=False)


def spoil(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(
            "UPDATE players SET " + ("sound" if path.name == "MC.DAT" else "delay") + " = 'x'"
        )


HARMS = {
    "sound": lambda path: sysop(path.parent).remove("Ann"),
    "spoilt": spoil,
    "cut": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "missing": Path.unlink,
}


@pytest.mark.parametrize(
    ("name", "harm"), [*((name, it) for name in SAMPLES for it in HARMS), ("IDENTITY.DAT", "sound")]
)
def test_a_file_is_restored_whole_or_not_at_all(folder, name, harm):
    list(sysop(folder).back_up())
    (backup,) = folder.glob(f"backups/{name[:-4]}.*")
    HARMS[harm](folder / name)

    def seen_by_the_game(left):
        for file in GAMES:
            with suppress(StoreError):
                file.open(left).close() if (left / file.name).exists() else None
        return state(left).get(name)

    withstand(folder, lambda it: sysop(it).restore(it / "backups" / backup.name), seen_by_the_game)


@pytest.mark.parametrize(
    ("file", "sample"),
    [(file, sample) for file in GAMES for sample in SAMPLES[file.name][: len(file.migrations) - 1]],
    ids=lambda it: it.name,
)
def test_a_file_is_migrated_whole_or_not_at_all(folder, file, sample):
    shutil.copy(sample, folder / file.name)

    withstand(folder, lambda it: file.open(it).close(), lambda it: rows(it / file.name))


def test_a_dos_name_is_given_whole_or_not_at_all(folder):
    withstand(folder, lambda it: in_dos(it, "Di"))


def test_a_drive_is_restored_whole_or_not_at_all(folder):
    def as_a_caller_finds_it(left):
        with drives.inside(left / "lord", lambda seconds: None):
            found = (it for it in (left / "lord").rglob("*") if "/." not in str(it))
            return {str(it.relative_to(left)): it.is_dir() or it.read_bytes() for it in found}

    drive = folder / "lord"
    (drive / "MAIL").mkdir(parents=True)
    for name in ("PLAYER.DAT", "GONE.DAT", "MAIL/1.TXT"):
        (drive / name).write_text("then")
    backup = drive_backups.back_up(folder, drive, "manual", pytest.fail).relative_to(folder)
    (drive / "GONE.DAT").unlink()
    (drive / "NEW").mkdir()
    for name in ("PLAYER.DAT", "NEW/NEW.DAT", "MAIL/1.TXT"):
        (drive / name).write_text("now")

    withstand(
        folder,
        lambda it: drive_backups.restore(it, it / backup, None, pytest.fail),
        as_a_caller_finds_it,
    )
