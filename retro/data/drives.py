"""A DOS door's drive: the lock that says whether anybody is in it.

Whoever takes the lock first finishes a restore that was cut short, so no door sees half of one.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from games.kit.sharing import follow_folder
from games.kit.storage import files
from hal.dos.disk.drive import NODE_LOCK, OUR_PREFIX
from hal.dos.disk.sharing import Opening, hold_alone, hold_shared
from retro.failure import Failure

Wait = Callable[[float], object]  # sleeps for so many seconds, or gives up by raising

PATIENCE_SECONDS = 60.0

_POLL_SECONDS = 0.1
UNPACKING, UNPACKED = f"{OUR_PREFIX}unpacking", f"{OUR_PREFIX}unpacked"
_PLAN = f"{OUR_PREFIX}plan"


@contextmanager
def inside(drive: Path, wait: Wait) -> Iterator[None]:
    """Any number of nodes may be inside at once, but none while somebody is `alone` there."""
    for _ in _tries(wait):
        with ExitStack() as held:
            try:
                is_in = _keep(hold_shared(drive / NODE_LOCK), held)
            except PermissionError:  # Then the lock of the node's own folder must do.
                is_in = True
            if is_in and not os.path.exists(drive / UNPACKED):
                yield
                return
        if is_in:
            with alone(drive, wait):
                pass
    raise Failure(f"{drive} stays closed for a backup or other upkeep; let that end, or stop it")


@contextmanager
def alone(drive: Path, wait: Wait) -> Iterator[None]:
    """Wait until no node is on the drive, and let none in until the block ends."""
    # Another door's drive may lie above or below this one, and share files with it.
    others = [*(it / NODE_LOCK for it in drive.parents), *drive.glob(f"*/**/{NODE_LOCK}")]
    locks = [drive / NODE_LOCK, *filter(os.path.exists, others)]
    for _ in _tries(wait):
        with ExitStack() as held:
            if all(_keep(hold_alone(lock), held) for lock in locks):
                shutil.rmtree(drive / UNPACKING, ignore_errors=True)
                move_in(drive)
                yield
                return
    raise Failure(f"somebody is still in a door on {drive}; try again when they have left")


def _keep(lock: Opening | None, held: ExitStack) -> bool:
    if lock:
        held.callback(lock.close)
    return lock is not None


def _tries(wait: Wait) -> Iterator[None]:
    for _ in range(round(PATIENCE_SECONDS / _POLL_SECONDS)):
        yield
        wait(_POLL_SECONDS)


def write_plan(stage: Path, delete: list[str], move: list[str]) -> None:
    """The names are below the drive and the stage. A folder's ends in a slash, and comes first."""
    with files.replacing(stage / _PLAN) as plan:
        plan.write(json.dumps({"version": 1, "delete": delete, "move": move}).encode())


def move_in(drive: Path) -> None:
    """Put the unpacked files in their places. If this is cut short, it can be done again."""
    stage = drive / UNPACKED
    if not os.path.exists(stage):
        return
    if os.path.exists(stage / _PLAN):
        plan = json.loads((stage / _PLAN).read_bytes())
        for name in reversed(plan["delete"]):
            if name.endswith("/"):
                # It may still hold a link, or the data folder.
                if os.path.isdir(drive / name) and not os.listdir(drive / name):
                    os.rmdir(drive / name)
            elif os.path.isfile(drive / name):
                _make_writable(drive / name)
                os.unlink(drive / name)
        # Deleting is never done again: on some hosts a.dat is the A.DAT that is about to come.
        if plan["delete"]:
            write_plan(stage, [], plan["move"])
        for name in plan["move"]:
            if name.endswith("/"):
                if os.path.islink(drive / name):
                    os.unlink(drive / name)
                (drive / name).mkdir(exist_ok=True)
                follow_folder(drive / name)
            elif os.path.exists(stage / name):
                _make_writable(drive / name)
                os.replace(stage / name, drive / name)
        os.unlink(stage / _PLAN)
    shutil.rmtree(stage)


def _make_writable(path: Path) -> None:
    """Windows neither deletes nor replaces a read-only file."""
    if os.name == "nt":
        with suppress(OSError):
            path.chmod(0o666)
