"""Reads a display file. One that the sysop has put in the data folder replaces ours."""

import os
from collections.abc import Callable
from pathlib import Path

from games.kit.door import Door, display
from games.kit.paths import in_any_case

ENCODING = "cp437"  # of all that is read here
MAX_SIZE = 256 * 1024
_INSTALLED = Path(__file__).parent / "data"


def read_sysops(folder: Path, name: str, complain: Callable[[str], None]) -> bytes | None:
    """None if the sysop has no such file, or it cannot be used."""
    path = in_any_case(folder / name)
    try:
        if path.is_file() and path.stat().st_size <= MAX_SIZE:
            return display.prepare(path.read_bytes(), ansi=True)
        if os.path.lexists(path):
            complain(f"{path} is not a file of at most {MAX_SIZE // 1024} KB, so it was not used")
    except OSError as error:
        complain(f"cannot read the data folder's {name}, so it was not used: {error.strerror}")
    return None


def read_installed(name: str) -> bytes:
    return (_INSTALLED / name).read_bytes()


def show_installed(door: Door, name: str) -> None:
    door.show(read_installed(name), ENCODING)
