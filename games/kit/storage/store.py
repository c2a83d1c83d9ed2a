"""A game's SQLite file, shared by many processes. A file that is not ours is never written."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

from games.kit.sharing import follow_folder
from games.kit.storage import backups, errors, files, journals, locks
from games.kit.storage.errors import DamagedStore, NewerStore, StoreError
from games.kit.storage.layout import Layout, Step, pragma

# The stores that this process has open, and their files.
_open_files: "WeakKeyDictionary[Store, files.Identity | None]" = WeakKeyDictionary()
# The files whose next opening need not check them again, and how each was when it passed.
_just_checked: dict[Path, object] = {}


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
        self.path = path = Path(path)
        self._layout = Layout(application_id, migrations, audit)
        self._durable, self._writable = durable, writable
        self._private, self._companions = private, companions
        self._as_checked: object = None
        if writable:
            files.require_writable(path)
            if not os.path.exists(path):
                with self._explained():
                    files.create(path, private, self._fill_new_file)
        elif not os.path.exists(path):
            raise StoreError(f"cannot find {path}; check the name, and who may read its folder")
        self._open()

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
        """Copy the file, as last committed, into the folder `backups`. Return the copy's path.

        A copy that proves to be damaged is not kept, so it never pushes a sound one out.
        """

        def fill(target: sqlite3.Connection) -> None:
            with closing(files.connect(self.path)) as source:
                files.copy(source, target, self.path)
            self._as_damage(self._layout.check, target)

        with self.transaction():
            path = files.create_backup(self.path, label, self._private, fill)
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
        """Repeat the checks of the opening, which only a store that was kept open can need."""
        with self.reading() as db:
            self._as_damage(self._layout.check, db)

    def spare_next_check(self) -> None:
        """Let this process's next opening skip the slow checks, unless the file has changed."""
        _just_checked[self.path] = self._as_checked

    def damaged(self, detail: str) -> DamagedStore:
        """The error to raise for a value that makes no sense. It tells the sysop what to do."""
        return errors.damaged(self.path, detail, self._repair())

    def replace_with(self, other: "Store") -> None:
        """Take all of another store's data. Other nodes see it from their next transaction."""
        with self._explained():
            files.copy(other._db, self._db, self.path)

    def close(self) -> None:
        if self in _open_files and self._writable and not self._durable:
            with locks.unless_locked(), locks.changing_names(self.path):
                if not self._has_moved():  # Or else the WAL file is another's by now.
                    journals.leave_wal_mode(self._db)
        self._disconnect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _begun(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._explained():
            if self._db.in_transaction:  # A block inside another is part of it.
                yield self._db
                return
            db = self._lock(begin)
            try:
                yield db
                if db.in_transaction:
                    locks.execute(db, "COMMIT")
            finally:
                db.rollback()

    def _lock(self, begin: str) -> sqlite3.Connection:
        """Begin a transaction on the file that has our name now: a restore may have replaced it."""
        while True:
            if self._has_moved():
                if not os.path.exists(self.path):
                    cause = "the sysop has just moved the data, so please call again"
                    raise StoreError(f"{self.path} was moved away during a call", cause)
                self._open(instead_of=self._db)
            try:
                locks.execute(self._db, begin)
                # This takes the read lock, and finds out if a later release has migrated the file.
                version = locks.execute(self._db, "PRAGMA user_version")[0]
                if not self._has_moved():
                    self._refuse_newer(version)
                    return self._db
            except BaseException:
                self._db.rollback()
                raise
            self._db.rollback()

    def _has_moved(self) -> bool:
        return self in _open_files and files.identity(self.path) != _open_files[self]

    def _fill_new_file(self, db: sqlite3.Connection) -> None:
        db.execute("BEGIN")
        self._layout.migrate(db)
        db.execute("COMMIT")

    def _open(self, instead_of: sqlite3.Connection | None = None) -> None:
        with self._explained():
            self._refuse_unopened()
            identity, has_stale_log = files.identity(self.path), self._leave_stale_log()
            if self._writable:
                self._db = files.connect(self.path)
            else:
                self._db = files.connect_to_read(self.path, has_stale_log)
        _open_files[self] = identity
        if instead_of:
            instead_of.close()
        try:
            self._prepare()
        except BaseException:
            if instead_of:
                _open_files[self] = 0, 0  # It is no file's, so the next transaction tries again.
            else:
                self._disconnect()
            raise

    def _disconnect(self) -> None:
        self._db.close()
        _open_files.pop(self, None)

    def _refuse_unopened(self) -> None:
        """Look at the header alone, because a normal open would replay a stranger's journal."""
        # Without locks, a file that is being written can look broken, so errors prove nothing here.
        with suppress(sqlite3.Error), files.peek(self.path) as db:
            if pragma(db, "page_count"):
                self._version(db)

    def _leave_stale_log(self) -> bool:
        """Delete a WAL file that is another's, or else say that it must be ignored."""
        if not journals.has_log(self.path):
            return False
        with locks.changing_names(self.path):
            stores = filter(None, (ref() for ref in _open_files.keyrefs()))  # safe among threads
            in_use = [_open_files.get(store) for store in stores]
            if files.identity(self.path) in in_use or not journals.log_is_stale(self.path):
                return False
            if self._writable:
                try:
                    journals.remove_log(self.path)
                except OSError as error:
                    raise errors.unwritten(self.path, error) from error
            return not self._writable

    def _prepare(self) -> None:
        layout = self._layout
        with self.reading() as db:
            version = self._examine(db)
        if version < layout.version:
            if not self._writable:
                with self._explained(), closing(self._db) as file:
                    self._db = files.in_memory(file, self.path)
            with self.transaction() as db:
                # Another node may have done the work while this one waited for the lock.
                version = pragma(db, "user_version")
                if self._writable and 0 < version < layout.version:
                    self._back_up_version(version)
                self._migrate(db)
        if self._writable:
            follow_folder(self.path, private=self._private)
            with self._explained():
                safety = "FULL" if self._durable else "NORMAL"
                locks.execute(self._db, f"PRAGMA synchronous = {safety}")
                if not self._durable:
                    journals.enter_wal_mode(self._db, self.path, self._private)

    def _examine(self, db: sqlite3.Connection) -> int:
        """Raise unless the file is ours and whole. Return its version."""
        size = self.path.stat().st_size
        if not pragma(db, "page_count"):
            if size:  # SQLite takes a file of one byte for an empty one.
                raise errors.foreign(self.path, self._repair())
            has_companion = any(self.path.with_name(name).exists() for name in self._companions)
            if has_companion or backups.of(self.path):
                raise self.damaged("it is empty")
            return 0
        version = self._version(db)
        # SQLite reads a missing tail as zeros. While a WAL file holds pages, it is not needed.
        wal = Path(f"{self.path}-wal")
        if size % pragma(db, "page_size") and not (wal.exists() and wal.stat().st_size):
            raise self.damaged("its end is missing")
        self._as_checked = self._layout, files.last_change(self.path), files.last_change(wal)
        if _just_checked.pop(self.path, None) != self._as_checked:
            self._as_damage(self._layout.check, db)
        return version

    def _version(self, db: sqlite3.Connection) -> int:
        if pragma(db, "application_id") != self._layout.application_id:
            raise errors.foreign(self.path, self._repair())
        version = int(pragma(db, "user_version"))
        self._refuse_newer(version)
        return version

    def _refuse_newer(self, version: int) -> None:
        if version > self._layout.version:
            cause = "the file is from a newer release"
            raise NewerStore(f"{self.path}: {cause}; upgrade retro-hal, or use --data", cause)

    def _back_up_version(self, version: int) -> None:
        """Try the migration in memory first, or each try on a damaged file would add a backup."""
        with (
            closing(files.connect(self.path)) as file,
            closing(files.in_memory(file, self.path)) as trial,
        ):
            self._migrate(trial)
        self.back_up(f"version-{version}")

    def _migrate(self, db: sqlite3.Connection) -> None:
        self._as_damage(self._layout.migrate, db)
        self._as_damage(self._layout.audit, db)

    def _as_damage(self, work: files.Fill, db: sqlite3.Connection) -> None:
        try:
            work(db)
        except ValueError as error:
            raise self.damaged(str(error)) from None

    def _repair(self) -> str:
        identity, migrations, audit = self._layout
        return backups.advice(
            self.path,
            lambda backup: Store(backup, identity, migrations, writable=False, audit=audit).close(),
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise  # These are mistakes in the game, and not in the file.
        except sqlite3.DatabaseError as error:
            raise errors.explain(self.path, error, self._repair) from error


def _has_rows(db: sqlite3.Connection) -> bool:
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return any(db.execute(f'SELECT 1 FROM "{table}" LIMIT 1').fetchone() for (table,) in tables)
