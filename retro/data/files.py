"""The data files of a folder: those that programs describe, and any other that `Store` made."""

import os
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path

from games.kit.storage import DamagedStore, DataFile, ForeignStore, StoreError, backups, players
from games.kit.storage.files import peek, require_writable
from games.kit.storage.recovery import newest_sound_backup
from hal import clock
from retro.data import roster

Files = Iterable[str | DataFile]  # as in `Program.files`

_WORKING_FILES = ".tmp", "-journal", "-wal", "-shm"
_MOST_VERSIONS = 10_000


def names(files: Files) -> list[str]:
    return [file if isinstance(file, str) else file.name for file in files]


def described(files: Files) -> list[DataFile]:
    """The `DataFile`s among them, each once: two programs may share a file."""
    found: dict[str, DataFile] = {}
    for file in files:
        if isinstance(file, DataFile):
            found.setdefault(file.name, file)
    return list(found.values())


def require_usable(folder: Path, files: Files) -> None:
    """Raise `StoreError` unless a program could keep these files there. No file is made."""
    for file in described(files):
        require_writable(folder / file.name)
        if os.path.exists(folder / file.name):
            excused = (DamagedStore, ForeignStore) if file.starts_afresh else ()
            with suppress(*excused), file.open(folder, writable=False) as store:
                store.spare_next_check()


def back_up_daily(folder: Path, files: Files, today: date, log: Callable[[str], object]) -> None:
    """A backup that fails is no reason to turn a caller away, so it is only logged."""
    for listed in files:
        path = folder / names([listed])[0]
        if not (os.path.exists(path) and backups.is_daily_due(path, today)):
            continue
        if file := listed if isinstance(listed, DataFile) else recognise(path):
            try:
                with file.open(folder) as store:
                    store.back_up_daily(today)
            except StoreError as error:
                log(f"today's backup was not made: {error}")


def of_folder(folder: Path, files: Files) -> list[DataFile]:
    """The described files, whether they exist or not, and then the folder's other data files."""
    found = described(files)
    present = os.listdir(folder) if os.path.isdir(folder) else []
    for name in sorted({*present, *backups.originals(folder)} - set(names(found))):
        is_in_use = not name.endswith(_WORKING_FILES) and ".damaged-" not in name
        if is_in_use and (file := recognise(folder / name)):
            found.append(file)
    return found


def recognise(path: Path) -> DataFile | None:
    """Describe a file by its header. One that is too damaged for that is known by its backups."""
    candidates = [path, *(backup.path for backup in reversed(backups.of(path)))]
    return next(filter(None, (by_header(it, path.name) for it in candidates)), None)


def by_header(path: Path, name: str) -> DataFile | None:
    """What can be known of the file `name` from this copy of it, if `Store` made it."""
    if not os.path.isfile(path):
        return None
    try:
        with peek(path) as db:
            (application_id,) = db.execute("PRAGMA application_id").fetchone()
            (version,) = db.execute("PRAGMA user_version").fetchone()
    except sqlite3.Error:
        return None
    if application_id == players.APPLICATION_ID:
        return players.described(name)
    if not 0 < version <= _MOST_VERSIONS:
        return None
    return DataFile(name, application_id, [()] * version, private=not path.stat().st_mode & 0o044)


def entries(folder: Path, files: Iterable[DataFile]) -> list[roster.Entry]:
    """Every player in these files. For one that is damaged, its newest sound backup answers."""
    found = []
    for file in files:
        if file.players and os.path.exists(folder / file.name):
            try:
                found += _entries(file, folder / file.name)
            except (DamagedStore, ForeignStore):
                if backup := newest_sound_backup(file, folder):
                    found += _entries(file, backup)
    return found


def _entries(file: DataFile, path: Path) -> list[roster.Entry]:
    with file.open_copy(path) as store, store.reading() as db:
        return roster.entries(file, db, clock.today())
