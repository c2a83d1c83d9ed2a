"""The window's size and place, and the file that remembers them."""

from pathlib import Path
from typing import NamedTuple

from hal import settings_file

VERSION = 1
_DECORATIONS = 64  # pixels of the desktop's height left for the title bar and a panel
_SMALLEST, _FARTHEST = 160, 1 << 15


class Placement(NamedTuple):
    size: tuple[int, int]
    place: tuple[int, int] | None = None  # None leaves it to the desktop


def starting_size(desktop: tuple[int, int], extra_height: float = 0) -> tuple[int, int]:
    """A whole multiple of 640x480 if one fills three quarters of the height, else all that fits."""
    height = round(480 * (1 + extra_height))
    times = min(desktop[0] / 640, (desktop[1] - _DECORATIONS) / height)
    if times < 1 or int(times) * height >= desktop[1] * 3 / 4:
        times = max(int(times), 1)
    unit = int(160 * times)
    return 4 * unit, round(unit * height / 160)


def recall(file: Path, desktop: tuple[int, int]) -> Placement | None:
    """None if the file is missing or damaged, or was saved on a desktop of another size."""
    match settings_file.load(file):
        case {"version": 1, "desktop": was, "size": [int(w), int(h)], "place": place} if (
            was == list(desktop) and min(w, h) >= _SMALLEST and max(w, h) < _FARTHEST
        ):
            match place:
                case [int(x), int(y)] if max(abs(x), abs(y)) < _FARTHEST:
                    return Placement((w, h), (x, y))
            return Placement((w, h))
    return None


def remember(file: Path, desktop: tuple[int, int], placement: Placement) -> None:
    settings_file.save(file, version=VERSION, desktop=desktop, **placement._asdict())
