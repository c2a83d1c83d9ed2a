"""Making, copying and renaming SQLite files so that nobody ever finds half of one."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from games.kit.sharing import follow_folder
from games.kit.storage import locks
from games.kit.storage.errors import LockedStore, StoreError


def connect(path: Path | None, mode: str = "rw") -> sqlite3.Connection:
    """Open a file that exists, or with `None` a database in memory."""
    uri = f"{_uri(path)}?mode={mode}" if path else ":memory:"
    return sqlite3.connect(uri, locks.SLICE_SECONDS, isolation_level=None, uri=True)


def _uri(path: Path) -> str:
    uri = path.absolute().as_uri()
    # SQLite takes no host, so the server of a Windows share has to be part of the path.
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def peek(path: Path) -> closing[sqlite3.Connection]:
    """Open a file for its header alone. No lock is taken, and no journal is replayed."""
    return closing(connect(path, "ro&immutable=1"))


def require_writable(path: Path) -> None:
    """Make the file's folder if need be."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(
            f"cannot make the data folder {path.parent}: {error.strerror}; name another with --data"
        ) from error
    for place in (path.parent, path):
        if os.path.exists(place) and not os.access(place, os.W_OK):
            raise StoreError(f"cannot write to {place}; allow writing, or use --data")


@contextmanager
def new_file(path: Path, private: bool) -> Iterator[sqlite3.Connection]:
    """Build a database under another name, and then call it `path` unless that exists by now."""
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        draft.touch(0o600 if private else 0o644, exist_ok=False)
        follow_folder(draft, private=private)
        with closing(connect(draft)) as db:
            db.execute("PRAGMA journal_mode = MEMORY")
            yield db
            db.execute("PRAGMA journal_mode = DELETE")  # A copy of a WAL file stands alone.
        try:
            os.link(draft, path)
        except OSError:  # The name is taken, or this file system has no hard links.
            if not os.path.exists(path):
                os.rename(draft, path)
    except OSError as error:
        raise StoreError(
            f"cannot write {path}: {error.strerror}; check the folder, or use --data",
            "a file cannot be written",
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def copy(source: sqlite3.Connection, target: sqlite3.Connection, path: Path) -> None:
    """Replace all that `target` holds, in one transaction. `path` is named if it stays locked."""
    tries = locks.slices()

    def keep_trying(status: int, *pages: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED) and next(tries):
            cause = "the file stays locked"
            raise LockedStore(f"{path}: {cause}; close the program that holds it", cause)

    source.backup(target, progress=keep_trying, sleep=0.01)


def set_aside(path: Path) -> str:
    """Give a damaged file and its journals a name that nothing has yet, and return that name."""
    names = (f"{path.name}.damaged-{number}" for number in count(1))
    name = next(name for name in names if not path.with_name(name).exists())
    try:
        for suffix in ("-wal", "-shm", "-journal", ""):
            with suppress(FileNotFoundError):
                os.rename(f"{path}{suffix}", path.with_name(name + suffix))
    except OSError as error:
        raise StoreError(
            f"{path} is damaged and cannot be renamed: {error.strerror}; move it away"
        ) from error
    return name
