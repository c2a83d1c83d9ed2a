"""What can be told of a DOS program's set-up without starting it."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from retro.failure import Failure
from retro.programs.dos.launch import NODE, Launch
from retro.programs.dos.node import folder_name


def inspect(launch: Launch) -> str:
    """Say how it would be started, or raise `Failure` with what would go wrong."""
    drive, node = launch.drive, launch.node or 1
    if not os.access(launch.program, os.R_OK):
        raise Failure(f"cannot read {launch.program}; let this user read it")
    if not launch.program.stat().st_size:
        raise Failure(f"{launch.program} is empty; unpack the program again")
    in_dos = str(PureWindowsPath("C:/", launch.program.relative_to(drive))).upper()
    command = " ".join([in_dos, *launch.arguments]).replace(NODE, str(node))
    if not launch.is_door:
        return f"{command}, where C: is {drive}"
    name = folder_name(node)
    if closed := next(_closed_to_us(drive), None):
        raise Failure(f"cannot write to {closed}, as the door may need to; let this user write")
    place = f"C:\\{name}" if launch.node else "C:\\NODEn, for the first free node"
    return f"{command}, where C: is {drive}; its drop files will be in {place}"


def _closed_to_us(drive: Path) -> Iterator[Path]:
    """What only another user may write, such as a file that root unpacked."""
    if not os.access(drive, os.W_OK):
        yield drive
    for folder, folders, names in os.walk(drive):
        for path in (Path(folder, name) for name in (*folders, *names)):
            # With no write bit at all, a file is read-only in DOS too, and that is on purpose.
            is_meant_for_writing = os.path.exists(path) and path.stat().st_mode & stat.S_IWUSR
            is_program = path.suffix.upper() in (".COM", ".EXE", ".BAT", ".OVR")
            if is_meant_for_writing and not is_program and not os.access(path, os.W_OK):
                yield path
