"""CHANGE.CFG, which names a change to several files from before the first is saved until the last.

If the change is cut short, whoever finds the note finishes it.
"""

import json
import os
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from games.kit.names import player_key
from games.kit.storage import StoreError, files
from games.kit.storage.errors import unwritten

FILE = "CHANGE.CFG"
VERSION = 1
_ACTIONS = "rename", "merge", "remove", "reset", "reset-month"


class Change(NamedTuple):
    """Making one a second time changes nothing more."""

    action: str
    day: date
    key: str = ""  # the player
    name: str = ""  # who they become

    def involves(self, name: str) -> bool:
        return player_key(name) in (self.key, player_key(self.name))


def write(folder: Path, change: Change) -> None:
    """The caller holds every file's lock."""
    try:
        with files.replacing(folder / FILE) as file:
            file.write(json.dumps({"version": VERSION, **change._asdict()}, default=str).encode())
    except OSError as error:
        raise unwritten(folder / FILE, error) from error


def read(folder: Path) -> Change | None:
    path = folder / FILE
    if not os.path.exists(path):
        return None
    with suppress(OSError, ValueError):
        match json.loads(path.read_bytes()):
            case {
                "version": 1,
                "action": action,
                "day": str(day),
                "key": str(key),
                "name": str(name),
            }:
                if action in _ACTIONS:
                    return Change(action, date.fromisoformat(day), key, name)
    if not os.path.exists(path):  # It has just been finished.
        return None
    raise StoreError(f"cannot read the unfinished change in {path}; delete it, and make it again")


def clear(folder: Path, change: Change) -> None:
    if read(folder) == change:
        try:
            (folder / FILE).unlink(missing_ok=True)
        except OSError as error:
            raise unwritten(folder / FILE, error) from error
