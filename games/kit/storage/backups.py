"""The copies of a data file in the folder `backups`, named as in ROB.0007.daily-1991-09-16.DAT.

The number gives their order, because a date or a file's time is only as good as the host's clock.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

FOLDER = "backups"
KEPT = 7  # of each kind of automatic backup
DAILY, BEFORE = "daily-", "before-"


class Backup(NamedTuple):
    number: int
    label: str
    path: Path


def folder_of(file: Path) -> Path:
    return file.parent / FOLDER


def of(file: Path) -> list[Backup]:
    """The backups of a data file, oldest first."""
    found = []
    with suppress(OSError):
        for name in os.listdir(folder_of(file)):
            if name.startswith(f"{file.stem}.") and name.endswith(file.suffix):
                middle = name.removeprefix(f"{file.stem}.").removesuffix(file.suffix)
                number, _, label = middle.partition(".")
                if number.isdecimal() and label and "." not in label:
                    found.append(Backup(int(number), label, folder_of(file) / name))
    return sorted(found)


def next_path(file: Path, label: str) -> Path:
    number = max((backup.number for backup in of(file)), default=0) + 1
    return folder_of(file) / f"{file.stem}.{number:04}.{label}{file.suffix}"


def prune(file: Path) -> None:
    for kind in (DAILY, BEFORE):
        for backup in [it for it in of(file) if it.label.startswith(kind)][:-KEPT]:
            with suppress(OSError):
                backup.path.unlink()
