"""Waiting for a file's lock in short slices, so that a hang-up or a signal is still noticed."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from games.kit.storage.errors import LockedStore, result_code

PATIENCE_SECONDS = 60.0
SLICE_SECONDS = 0.2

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


def execute(db: sqlite3.Connection, statement: str) -> Any:
    """Run a statement that takes a lock, and return its first row."""
    for is_last in slices():
        try:
            return db.execute(statement).fetchone()
        except sqlite3.OperationalError as error:
            if is_last or result_code(error) != sqlite3.SQLITE_BUSY:
                raise
