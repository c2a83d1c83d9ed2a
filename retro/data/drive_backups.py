"""A DOS door's drive as a ZIP file among the backups.

A door's files make sense only together, so they are copied only while no node is in the door.
"""

import json
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from games.kit.sharing import follow_folder
from games.kit.storage import backups, files
from hal.dos.disk.drive import NODE_LOCK, OUR_PREFIX
from retro.data.drives import UNPACKED, UNPACKING, Wait, alone, move_in, write_plan
from retro.failure import Failure

VERSION = 1
SUFFIX = ".ZIP"

# It says on which day the door's daily command last ran, so it belongs with the door's files.
_DAILY_STAMP = re.compile(rf"{re.escape(OUR_PREFIX)}daily-[0-9a-f]{{8}}")


def is_backup(path: Path) -> bool:
    return path.suffix.upper() == SUFFIX


def back_up(folder: Path, drive: Path, label: str, wait: Wait) -> Path:
    """`folder` is the data folder."""
    folder, drive = _checked(folder, drive)
    with _explained(f"{drive} was not backed up"), alone(drive, wait):
        return _pack(folder, drive, label)


def restore(folder: Path, backup: Path, drive: Path | None, wait: Wait) -> list[str]:
    """Make the drive what it was. Without `drive`, it is the one that the backup was made from."""
    with _explained(f"{backup} was not restored"), ExitStack() as stack:
        try:
            archive = stack.enter_context(zipfile.ZipFile(backup))
            origin = _origin(archive, backup)
            if not all(map(_is_plain, archive.namelist())) or archive.testzip():
                raise ValueError
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
            raise Failure(f"{backup} is damaged; restore another backup") from None
        drive = drive or folder / origin
        if not os.path.exists(drive) and os.path.isdir(drive.parent):
            drive.mkdir()
            follow_folder(drive)
        folder, drive = _checked(folder, drive)
        stack.enter_context(alone(drive, wait))
        kept = _pack(folder, drive, f"{backups.BEFORE}restore")
        try:
            _unpack(archive, drive / UNPACKING, _contents(folder, drive))
            os.rename(drive / UNPACKING, drive / UNPACKED)
        finally:
            shutil.rmtree(drive / UNPACKING, ignore_errors=True)
        with _explained(f"{drive} is not fully restored yet, which its next caller will finish"):
            move_in(drive)
    return [f"{drive} as it was is in {kept}", f"Restored {drive} from {backup}"]


def _checked(folder: Path, drive: Path) -> tuple[Path, Path]:
    if not os.path.isdir(drive):
        raise Failure(f"{drive} is not a folder; give the one that is the door's drive C:")
    folder, drive = folder.resolve(), drive.resolve()
    if drive in (folder, folder / backups.FOLDER):
        raise Failure(f"{drive} holds the backups themselves; give the door a folder of its own")
    return folder, drive


@contextmanager
def _explained(outcome: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise Failure(
            f"{outcome}: {error.strerror}{place}; check the space and who may write"
        ) from None


def _contents(folder: Path, drive: Path) -> list[str]:
    """The door's own files, and its folders with a slash at the end. Links are left alone."""

    def below(place: Path) -> Iterator[str]:
        for path in sorted(place.iterdir()):
            name = path.relative_to(drive).as_posix()
            if path.is_symlink() or path == folder or not _is_plain(name):
                continue
            if path.is_dir():
                yield f"{name}/"
                yield from below(path)
            elif path.is_file():
                yield name

    return list(below(drive))


def _is_plain(name: str) -> bool:
    """Whether it stays on the drive, and is none of our locks and working files."""
    return all(
        Path(part).name == part
        and part not in ("", "..")
        and (_DAILY_STAMP.fullmatch(part) or not part.startswith((OUR_PREFIX, NODE_LOCK)))
        for part in name.removesuffix("/").split("/")
    )


def _pack(folder: Path, drive: Path, label: str) -> Path:
    # A drive in the data folder is named from there, so that the two can be moved together.
    origin = os.fspath(drive.relative_to(folder) if drive.is_relative_to(folder) else drive)
    stem = re.sub(r"[^A-Za-z0-9_]+", "_", drive.name)[:40]
    file = folder / f"{stem}-{zlib.crc32(os.fsencode(origin)):08x}{SUFFIX}"
    backup = backups.make_room_for(file, label)
    with (
        files.replacing(backup, private=not drive.stat().st_mode & 0o044) as output,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        archive.comment = json.dumps({"version": VERSION, "drive": origin}).encode()
        for name in _contents(folder, drive):
            try:
                archive.write(drive / name, name)
            except UnicodeError:
                raise Failure(f"the name {drive / name} is not UTF-8; rename it") from None
    return backup


def _origin(archive: zipfile.ZipFile, backup: Path) -> str:
    with suppress(ValueError):
        match json.loads(archive.comment):
            case {"version": 1, "drive": str(drive)}:
                return drive
            case {"version": int()}:
                raise Failure(f"{backup} is from a newer release; upgrade retro-hal")
    raise Failure(f"{backup} was not made by retro data backup; unpack it yourself")


def _unpack(archive: zipfile.ZipFile, stage: Path, present: list[str]) -> None:
    """Everything that needs space is done here, before the drive is touched."""
    stage.mkdir()
    follow_folder(stage)
    for member in archive.infolist():
        path = stage / member.filename
        if member.is_dir():
            path.mkdir()
        else:
            with archive.open(member) as source, open(path, "xb") as target:
                shutil.copyfileobj(source, target)
                target.flush()
                os.fsync(target.fileno())
            os.utime(path, (datetime(*member.date_time).timestamp(),) * 2)
            path.chmod(member.external_attr >> 16 & 0o777)
        follow_folder(path)
    names = archive.namelist()
    write_plan(stage, sorted({*present} - {*names}), names)
