"""DOS.TOML, which adds DOS programs to the menu. It is described in docs/board/dos-doors.md."""

import tomllib
from pathlib import Path
from typing import Any

from games.kit.log import one_line
from games.kit.text import decode
from retro.failure import Failure
from retro.programs.dos.launch import Launch, locate, require_cpu, speed_from
from retro.programs.program import Program
from retro.programs.values import user_path

VERSION = 1
LARGEST_FILE = 1 << 20

_KEYS: dict[str, type] = dict.fromkeys(("title", "summary", "run", "drive", "arguments"), str)
_KEYS |= dict.fromkeys(("door", "console"), bool)


def read_list(path: Path) -> list[Program]:
    try:
        with path.open("rb") as file:
            if len(content := file.read(LARGEST_FILE + 1)) > LARGEST_FILE:
                raise Failure(f"{path} is past the limit of {LARGEST_FILE >> 20} MB; shorten it")
        table = tomllib.loads(decode(content, legacy="cp1252"))
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}; check who may read it") from None
    except (ValueError, RecursionError) as error:
        raise Failure(f"{path} is not TOML: {error}; mend it") from None
    version, entries = table.pop("version", None), table.pop("program", [])
    if type(version) is int and version > VERSION:
        raise Failure(f"{path} is of version {version}; upgrade retro-hal to read it")
    if type(version) is not int or version != VERSION:
        raise Failure(f"{path} has no version; make its first line: version = {VERSION}")
    if table or not (isinstance(entries, list) and all(isinstance(it, dict) for it in entries)):
        raise Failure(f"{path} has settings outside a program; put each under a line [[program]]")
    if entries:
        require_cpu()
    programs = []
    for number, entry in enumerate(entries, 1):
        try:
            programs.append(_program(entry, path.parent))
        except (Failure, ValueError) as error:
            raise Failure(f"{path}, program {number}: {error}") from None
    return programs


def _program(entry: dict[str, Any], folder: Path) -> Program:
    from retro.programs.dos.program import dos_program  # It loads the CPU emulator.

    speed = speed_from(str(entry.pop("speed", 1)))
    for key, value in entry.items():
        if key not in _KEYS:
            raise Failure(f"there is no setting {key!r}; use {', '.join(_KEYS)} or speed")
        if not isinstance(value, _KEYS[key]):
            wanted = "true or false" if _KEYS[key] is bool else "a text in quotes"
            raise Failure(f"make {key} {wanted}")
    if "run" not in entry:
        raise Failure("it names no file; add a line such as run = 'doors/lord/START.BAT'")
    drive = folder / user_path(entry["drive"]) if "drive" in entry else None
    program, drive = locate((drive or folder) / user_path(entry["run"]), drive)
    launch = Launch(
        program,
        drive,
        tuple(entry.get("arguments", "").split()),
        speed,
        is_door=entry.get("door", False) or entry.get("console", False),
        uses_console=entry.get("console", False),
    )
    title, summary = entry.get("title") or program.stem, entry.get("summary", "")
    return dos_program(launch, title=one_line(title), summary=one_line(summary))
