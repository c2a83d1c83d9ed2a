"""Which DOS program is to be run, and how."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from games.kit.paths import in_any_case
from hal import Line
from hal.dos.pace import FULL_SPEED
from retro.failure import Failure

LOG_FILE = "DOS.LOG"
NODE = "{node}"  # in the arguments, it stands for the node's number
SLOWEST = 0.05

_EXTENSIONS = (".com", ".exe", ".bat")


@dataclass(frozen=True)
class Launch:
    program: Path
    drive: Path
    arguments: tuple[str, ...] = ()
    speed: float = 1
    is_traced: bool = False

    is_door: bool = False  # The caller is on its COM port.
    uses_console: bool = False  # It is a door that talks through DOS's console, as after CTTY.
    node: int | None = None
    takes_boards_node: bool = False  # Otherwise a door with no `node` takes the first free one.
    most_nodes: int | None = None  # how many callers may be in the door at once
    daily: "Launch | None" = None  # runs before the day's first caller

    # For a program that is no door:
    open_com: Callable[[], Line] | None = None  # gives a line for COM1
    copy: Callable[[bytes], object] | None = None  # gets all that is written to DOS's console
    keys_have_ended: Callable[[], bool] | None = None  # if they come from a file or a pipe


def require_cpu() -> None:
    try:
        import_module("hal.dos.cpu")
    except (ImportError, OSError):
        raise Failure(
            "DOS programs need the CPU emulator unicorn; run: pip install 'retro-hal[dos]'"
        ) from None


def speed_from(text: str) -> float:
    with suppress(ValueError):
        if SLOWEST <= (speed := FULL_SPEED if text == "max" else float(text)) <= FULL_SPEED:
            return speed
    raise ValueError(
        f"{text!r} is not a speed; give max, or {SLOWEST} to {FULL_SPEED:g} times an AT"
    )


def locate(program: Path, drive: Path | None) -> tuple[Path, Path]:
    """The program's file and drive C:. As in DOS, any letter case and no extension will do."""
    if drive and not os.path.isdir(drive):
        raise Failure(f"{drive} is not a folder; give the one that is to be drive C:")
    on_drive = Path(
        str(program).replace("\\", "/").removeprefix("C:").removeprefix("c:").lstrip("/")
    )
    found = _find(program) or (drive and _find(drive / on_drive))
    if not found:
        raise Failure(f"there is no program {program}; give the path of a .COM, .EXE or .BAT file")
    if found.suffix.lower() not in _EXTENSIONS:
        raise Failure(f"{found} is not a DOS program; give a .COM, .EXE or .BAT file")
    folder = Path(os.path.realpath(found.parent))
    root = Path(os.path.realpath(drive or folder))
    if not (folder.is_relative_to(root) and Path(os.path.realpath(found)).is_relative_to(root)):
        raise Failure(
            f"{found} lies outside drive C:, which is {root}; give a --drive that holds it"
        )
    return folder / found.name, root


def _find(path: Path) -> Path | None:
    names = [path.name, *(path.name + extension for extension in _EXTENSIONS)]
    return next(
        (it for name in names if os.path.isfile(it := in_any_case(path.parent / name))), None
    )
