"""The copies of a data file in the folder `backups`, named as in ROB.0007.daily-1991-09-16.DAT.

The number gives their order, because a date or a file's time is only as good as the host's clock.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from games.kit.sharing import follow_folder
from games.kit.storage.errors import StoreError

FOLDER = "backups"
DAILY, BEFORE, LATEST = "daily-", "before-", "latest"
KEPT = {DAILY: 7, BEFORE: 7, LATEST: 2}  # by how the label starts; all others are kept for good

_NAME = re.compile(r"(?P<stem>.+?)\.(?P<number>[0-9]{4,})\.(?P<label>[^.]+)(?P<suffix>\.[^.]+)?")


class Backup(NamedTuple):
    number: int
    label: str
    path: Path


def folder_of(file: Path) -> Path:
    return file.parent / FOLDER


def original_of(name: str) -> str | None:
    """The name of the file that has a backup of this name."""
    match = _NAME.fullmatch(name)
    return match and match["stem"] + (match["suffix"] or "")


def originals(folder: Path) -> set[str]:
    """The names of the data folder's files that have backups."""
    return set(filter(None, map(original_of, _names_in(folder / FOLDER))))


def of(file: Path) -> list[Backup]:
    """The backups of a data file, oldest first."""
    return sorted(
        Backup(int(match["number"]), match["label"], folder_of(file) / name)
        for name in _names_in(folder_of(file))
        if original_of(name) == file.name and (match := _NAME.fullmatch(name))
    )


def newest_sound(file: Path, examine: Callable[[Path], object]) -> Path | None:
    """`examine` raises `StoreError` for a backup that could not be restored."""
    for backup in reversed(of(file)):
        with suppress(StoreError):
            examine(backup.path)
            return backup.path
    return None


def advice(file: Path, examine: Callable[[Path], object]) -> str:
    """What the sysop can do about a file that is damaged."""
    if backup := newest_sound(file, examine):
        folder = str(file.parent.absolute())  # The sysop may read this in a log, somewhere else.
        words = "retro data restore", _quoted(backup.name), "--data", _quoted(folder)
        return f"go back to the last sound backup with: {' '.join(words)}"
    return f"there is no sound backup in {folder_of(file)}, so restore your own or move it away"


def _quoted(word: str) -> str:
    """Double quotes work in the shells of both Unix and Windows."""
    return word if all(char.isalnum() or char in "/\\:._-" for char in word) else f'"{word}"'


def is_daily_due(file: Path, today: date) -> bool:
    return all(backup.label != f"{DAILY}{today}" for backup in of(file))


def _names_in(folder: Path) -> list[str]:
    with suppress(OSError):
        return os.listdir(folder)
    return []


def make_room_for(file: Path, label: str) -> Path:
    """The path of the file's next backup."""
    with suppress(OSError):  # If the folder cannot be made, writing the backup says why.
        folder_of(file).mkdir()
        follow_folder(folder_of(file))
    number = max((backup.number for backup in of(file)), default=0) + 1
    return folder_of(file) / f"{file.stem}.{number:04}.{label}{file.suffix}"


def prune(file: Path) -> None:
    for kind, count in KEPT.items():
        for backup in [it for it in of(file) if it.label.startswith(kind)][:-count]:
            with suppress(OSError):
                backup.path.unlink()
