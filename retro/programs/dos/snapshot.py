"""A DOS program and its whole drive, as a journal keeps them."""

import base64
import io
import os
import stat
import zipfile
import zlib
from datetime import datetime
from pathlib import Path
from typing import Any

from retro.failure import Failure
from retro.programs.dos.launch import Launch, locate, speed_from
from retro.programs.program import Program

MOST_BYTES, MOST_FILES = 128 << 20, 10_000

_BAD_ARCHIVE = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError


def launch_of(program: Program) -> Launch | None:
    """None unless it is a DOS program."""
    launch = getattr(program.main, "launch", None)
    return launch if isinstance(launch, Launch) else None


def pack(launch: Launch) -> dict[str, Any]:
    drive, archive = launch.drive, io.BytesIO()
    try:
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as copy:
            for path in _contents(drive):
                copy.write(path, path.relative_to(drive))
    except OSError as error:
        raise Failure(f"cannot record {error.filename}: {error.strerror}; allow reading") from None
    return {
        "program": launch.program.relative_to(drive).as_posix(),
        "arguments": list(launch.arguments),
        "speed": launch.speed,
        "drive": base64.b64encode(archive.getvalue()).decode(),
    }


def unpack(saved: Any, drive: Path) -> Launch:
    """Make the drive again in a new folder. Raises ValueError if `saved` is damaged."""
    try:
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(saved["drive"]))) as copy:
            members = copy.infolist()
            if len(members) > MOST_FILES or sum(it.file_size for it in members) > MOST_BYTES:
                raise ValueError("the drive is too large")
            paths = [copy.extract(member, drive) for member in members]
        for member, path in zip(members, paths, strict=True):
            os.utime(path, (moment := datetime(*member.date_time).timestamp(), moment))
            if not (member.is_dir() or member.external_attr >> 16 & stat.S_IWUSR):
                os.chmod(path, stat.S_IRUSR)
        program, drive = locate(drive / saved["program"], drive)
        arguments = tuple(map(str, saved["arguments"]))
        return Launch(program, drive, arguments, speed_from(str(saved["speed"])))
    except (Failure, KeyError, TypeError, OSError, *_BAD_ARCHIVE) as error:
        raise ValueError(str(error)) from None


def _contents(drive: Path) -> list[Path]:
    paths, size = [], 0
    for path in drive.rglob("*"):
        if (path.is_file() or path.is_dir()) and path.resolve().is_relative_to(drive):
            paths.append(path)
            size += path.stat().st_size
        if size > MOST_BYTES or len(paths) > MOST_FILES:
            raise Failure(
                f"a journal holds all of drive C:, and {drive} is past the limit of "
                f"{MOST_BYTES >> 20} MB or {MOST_FILES:,} files; give a --drive with less in it"
            )
    return sorted(paths)
