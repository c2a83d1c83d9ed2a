"""Making, copying and renaming SQLite files so that nobody ever finds half of one."""

import os
import re
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from games.kit.sharing import follow_folder
from games.kit.storage import backups, journals, locks
from games.kit.storage.errors import StoreError, locked, result_code, unwritten

Fill = Callable[[sqlite3.Connection], object]  # puts the data into a new file
Identity = tuple[int, int]  # of a file, whatever its name: its device and its inode

_DRAFT = re.compile(r"(.+)\.[0-9a-f]{8}\.tmp")


def identity(path: Path) -> Identity | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None


def last_change(path: Path) -> tuple[int, ...] | None:
    """Something that differs once the file has been written or replaced."""
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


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


def connect_to_read(path: Path, has_stale_log: bool) -> sqlite3.Connection:
    """Open the file, or else a copy in memory: SQLite may need to write even in order to read."""
    if not has_stale_log:
        db = connect(path)
        try:
            locks.execute(db, "PRAGMA user_version")
            return db
        except BaseException as error:
            db.close()
            unwritable = sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY
            if not (isinstance(error, sqlite3.Error) and result_code(error) in unwritable):
                raise
    import tempfile  # It would slow every door's start, and few calls come here.

    try:
        with tempfile.TemporaryDirectory() as folder:
            for suffix in ("",) if has_stale_log else ("", "-wal", "-journal"):
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{path}{suffix}", Path(folder, path.name + suffix))
            with closing(connect(Path(folder, path.name))) as file:
                return in_memory(file, path)
    except OSError as error:
        raise StoreError(
            f"cannot read {path} or copy it to a temporary folder: {error.strerror}; check both"
        ) from error


def in_memory(source: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    with ExitStack() as on_failure:
        memory = on_failure.enter_context(closing(connect(None)))
        copy(source, memory, path)
        on_failure.pop_all()
    return memory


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


def create(path: Path, private: bool, fill: Fill) -> bool:
    """Make a data file, unless it exists by now. Say whether it was made."""
    with locks.changing_names(path):
        if os.path.exists(path):
            return False
        with _draft(path, private, fill) as draft:
            with suppress(PermissionError):  # Windows: a node has made the file, and uses them.
                journals.remove(path)  # They are those of a file that was moved away.
            return _give_name(draft, path)


def create_backup(path: Path, label: str, private: bool, fill: Fill) -> Path:
    """The caller holds the write lock of `path`, so nobody else is backing it up."""
    backup = backups.make_room_for(path, label)
    with locks.changing_names(path):
        _clear_drafts(path)
    _clear_drafts(backup)
    with _draft(backup, private, fill) as draft:
        _give_name(draft, backup)
    return backup


def replace_damaged(path: Path, damaged: Identity | None, private: bool, fill: Fill) -> str | None:
    """Put a new file in its place in one step, and return the name under which the old is kept.

    Return None if `path` is no longer the file `damaged`: another node has replaced it.
    """
    with _keeping_writers_out(path), locks.changing_names(path):
        if identity(path) != damaged:
            return None
        _clear_drafts(path)
        names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
        kept = next(name for name in names if not os.path.lexists(name))
        with _draft(path, private, fill) as draft, ExitStack() as on_failure:
            for suffix in ("", "-wal", "-journal"):
                if os.path.exists(f"{path}{suffix}"):
                    on_failure.callback(journals.remove, kept, (suffix,))
                    _link_or_copy(f"{path}{suffix}", f"{kept}{suffix}")
            journals.remove(path, ("-journal",))
            os.replace(draft, path)
            on_failure.pop_all()
            with suppress(OSError):  # The next node to open the file would find it stale.
                journals.remove_log(path)
    return kept.name


@contextmanager
def _keeping_writers_out(path: Path) -> Iterator[None]:
    """A file that is too damaged to be locked is too damaged for a node to write."""
    with ExitStack() as cleanup:
        if sys.platform != "win32":  # There our own connection would prevent the renaming.
            with suppress(sqlite3.Error):
                locks.execute(cleanup.enter_context(closing(connect(path))), "BEGIN IMMEDIATE")
        yield


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """Write a file that is no database, for one process at a time. It gets its name when whole."""
    _clear_drafts(path)
    with _empty_draft(path, private) as draft:
        with open(draft, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)


@contextmanager
def _draft(path: Path, private: bool, fill: Fill) -> Iterator[Path]:
    """A finished database, which is yet to be given the name `path`."""
    try:
        with _empty_draft(path, private) as draft:
            with closing(connect(draft)) as db:
                db.execute("PRAGMA journal_mode = MEMORY")
                fill(db)
                db.execute("PRAGMA journal_mode = DELETE")  # A copy of a WAL file stands alone.
            yield draft
    except OSError as error:
        raise unwritten(path, error) from error


@contextmanager
def _empty_draft(path: Path, private: bool) -> Iterator[Path]:
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        draft.touch(0o600 if private else 0o644, exist_ok=False)
        follow_folder(draft, private=private)
        yield draft
    finally:
        with suppress(OSError):
            journals.remove(draft, (*journals.SUFFIXES, ""))


def _clear_drafts(path: Path) -> None:
    """Delete what a killed process left of its try at this file, or at any backup of the same."""
    original = backups.original_of(path.name) or path.name
    with suppress(OSError):
        for name in os.listdir(path.parent):
            match = _DRAFT.match(name)
            if match and original in (match[1], backups.original_of(match[1])):
                with suppress(OSError):
                    os.unlink(path.parent / name)


def _give_name(draft: Path, path: Path) -> bool:
    try:
        os.link(draft, path)
    except OSError:  # The name is taken, or this file system has no hard links.
        if os.path.exists(path):
            return False
        os.rename(draft, path)
    return True


def copy(source: sqlite3.Connection, target: sqlite3.Connection, path: Path) -> None:
    """Replace all that `target` holds, in one transaction. `path` is named if it stays locked."""
    tries = locks.slices()

    def keep_trying(status: int, *pages: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED) and next(tries):
            raise locked(path)

    source.backup(target, progress=keep_trying, sleep=0.01)
