"""Reads a display file. One that the sysop has put in the data folder replaces ours."""

import os
from collections.abc import Callable
from pathlib import Path

from games.kit.paths import in_any_case

MAX_SIZE = 256 * 1024
_INSTALLED = Path(__file__).parent / "data"


def read_support_file(folder: Path, name: str, complain: Callable[[str], None]) -> bytes:
    path = in_any_case(folder / name)
    try:
        if path.is_file() and path.stat().st_size <= MAX_SIZE:
            return path.read_bytes()
        if os.path.lexists(path):
            complain(f"{path} is not a file of at most {MAX_SIZE // 1024} KB, so it was not used")
    except OSError as error:
        complain(f"cannot read the data folder's {name}, so it was not used: {error.strerror}")
    return read_installed(name)


def read_installed(name: str) -> bytes:
    return (_INSTALLED / name).read_bytes()
