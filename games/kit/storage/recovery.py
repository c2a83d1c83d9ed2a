"""Putting a sound copy in the place of a data file that is damaged or missing."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from games.kit.storage import backups, errors, files
from games.kit.storage.data_file import DataFile
from games.kit.storage.errors import DamagedStore, ForeignStore
from games.kit.storage.layout import Layout


class Recovery(NamedTuple):
    kept_as: str  # the damaged file's new name
    backup: Path | None  # what was put in its place, or None for an empty file


def newest_sound_backup(file: DataFile, folder: Path) -> Path | None:
    return backups.newest_sound(folder / file.name, lambda path: file.open_copy(path).close())


def recover(file: DataFile, folder: Path) -> Recovery | None:
    """Go back to the newest sound backup, or else start afresh. None if the file is not damaged."""
    found = files.identity(folder / file.name)
    try:
        file.open(folder, writable=False).close()
        return None  # Another node has recovered it.
    except (DamagedStore, ForeignStore):
        backup = newest_sound_backup(file, folder)
    kept_as = replace(file, folder, found, backup)
    return Recovery(kept_as, backup) if kept_as else None


def replace(
    file: DataFile, folder: Path, damaged: files.Identity | None, backup: Path | None
) -> str | None:
    """Replace the file `damaged` in one step, or make the missing one. Return the former's name."""
    path = folder / file.name

    def fill(db: sqlite3.Connection) -> None:
        if backup:
            with closing(_contents(file, backup)) as contents:
                files.copy(contents, db, path)
        else:
            Layout(file.application_id, file.migrations, file.audit).migrate(db)

    try:
        if os.path.exists(path):
            return files.replace_damaged(path, damaged, file.private, fill)
        files.create(path, file.private, fill)
        return None
    except sqlite3.Error as error:
        raise errors.explain(path, error, lambda: "restore another backup") from error


def _contents(file: DataFile, backup: Path) -> sqlite3.Connection:
    """A copy in memory, so that a failure to write it out is not blamed on the backup."""
    with file.open_copy(backup) as source, source.reading() as db:
        return files.in_memory(db, backup)
