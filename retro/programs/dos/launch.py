"""One DOS program, and how it is to be run."""

import os
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from games.kit.call import Call
from games.kit.log import append_log
from hal import Machine
from hal.clock import RealClock
from hal.dos.errors import CannotRun
from hal.dos.pace import FULL_SPEED
from retro.failure import Failure

LOG_FILE = "DOS.LOG"
NODE = "{node}"  # in the arguments, it stands for the node's number
SLOWEST = 0.05
SORRY = b"\r\nSorry: this program does not work. Please tell the sysop.\r\n"

_EXTENSIONS = (".com", ".exe", ".bat")


class Launch(NamedTuple):
    program: Path
    drive: Path
    arguments: tuple[str, ...] = ()
    speed: float = 1
    node: int | None = None  # None takes the first that is free
    log: Callable[[str], None] | None = None  # None is the log file in the data folder
    trace: Callable[[str], None] | None = None

    def run(
        self, pc: Machine, call: Call, node: int = 1, copy: Callable[[bytes], object] = len,
        is_door: bool = False,
    ) -> int:  # fmt: skip
        from hal.dos.computer import Computer

        try:
            computer = Computer(
                pc,
                self.drive,
                speed=self.speed,
                is_attended=not is_door,
                log=self.logger(call),
                trace=self.trace,
                copy=copy,
            )
            arguments = [word.replace(NODE, str(node)) for word in self.arguments]
            return computer.run(self.program, arguments, {"NODE": str(node)} if is_door else {})
        except CannotRun as error:
            raise Failure(str(error)) from None

    def logger(self, call: Call) -> Callable[[str], None]:
        return self.log or (lambda line: write_log(call.data, line))


def write_log(data: Path, line: str) -> None:
    with suppress(OSError):
        data.mkdir(parents=True, exist_ok=True)
    append_log(data, line, RealClock().calendar(), LOG_FILE)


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
        (it for name in names if os.path.isfile(it := _in_any_case(path.parent / name))), None
    )


def _in_any_case(path: Path) -> Path:
    if os.path.exists(path) or not path.name:
        return path
    folder = _in_any_case(path.parent)
    with suppress(OSError, ValueError):
        for name in sorted(os.listdir(folder)):
            if name.lower() == path.name.lower():
                return folder / name
    return path
