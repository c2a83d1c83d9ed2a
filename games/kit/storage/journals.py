"""The files that SQLite keeps beside a database, and which of them no longer belong to it.

SQLite finds a journal by its name alone. If a killed program leaves one, and the database is then
moved away or overwritten, SQLite would mix the two. So a file is in WAL mode only while it is in
use, and a WAL file beside a database that is not in that mode is known to be another's.
"""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from games.kit.sharing import follow_folder
from games.kit.storage import locks
from games.kit.storage.errors import result_code

SUFFIXES = "-journal", "-wal", "-shm"
_WAL_ATTEMPTS = 1000
_HEADER_SIZE = 100
_READ_VERSION, _WAL_MODE = 19, b"\x02"  # a place in the header, and what it holds in WAL mode


def has_log(path: Path) -> bool:
    return os.path.exists(f"{path}-wal")


def log_is_stale(path: Path) -> bool:
    """No connection of this process may have the file open: closing it here drops their locks."""
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        header = file.read(_HEADER_SIZE)
        is_there = has_log(path)
        file.seek(0)
        # A node that changes the mode meanwhile also changes the header's counter.
        is_steady = header == file.read(_HEADER_SIZE)
        is_plain = header.startswith(b"SQLite") and header[_READ_VERSION:][:1] != _WAL_MODE
        return is_there and is_steady and is_plain
    return False


def remove(path: Path, suffixes: tuple[str, ...] = SUFFIXES) -> None:
    for suffix in suffixes:
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def remove_log(path: Path) -> None:
    remove(path, ("-shm", "-wal"))


def enter_wal_mode(db: sqlite3.Connection, path: Path, private: bool) -> None:
    for attempts_left in reversed(range(_WAL_ATTEMPTS)):
        try:
            db.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if result_code(error) != sqlite3.SQLITE_BUSY or not attempts_left:
                raise
        locks.execute(db, "BEGIN EXCLUSIVE")  # This waits for the lock, which the pragma does not.
        db.rollback()
    locks.execute(db, "PRAGMA user_version")  # Reading makes the two files.
    for suffix in ("-wal", "-shm"):
        follow_folder(Path(f"{path}{suffix}"), private=private)


def leave_wal_mode(db: sqlite3.Connection) -> None:
    """This succeeds only for the last node that has the file open."""
    with suppress(sqlite3.Error):
        db.execute("PRAGMA busy_timeout = 0")
        db.execute("PRAGMA journal_mode = DELETE")
