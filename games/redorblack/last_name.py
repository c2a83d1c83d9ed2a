"""ROB.CFG, in which the window remembers who played last."""

from pathlib import Path

from games.kit.names import MAX_NAME_LENGTH
from hal import settings_file

FILE = "ROB.CFG"


def recall(folder: Path) -> str:
    """Empty if the file is missing, damaged or of a later version."""
    match settings_file.load(folder / FILE):
        case {"version": 1, "name": str(name)} if name.isprintable():
            return name[:MAX_NAME_LENGTH].strip()
    return ""


def remember(folder: Path, name: str) -> None:
    settings_file.save(folder / FILE, version=1, name=name)
