"""A DOS door's node: a folder on its drive that one call holds, with the drop files in it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from games.kit.call import Call
from hal import Machine
from hal.dos.disk.drive import NODE_LOCK, Drive
from hal.dos.disk.files import Files
from hal.dos.disk.sharing import DENIES_WRITES, WRITES, SharedFile
from hal.dos.door_machine import BAUD, GRACE_SECONDS
from hal.dos.errors import DosError
from retro.failure import Failure
from retro.programs.dos.drop_files import MINUTES_WITHOUT_LIMIT, drop_files

MOST_NODES = 255

_HIGHEST_NODE = 9999  # NODE9999 is as long as a DOS name can be
_TO_LOCK = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)


@contextmanager
def taken_node(
    pc: Machine, call: Call, drive: Path, wanted: int | None, boards_file: Path | None
) -> Iterator[int]:
    files = Files(Drive(drive))
    with ExitStack() as cleanup:
        cleanup.callback(files.close_all)
        try:
            node = _take_node(pc, files.drive, wanted, cleanup)
            seconds = (call.minutes or MINUTES_WITHOUT_LIMIT) * 60 - pc.now
            baud = min(call.baud or BAUD, BAUD)  # many doors keep the speed in 16 bits
            for name, data in drop_files(call, node, baud, seconds, pc.clock.calendar()).items():
                path = (f"NODE{node}", name)
                found, boards = files.drive.find(path), boards_file
                if found and boards and found.samefile(boards):
                    cleanup.callback(_put_back, boards, boards.read_bytes())
                files.save(path, data)
        except (DosError, OSError) as error:
            raise Failure(
                f"cannot write the drop files in {files.drive.root}: {error}; "
                "check who may write to that folder and its NODE folders"
            ) from None
        yield node


def _take_node(pc: Machine, drive: Drive, wanted: int | None, cleanup: ExitStack) -> int:
    deadline = pc.now + GRACE_SECONDS + 1
    if wanted and wanted > _HIGHEST_NODE:
        raise Failure(f"node {wanted} is too high for DOS; give a --node up to {_HIGHEST_NODE}")
    while True:
        for node in range(1, MOST_NODES + 1) if wanted is None else [wanted]:
            with suppress(DosError):
                drive.make_folder((f"NODE{node}",))
            if (fd := _lock(drive.folder((f"NODE{node}",)) / NODE_LOCK)) is not None:
                cleanup.callback(os.close, fd)
                return node
        if pc.now > deadline:
            raise Failure(f"node {node} is in use by another caller; give each its own --node")
        pc.wait(0.2)  # its last caller's door may still be saving


def _lock(path: Path) -> int | None:
    """The descriptor that holds the lock, or None if another process has it."""
    fd = os.open(path, _TO_LOCK, 0o666)
    try:
        SharedFile(fd).join(path, WRITES | DENIES_WRITES)
    except DosError:
        os.close(fd)
        return None
    return fd


def _put_back(path: Path, data: bytes) -> None:
    with suppress(OSError):
        path.write_bytes(data)
