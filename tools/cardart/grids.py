"""Text grids: one letter a pixel, `.` for transparent, `;` to start a comment line.

A file holds one grid, or several, each under a `[name]` line.
"""

from pathlib import Path

import numpy as np

from games.kit.local.cardfile import TRANSPARENT, Picture
from games.kit.local.palette import Paint

LETTERS = {
    ".": TRANSPARENT,
    "k": Paint.BLACK,
    "n": Paint.NAVY,
    "g": Paint.GREEN,
    "c": Paint.SKY,
    "r": Paint.RED,
    "m": Paint.MAROON,
    "u": Paint.BROWN,
    "l": Paint.LIGHT_GREY,
    "d": Paint.DARK_GREY,
    "b": Paint.BLUE,
    "s": Paint.SKIN,
    "o": Paint.GOLD,
    "y": Paint.YELLOW,
    "w": Paint.WHITE,
}


class ArtError(ValueError):
    """A source is missing or malformed."""


class Grids(dict[str, Picture]):
    """The grids of one file, by name. A grid under no heading is named ""."""

    def __init__(self, path: Path) -> None:
        self._path = path
        for name, rows in _read_sections(path).items():
            self[name] = np.array(rows, np.uint8)

    def __missing__(self, name: str) -> Picture:
        raise ArtError(f"{self._path}: no grid " + (f"named [{name}]" if name else "found"))


def read_grid(path: Path, size: tuple[int, int] | None = None) -> Picture:
    """A file's only grid, which must be of `size` (width, height) if that is given."""
    grid = Grids(path)[""]
    height, width = grid.shape
    if size and size != (width, height):
        raise ArtError(f"{path}: {width}x{height}, but must be {size[0]}x{size[1]}")
    return grid


def _read_sections(path: Path) -> dict[str, list[list[int]]]:
    try:
        text = path.read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        raise ArtError(f"{path}: {error.strerror}") from error
    sections: dict[str, list[list[int]]] = {}
    name = ""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith(";"):
            continue
        if line.startswith("[") and line.endswith("]"):
            name = line[1:-1]
            continue
        if unknown := set(line) - LETTERS.keys():
            raise ArtError(f"{path}:{number}: {min(unknown)!r} is not a colour")
        rows = sections.setdefault(name, [])
        if rows and len(line) != len(rows[0]):
            raise ArtError(f"{path}:{number}: {len(line)} wide, under rows {len(rows[0])} wide")
        rows.append([LETTERS[letter] for letter in line])
    return sections
