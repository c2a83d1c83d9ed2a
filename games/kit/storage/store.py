"""A game's SQLite file, shared by many processes. A file that is not ours is never written."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any, Self

from games.kit.sharing import follow_folder
from games.kit.storage import backups, files, locks
from games.kit.storage.errors import (
    STRICT_SINCE,
    NewerStore,
    StoreError,
    damaged,
    explain,
    foreign,
    result_code,
)

Step = str | Callable[[sqlite3.Connection], object]
_WAL_ATTEMPTS = 1000


class Store:
    """Opens `path`, creating it and its folder, and applies the migrations that it lacks.

    A migration is a list of SQL statements, or of functions that take the connection. The file's
    version is the number of migrations that it has had, and it is backed up before it gets more.

    - `durable`: every commit survives a power cut. Otherwise commits are quicker, and survive a
      crash of the program.
    - `writable=False`: nothing is created or changed. An older file is migrated in memory.
    - `private`: other system users cannot read the file or its backups.
    - `audit`: looks at the data on opening, and raises `ValueError` if it finds damage.
    - `companions`: files that the game writes beside this one. If one exists, an empty file is
      known to have lost its data.
    """

    def __init__(
        self,
        path: Path,
        application_id: int,
        migrations: Sequence[Sequence[Step]],
        *,
        durable: bool = True,
        writable: bool = True,
        private: bool = False,
        audit: Callable[[sqlite3.Connection], object] = lambda db: None,
        companions: Sequence[str] = (),
    ) -> None:
        self.path = path
        self._application_id, self._migrations = application_id, migrations
        self._private, self._audit, self._companions = private, audit, companions
        with self._explained():
            if writable:
                self._create()
            elif not os.path.exists(path):
                raise StoreError(f"cannot find {path}; check the name, and who may read its folder")
            self._refuse_unopened()
            self._db = files.connect(path)
        try:
            self._prepare(durable, writable)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Hold the write lock from the start. All that is done inside is saved, or none of it."""
        with self._begun("BEGIN IMMEDIATE") as db:
            yield db

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Every query inside sees the same moment."""
        with self._begun("BEGIN") as db:
            yield db

    def back_up(self, label: str, *, prune: bool = True) -> Path:
        """Copy the file, as last committed, into the folder `backups`. Return the copy's path."""
        with self.transaction(), closing(files.connect(self.path)) as source:
            path = backups.next_path(self.path, label)
            with suppress(OSError):  # If it cannot be made, the next step says why.
                path.parent.mkdir()
                follow_folder(path.parent)
            with files.new_file(path, self._private) as target:
                files.copy(source, target, self.path)
            if prune:
                backups.prune(self.path)
        return path

    def back_up_daily(self, today: date) -> None:
        """Make today's backup, unless there is one or the file holds nothing yet."""
        if backups.is_daily_due(self.path, today):
            with self.transaction() as db:
                # Another node may have got the lock first.
                if backups.is_daily_due(self.path, today) and _has_rows(db):
                    self.back_up(f"{backups.DAILY}{today}")

    def check_fully(self) -> None:
        """Compare the indexes with the tables too, which takes too long for every opening."""
        with self.reading() as db:
            if _pragma(db, "integrity_check(1)") != "ok":
                raise damaged(self.path, "it fails SQLite's check")

    def replace_with(self, other: "Store") -> None:
        """Take all of another store's data. Other nodes see it from their next transaction."""
        with self._explained():
            files.copy(other._db, self._db, self.path)

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _begun(self, begin: str) -> Iterator[sqlite3.Connection]:
        db = self._db
        with self._explained():
            if db.in_transaction:  # A block inside another is part of it.
                yield db
                return
            try:
                locks.execute(db, begin)
                # This takes the read lock, and finds out if a later release has migrated the file.
                self._refuse_newer(locks.execute(db, "PRAGMA user_version")[0])
                yield db
                if db.in_transaction:
                    locks.execute(db, "COMMIT")
            finally:
                db.rollback()

    def _create(self) -> None:
        files.require_writable(self.path)
        if not os.path.exists(self.path):
            with files.new_file(self.path, self._private) as db:
                db.execute("BEGIN")
                self._migrate(db)
                db.execute("COMMIT")

    def _refuse_unopened(self) -> None:
        """Look at the header alone, because a normal open would replay a stranger's journal."""
        # Without locks, a file that is being written can look broken, so errors prove nothing here.
        with suppress(sqlite3.Error), files.peek(self.path) as db:
            if _pragma(db, "page_count"):
                self._version(db)

    def _prepare(self, durable: bool, writable: bool) -> None:
        with self.reading() as db:
            version = self._examine(db)
            if version == len(self._migrations):
                self._as_damage(self._audit, db)
        if not writable and version < len(self._migrations):
            with self._explained(), closing(self._db) as file:
                self._db = files.connect(None)
                files.copy(file, self._db, self.path)
        if version < len(self._migrations):
            with self.transaction() as db:
                # Another node may have done the work while this one waited for the lock.
                version = _pragma(db, "user_version")
                if writable and 0 < version < len(self._migrations):
                    self._back_up_version(version)
                self._as_damage(self._migrate, db)
                self._as_damage(self._audit, db)
        if writable:
            follow_folder(self.path, private=self._private)
            with self._explained():
                locks.execute(self._db, f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                if not durable:
                    self._enter_wal_mode()

    def _examine(self, db: sqlite3.Connection) -> int:
        """Raise unless the file is ours and whole. Return its version."""
        size = self.path.stat().st_size
        if not _pragma(db, "page_count"):
            if size:  # SQLite takes a file of one byte for an empty one.
                raise foreign(self.path)
            has_companion = any(self.path.with_name(name).exists() for name in self._companions)
            if has_companion or backups.of(self.path):
                raise damaged(self.path, "it is empty")
            return 0
        version = self._version(db)
        # SQLite reads a missing tail as zeros. While a WAL file holds pages, it is not needed.
        wal = Path(f"{self.path}-wal")
        if size % _pragma(db, "page_size") and not (wal.exists() and wal.stat().st_size):
            raise damaged(self.path, "its end is missing")
        if _pragma(db, "quick_check(1)") != "ok":
            raise damaged(self.path, "it fails SQLite's check")
        return version

    def _version(self, db: sqlite3.Connection) -> int:
        if _pragma(db, "application_id") != self._application_id:
            raise foreign(self.path)
        version = int(_pragma(db, "user_version"))
        self._refuse_newer(version)
        return version

    def _refuse_newer(self, version: int) -> None:
        if version > len(self._migrations):
            cause = "the file is from a newer release"
            raise NewerStore(f"{self.path}: {cause}; upgrade retro-hal, or use --data", cause)

    def _back_up_version(self, version: int) -> None:
        """Try the migration in memory first, or each try on a damaged file would add a backup."""
        with closing(files.connect(self.path)) as file, closing(files.connect(None)) as trial:
            files.copy(file, trial, self.path)
            self._as_damage(self._migrate, trial)
            self._as_damage(self._audit, trial)
        self.back_up(f"version-{version}")

    def _migrate(self, db: sqlite3.Connection) -> None:
        done = _pragma(db, "user_version")
        for version, steps in enumerate(self._migrations[done:], start=done + 1):
            for step in steps:
                if callable(step):
                    step(db)
                elif sqlite3.sqlite_version_info < STRICT_SINCE:
                    db.execute(re.sub(r"\)\s*STRICT\s*$", ")", step))
                else:
                    db.execute(step)
            db.execute(f"PRAGMA application_id = {self._application_id}")
            db.execute(f"PRAGMA user_version = {version}")

    def _as_damage(
        self, work: Callable[[sqlite3.Connection], object], db: sqlite3.Connection
    ) -> None:
        try:
            work(db)
        except ValueError as error:
            raise damaged(self.path, str(error)) from None

    def _enter_wal_mode(self) -> None:
        for attempts_left in reversed(range(_WAL_ATTEMPTS)):
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                if result_code(error) != sqlite3.SQLITE_BUSY or not attempts_left:
                    raise
            with self.transaction():  # This waits for the lock, which the pragma does not.
                pass
        with self.reading():
            for suffix in ("-wal", "-shm"):
                follow_folder(Path(f"{self.path}{suffix}"), private=self._private)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise  # These are mistakes in the game, and not in the file.
        except sqlite3.DatabaseError as error:
            raise explain(self.path, error) from error


def _pragma(db: sqlite3.Connection, name: str) -> Any:
    return db.execute(f"PRAGMA {name}").fetchone()[0]


def _has_rows(db: sqlite3.Connection) -> bool:
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return any(db.execute(f'SELECT 1 FROM "{table}" LIMIT 1').fetchone() for (table,) in tables)
