"""A few remembered settings in a JSON file. They are optional, so a failure here is ignored."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

_LONGEST_FILE = 1024


def load(file: Path) -> dict[str, Any]:
    """Empty if the file is missing or damaged."""
    with suppress(OSError, ValueError, RecursionError), file.open("rb") as opened:
        if isinstance(settings := json.loads(opened.read(_LONGEST_FILE)), dict):
            return settings
    return {}


def save(file: Path, **settings: object) -> None:
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_name(f"{file.name}.{os.getpid()}")
        draft.write_text(json.dumps(settings) + "\n")
        draft.replace(file)
