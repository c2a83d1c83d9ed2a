"""Finds a file as DOS would, whatever the letter case of its name."""

import os
from pathlib import Path


def in_any_case(path: Path) -> Path:
    """The path as it is spelt on the disk. A part that is not found stays as it was given.

    The exact spelling comes first. Of other spellings, capitals come before small letters.
    """
    found = Path(path.anchor)
    for part in path.parts[bool(path.anchor) :]:
        found /= part if os.path.exists(found / part) else _spelling(found, part)
    return found


def _spelling(folder: Path, name: str) -> str:
    try:
        entries = os.listdir(folder)
    except (OSError, ValueError):  # Opening the path will say what is wrong with it.
        return name
    return min((entry for entry in entries if entry.casefold() == name.casefold()), default=name)
