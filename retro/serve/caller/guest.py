"""A guest plays in a data folder of their own, which is soon thrown away."""

import hashlib
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from games.kit.paths import in_any_case
from games.kit.storage import StoreError
from hal.clock import RealClock
from hal.dos.disk.sharing import hold_alone, hold_shared
from retro.door.log import write_log
from retro.programs.invocation import Invocation
from retro.serve import presence

KEPT_SECONDS = 3600  # after the call, for a guest who has a ticket
MOST_KEPT = 500

_LOCK = "in-use.lock"


@contextmanager
def guests_folder(data: Path, games: Sequence[Invocation], ticket: str = "") -> Iterator[Path]:
    """It gets the games' plain files, such as the sysop's art. Their logs are passed back."""
    name = hashlib.sha256(ticket.encode() or os.urandom(16)).hexdigest()[:32]
    folder = data / presence.FOLDER / f"guest-{name}"
    _sweep(folder.parent)
    try:
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            _copy_plain_files(data, folder, games)
        lock = hold_shared(folder / _LOCK)
    except OSError as error:
        cause = "there is no room for a guest"
        raise StoreError(f"cannot make {folder}: {error.strerror}; check the disk", cause) from None
    try:
        yield folder
    finally:
        for log in {game.log_file for game in games}:
            with suppress(OSError):
                lines = (folder / log).read_text("utf-8", "replace")
                write_log(data / log, "in a guest's call:", lines)
                (folder / log).unlink()
        with suppress(OSError):
            folder.touch()
        if lock:
            lock.close()
        if not ticket:
            shutil.rmtree(folder, ignore_errors=True)


def _copy_plain_files(data: Path, folder: Path, games: Sequence[Invocation]) -> None:
    for file in (it for game in games for it in game.program.files if isinstance(it, str)):
        with suppress(OSError):
            shutil.copyfile(in_any_case(data / file), folder / file)


def _sweep(parent: Path) -> None:
    used_at = {}
    for folder in parent.glob("guest-*"):
        with suppress(OSError):
            used_at[folder] = folder.stat().st_mtime
    oldest = RealClock().calendar().timestamp() - KEPT_SECONDS
    for rank, folder in enumerate(sorted(used_at, key=used_at.__getitem__, reverse=True)):
        if rank >= MOST_KEPT or used_at[folder] < oldest:
            with suppress(OSError):
                if unused := hold_alone(folder / _LOCK):
                    unused.close()
                    shutil.rmtree(folder)
