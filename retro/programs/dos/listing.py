"""DOS.TOML, which adds DOS programs to the menu. It is described in docs/board/dos-doors.md."""

import os
import tomllib
from functools import partial
from pathlib import Path
from typing import Any

from games.kit.call import Call
from games.kit.log import one_line
from hal import Machine
from retro.failure import Failure
from retro.programs.dos.launch import SORRY, Launch, locate, require_cpu, speed_from, write_log
from retro.programs.program import Program

VERSION = 1

_KEYS = {"title": str, "summary": str, "run": str, "drive": str, "arguments": str, "door": bool}


def read_list(path: Path) -> list[Program]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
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
    programs = []
    for number, entry in enumerate(entries, 1):
        try:
            programs.append(_program(entry, path.parent))
        except (Failure, ValueError) as error:
            raise Failure(f"{path}, program {number}: {error}") from None
    if programs:
        require_cpu()
    return programs


def _program(entry: dict[str, Any], folder: Path) -> Program:
    speed = speed_from(str(entry.pop("speed", 1)))
    for key, value in entry.items():
        if key not in _KEYS:
            raise Failure(f"there is no setting {key!r}; use {', '.join(_KEYS)} or speed")
        if not isinstance(value, _KEYS[key]):
            raise Failure(f"make {key} {'true or false' if key == 'door' else 'a text in quotes'}")
    if "run" not in entry:
        raise Failure("it names no file; add a line such as run = 'doors/lord/START.BAT'")
    drive = folder / os.path.expanduser(entry["drive"]) if "drive" in entry else None
    program, drive = locate((drive or folder) / os.path.expanduser(entry["run"]), drive)
    launch = Launch(program, drive, tuple(entry.get("arguments", "").split()), speed)
    is_door = entry.get("door", False)
    return Program(
        partial(_run_door if is_door else _run, launch),
        title=one_line(entry.get("title") or program.stem),
        summary=one_line(entry.get("summary", "")),
        fossil=is_door,
        needs_every_byte=is_door,
        name="run",
    )


def _run(launch: Launch, pc: Machine) -> None:
    """A program that fails is logged, and its player goes back to the menu."""
    call = Call.of(pc)
    try:
        launch.run(pc, call)
    except Failure as failure:
        write_log(call.data, str(failure))
        pc.interrupt(0x10, ax=0x0003)
        pc.console.feed(SORRY)
        pc.wait(3)


def _run_door(launch: Launch, pc: Machine) -> None:
    from retro.programs.dos.door import DosDoor

    try:
        DosDoor(launch).main(pc)
    except Failure as failure:
        write_log(Call.of(pc).data, str(failure))
    pc.wait(2, or_input=True)  # its last words are read before the menu covers them
