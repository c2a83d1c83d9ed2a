"""Files that a command is asked to write."""

import os
from pathlib import Path

from hal import Frame
from retro.failure import Failure


def save_screenshot(frame: Frame, path: Path) -> None:
    try:
        frame.save(path)
    except OSError as error:
        raise cannot_write(path, error.strerror) from None


def check_writable(screenshot: Path | None, journal: Path | None = None) -> None:
    """Fail before the game starts if a file cannot be written, or one of another kind is there."""
    for path, kind, start in ((screenshot, "PNG", b"\x89PNG"), (journal, "journal", b'{"format"')):
        if path is None:
            continue
        if os.path.isdir(path) or not os.path.isdir(path.parent):
            raise cannot_write(path, "it is a folder" if os.path.isdir(path) else "no such folder")
        if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
            raise cannot_write(path, "permission denied")
        if os.path.isfile(path) and os.access(path, os.R_OK):
            with path.open("rb") as file:
                if file.read(len(start)) not in (b"", start):
                    raise cannot_write(path, f"it exists, and is no {kind}")


def cannot_write(path: Path, cause: str | None) -> Failure:
    return Failure(f"cannot write {path}: {cause}; name another file")
