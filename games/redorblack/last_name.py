"""ROB.CFG, in which the window remembers who played last. It is only a comfort, so no error."""

import json
import os
from contextlib import suppress
from pathlib import Path

from games.kit.names import MAX_NAME_LENGTH
from games.kit.sharing import follow_folder

FILE = "ROB.CFG"
_LONGEST_FILE = 1024


def recall(folder: Path) -> str:
    """Empty if the file is missing, damaged or of a later version."""
    with suppress(OSError, ValueError, RecursionError), (folder / FILE).open("rb") as file:
        match json.loads(file.read(_LONGEST_FILE)):
            case {"version": 1, "name": str(name)} if name.isprintable():
                return name[:MAX_NAME_LENGTH].strip()
    return ""


def remember(folder: Path, name: str) -> None:
    with suppress(OSError):
        draft = folder / f"{FILE}.{os.getpid()}"
        draft.write_text(json.dumps({"version": 1, "name": name}) + "\n")
        follow_folder(draft)
        draft.replace(folder / FILE)
