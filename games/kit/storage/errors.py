"""Why a data file cannot be used, in words that give the cause and the cure."""

import sqlite3
from pathlib import Path

from games.kit.storage import backups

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
    sqlite3.SQLITE_FULL: (StoreError, "the disk is full", "free some space"),
    sqlite3.SQLITE_IOERR: (StoreError, "the disk is full or failing", "check it and any quota"),
    sqlite3.SQLITE_READONLY: (StoreError, "the data is read-only", "allow writing, or use --data"),
    sqlite3.SQLITE_CANTOPEN: (StoreError, "the file cannot be opened", "check it, or use --data"),
    sqlite3.SQLITE_BUSY: (LockedStore, "the file stays locked", "close the program that holds it"),
}


def result_code(error: sqlite3.Error) -> int:
    # An error with no code is Python's own, raised for text in the file that is not UTF-8.
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF


def explain(path: Path, error: sqlite3.Error) -> StoreError:
    code, detail = result_code(error), str(error)
    if code in _FAULTS:
        kind, cause, cure = _FAULTS[code]
        return kind(f"{path}: {cause}; {cure}", cause)
    if code == sqlite3.SQLITE_NOTADB:
        return foreign(path)
    if "STRICT" in detail and sqlite3.sqlite_version_info < STRICT_SINCE:
        cause = "the file needs SQLite 3.37 or later"
        return StoreError(
            f"{path}: {cause}, and this Python has {sqlite3.sqlite_version}; "
            "use a newer Python, or --data",
            cause,
        )
    if code == sqlite3.SQLITE_CORRUPT or detail.startswith(("no such table", "no such column")):
        return damaged(path, detail)
    return StoreError(f"{path}: SQLite {sqlite3.sqlite_version} says {detail!r}; please report it")


def damaged(path: Path, detail: str) -> DamagedStore:
    cause = "the file is damaged"
    return DamagedStore(f"{path}: {cause} ({detail}); {_cure(path)}", cause)


def foreign(path: Path) -> ForeignStore:
    cause = "the file is not this game's"
    return ForeignStore(f"{path}: {cause}; {_cure(path)}", cause)


def _cure(path: Path) -> str:
    if kept := backups.of(path):
        folder = str(path.parent.absolute())  # The sysop may read this in a log, somewhere else.
        words = "retro data restore", _quoted(kept[-1].path.name), "--data", _quoted(folder)
        return f"go back to the last backup with: {' '.join(words)}"
    return f"there is no backup in {backups.folder_of(path)}, so restore your own or move it away"


def _quoted(word: str) -> str:
    """Double quotes work in the shells of both Unix and Windows."""
    return word if all(char.isalnum() or char in "/\\:._-" for char in word) else f'"{word}"'
