"""What a window remembers from one run to the next: its size and place, and the panel's choices."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from hal import settings_file
from hal.hosts.monitors import DEFAULT_MONITOR, MONITORS

VERSION = 2  # version 1 had only the desktop, the size and the place
SPEAKERS = "cone", "pure"
LOUDEST, USUAL_VOLUME = 10, 8
_DECORATIONS = 64  # pixels of the desktop's height left for the title bar and a task bar
_SMALLEST, _FARTHEST = 160, 1 << 15

Pair = tuple[int, int]


class Placement(NamedTuple):
    desktop: Pair  # it is of no use on a desktop of another size
    size: Pair
    place: Pair | None = None  # None leaves it to the desktop


@dataclass
class Choices:
    monitor: str = DEFAULT_MONITOR
    speaker: str = SPEAKERS[0]
    volume: int = USUAL_VOLUME
    is_muted: bool = False
    knows_panel: bool = False  # until it has been opened once, each start points it out


_ALLOWED: dict[str, list[object]] = {
    "monitor": list(MONITORS),
    "speaker": list(SPEAKERS),
    "volume": list(range(1, LOUDEST + 1)),
    "is_muted": [False, True],
    "knows_panel": [False, True],
}


def starting_size(desktop: Pair, extra_height: float = 0) -> Pair:
    """A whole multiple of 640x480 if one fills three quarters of the height, else all that fits."""
    height = round(480 * (1 + extra_height))
    times = min(desktop[0] / 640, (desktop[1] - _DECORATIONS) / height)
    if times < 1 or int(times) * height >= desktop[1] * 3 / 4:
        times = max(int(times), 1)
    unit = int(160 * times)
    return 4 * unit, round(unit * height / 160)


def recall(file: Path | None) -> tuple[Placement | None, Choices]:
    """Whatever is missing or damaged takes its default."""
    saved = settings_file.load(file) if file else {}
    if saved.get("version") not in (1, VERSION):
        saved = {}
    choices = Choices()
    for name, allowed in _ALLOWED.items():
        if saved.get(name) in allowed:
            setattr(choices, name, allowed[allowed.index(saved[name])])
    desktop, size, place = (_pair(saved.get(name)) for name in Placement._fields)
    if desktop and size and min(size) >= _SMALLEST:
        return Placement(desktop, size, place), choices
    return None, choices


def remember(file: Path | None, placement: Placement | None, choices: Choices) -> None:
    if file:
        where = placement._asdict() if placement else {}
        settings_file.save(file, version=VERSION, **where, **asdict(choices))


def _pair(saved: object) -> Pair | None:
    match saved:
        case [int(x), int(y)] if max(abs(x), abs(y)) < _FARTHEST:
            return x, y
    return None
