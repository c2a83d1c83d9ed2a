"""DOS.TOML, which adds DOS programs to the menu. It is described in docs/board/dos-doors.md."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from games.kit.log import one_line
from retro.failure import Failure
from retro.programs.dos.launch import Launch, locate, require_cpu, speed_from
from retro.programs.dos.node import MOST_NODES
from retro.programs.program import Program
from retro.programs.toml_file import read_toml
from retro.programs.values import user_path

VERSION = 1

_TEXTS = "name", "title", "summary", "run", "drive", "arguments", "daily"
_KEYS: dict[str, type] = dict.fromkeys(_TEXTS, str) | {"door": bool, "console": bool, "nodes": int}
_WANTED = {str: "a text in quotes", bool: "true or false", int: "a whole number"}


def read_list(path: Path, taken_names: Collection[str] = ()) -> list[Program]:
    table = read_toml(path, VERSION)
    entries = table.pop("program", [])
    if table or not (isinstance(entries, list) and all(isinstance(it, dict) for it in entries)):
        raise Failure(f"{path} has settings outside a program; put each under a line [[program]]")
    if entries:
        require_cpu()
    programs, taken = [], set(taken_names)
    for number, entry in enumerate(entries, 1):
        try:
            programs.append(_program(entry, path.parent, taken))
        except (Failure, ValueError) as error:
            raise Failure(f"{path}, program {number}: {error}") from None
    return programs


def _program(entry: dict[str, Any], folder: Path, taken_names: set[str]) -> Program:
    from retro.programs.dos.program import dos_program  # It loads the CPU emulator.

    speed = speed_from(str(entry.pop("speed", 1)))
    _check(entry)
    if (name := entry.get("name", "").lower()) and name in taken_names:
        raise Failure(f"another program or command is called {name}; give another name")
    taken_names.add(name)
    drive = folder / user_path(entry["drive"]) if "drive" in entry else None
    program, drive = locate((drive or folder) / user_path(entry["run"]), drive)
    daily = None
    if words := entry.get("daily", "").split():
        command = Path(words[0]) if words[0].upper().startswith("C:") else program.parent / words[0]
        daily = Launch(locate(command, drive)[0], drive, tuple(words[1:]), speed)
    launch = Launch(
        program,
        drive,
        tuple(entry.get("arguments", "").split()),
        speed,
        is_door=_is_door(entry),
        uses_console=entry.get("console", False),
        most_nodes=entry.get("nodes"),
        daily=daily,
    )
    title, summary = entry.get("title") or program.stem, entry.get("summary", "")
    return dos_program(launch, name, one_line(title), one_line(summary))


def _check(entry: dict[str, Any]) -> None:
    for key, value in entry.items():
        if key not in _KEYS:
            raise Failure(f"there is no setting {key!r}; use {', '.join(_KEYS)} or speed")
        if type(value) is not _KEYS[key]:
            raise Failure(f"make {key} {_WANTED[_KEYS[key]]}")
        if key in ("nodes", "daily") and not _is_door(entry):
            raise Failure(f"only a door has {key}; add the line door = true")
    if "run" not in entry:
        raise Failure("it names no file; add a line such as run = 'doors/lord/START.BAT'")
    if not 1 <= entry.get("nodes", 1) <= MOST_NODES:
        raise Failure(f"make nodes a number from 1 to {MOST_NODES}")
    if not re.fullmatch("[A-Za-z0-9][A-Za-z0-9_-]{0,31}", entry.get("name", "x")):
        raise Failure("make name one word of up to 32 letters and digits, as in name = 'lord'")


def _is_door(entry: dict[str, Any]) -> bool:
    return bool(entry.get("door") or entry.get("console"))
