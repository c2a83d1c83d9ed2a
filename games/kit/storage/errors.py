"""Why a data file cannot be used, in words that give the cause and the cure."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

STRICT_SINCE = 3, 37  # An older SQLite takes a STRICT table for damage.


class StoreError(Exception):
    """The data cannot be read or saved. The message is one line: the cause, then the cure."""

    def __init__(self, message: str, cause: str = "the data cannot be used") -> None:
        super().__init__(message)
        self.cause = cause  # This names no path, so it may be shown to a caller.


class DamagedStore(StoreError):
    """The file is proven to be damaged."""


class ForeignStore(StoreError):
    """The file was made by another program."""


class NewerStore(StoreError):
    """The file was made by a later release."""


class LockedStore(StoreError):
    """Another program has held the file's lock for too long."""


_FAULTS = {
    sqlite3.SQLITE_FULL: ("the disk is full", "free some space"),
    sqlite3.SQLITE_IOERR: ("the disk is full or failing", "check it and any quota"),
    sqlite3.SQLITE_READONLY: ("the data is read-only", "allow writing, or use --data"),
    sqlite3.SQLITE_CANTOPEN: ("the file cannot be opened", "check it, or use --data"),
}


def result_code(error: sqlite3.Error) -> int:
    # An error with no code is Python's own, raised for text in the file that is not UTF-8.
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF


def explain(path: Path, error: sqlite3.Error, repair: Callable[[], str]) -> StoreError:
    """`repair` gives the cure for a file that is damaged or foreign."""
    code, detail = result_code(error), str(error)
    if code in _FAULTS:
        cause, cure = _FAULTS[code]
        return StoreError(f"{path}: {cause}; {cure}", cause)
    if code == sqlite3.SQLITE_BUSY:
        return locked(path)
    if code == sqlite3.SQLITE_NOTADB:
        return foreign(path, repair())
    if "STRICT" in detail and sqlite3.sqlite_version_info < STRICT_SINCE:
        cause = "the file needs SQLite 3.37 or later"
        return StoreError(
            f"{path}: {cause}, and this Python has {sqlite3.sqlite_version}; "
            "use a newer Python, or --data",
            cause,
        )
    if code == sqlite3.SQLITE_CORRUPT or detail.startswith(("no such table", "no such column")):
        return damaged(path, detail, repair())
    return StoreError(f"{path}: SQLite {sqlite3.sqlite_version} says {detail!r}; please report it")


def damaged(path: Path, detail: str, cure: str) -> DamagedStore:
    cause = "the file is damaged"
    return DamagedStore(f"{path}: {cause} ({detail}); {cure}", cause)


def foreign(path: Path, cure: str) -> ForeignStore:
    cause = "the file is not this game's"
    return ForeignStore(f"{path}: {cause}; {cure}", cause)


def locked(path: Path) -> LockedStore:
    cause = "the file stays locked"
    return LockedStore(f"{path}: {cause}; close the program that holds it", cause)


def unwritten(path: Path, error: OSError) -> StoreError:
    return StoreError(
        f"cannot write {path}: {error.strerror}; check the folder, or use --data",
        "a file cannot be written",
    )
