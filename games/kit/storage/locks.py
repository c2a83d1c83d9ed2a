"""Waiting for a file's lock in short slices, so that a hang-up or a signal is still noticed."""

import os
import sqlite3
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from games.kit.storage.errors import LockedStore, locked, result_code

PATIENCE_SECONDS = 60.0
SLICE_SECONDS = 0.2
_TRIES_IN_A_SLICE = 40

# Each thread has its own, because a test may run several nodes in one process.
_watchers: ContextVar[tuple[Callable[[], object], ...]] = ContextVar("watchers", default=())


@contextmanager
def while_waiting(watch: Callable[[], object]) -> Iterator[None]:
    """Inside this block, every store calls `watch` after each slice. It gives up by raising."""
    token = _watchers.set((*_watchers.get(), watch))
    try:
        yield
    finally:
        _watchers.reset(token)


@contextmanager
def unless_locked() -> Iterator[None]:
    """Skip the rest of this block as soon as a store in it has to wait."""

    def give_up() -> None:
        raise LockedStore("")

    with suppress(LockedStore), while_waiting(give_up):
        yield


def slices() -> Iterator[bool]:
    """Yield once for each try at a lock. The value says whether this try is the last."""
    for _ in range(int(PATIENCE_SECONDS / SLICE_SECONDS)):
        yield False
        for watch in _watchers.get():
            watch()
    yield True


@contextmanager
def changing_names(path: Path) -> Iterator[None]:
    """Only one process at a time makes, replaces or deletes the data files of `path`'s folder."""
    if sys.platform == "win32":  # There a file that is in use cannot be replaced or deleted.
        yield
        return
    import fcntl

    def take(folder: int) -> bool:
        for _ in range(_TRIES_IN_A_SLICE):
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return True
            except BlockingIOError:
                threading.Event().wait(SLICE_SECONDS / _TRIES_IN_A_SLICE)
        return False

    with ExitStack() as cleanup:
        with suppress(OSError):  # Some file systems cannot lock a folder.
            cleanup.callback(os.close, folder := os.open(path.parent, os.O_RDONLY))
            if not any(take(folder) for _ in slices()):
                raise locked(path.parent)
        yield


def execute(db: sqlite3.Connection, statement: str) -> Any:
    """Run a statement that takes a lock, and return its first row."""
    for is_last in slices():
        try:
            return db.execute(statement).fetchone()
        except sqlite3.OperationalError as error:
            if is_last or result_code(error) != sqlite3.SQLITE_BUSY:
                raise
