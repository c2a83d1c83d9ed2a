"""A DOS door's node: a folder on its drive that one call holds, with the drop files in it."""

import math
import os
import zlib
from collections.abc import Container, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from games.kit.call import Call
from games.kit.storage.files import replacing
from hal import Hangup, Machine
from hal.dos.disk.drive import NODE_LOCK, OUR_PREFIX, Drive
from hal.dos.disk.files import Files
from hal.dos.disk.sharing import hold_alone
from hal.dos.door_machine import BAUD, GRACE_SECONDS
from hal.dos.errors import DosError
from hal.host import LONGEST_SLICE, Host
from retro.data import drives
from retro.data.identity import in_dos
from retro.failure import Failure
from retro.programs.dos.drop_files import MINUTES_WITHOUT_LIMIT, drop_files

MOST_NODES = 255
_HIGHEST_NODE = 9999  # NODE9999 is as long as a DOS name can be

_POLL_SECONDS = 0.05
_QUIET_SECONDS = 1.0
_PLEASE_WAIT = b"\r\nThe door is busy for a moment. Please wait.\r\n"


@contextmanager
def taken_node(
    pc: Machine,
    call: Call,
    drive: Path,
    wanted: int | None,
    boards_file: Path | None,
    *,
    board: str = "",
    sysop: str = "",
) -> Iterator[int]:
    """Inside, a wait raises `Hangup` once the board has given this node to its next caller."""
    user, files, wait = in_dos(call.data, call.user), Files(Drive(drive)), _patience(pc)
    with ExitStack() as cleanup:
        cleanup.callback(files.close_all)
        try:
            cleanup.enter_context(drives.inside(drive, wait))
            claim = None
            if wanted and boards_file:
                claim = _Claim(pc, _folder_of(files.drive, wanted), boards_file, call.node)
            node = _take_node(pc, files.drive, wanted, wait, cleanup)
            if claim:
                pc.scheduler.attach(claim)
                cleanup.callback(pc.scheduler.detach, _Claim)
            seconds = (call.minutes or MINUTES_WITHOUT_LIMIT) * 60 - pc.now
            baud = min(call.baud or BAUD, BAUD)  # many doors keep the speed in 16 bits
            now = pc.clock.calendar()
            written = drop_files(call, user, node, baud, seconds, now, board=board, sysop=sysop)
            folder = _folder_of(files.drive, node)
            if boards_file and boards_file.parent.samefile(folder):
                cleanup.callback(_put_back, _drop_files_in(folder, written), written, folder, claim)
            for name, data in written.items():
                files.save((folder_name(node), name), data)
        except (DosError, OSError) as error:
            raise Failure(
                f"cannot write the drop files in {files.drive.root}: {error}; "
                "check who may write to that folder and its NODE folders"
            ) from None
        yield node


class _Claim(Host):
    """A file that names the latest call on one node of one board.

    A board has one caller on a node, so an earlier call that is still in the door has been left
    behind, as ENiGMA½ can leave one. A call from another board or node ends nobody's.
    """

    def __init__(self, pc: Machine, folder: Path, boards_file: Path, boards_node: int | None):
        line = os.fsencode(f"{boards_file.resolve().parent} {boards_node}")
        self._path = folder / f"{OUR_PREFIX}call-{zlib.crc32(line):08x}"
        self._pc, self._look_at, self._own = pc, 0.0, os.urandom(8).hex().encode()
        with replacing(self._path) as file:
            file.write(self._own)

    def poll(self) -> None:
        if self._pc.now >= self._look_at:
            self._look_at = self._pc.now + LONGEST_SLICE
            if self.is_lost():
                self._look_at = math.inf
                raise Hangup("the board has given the node to its next caller")

    def is_lost(self) -> bool:
        with suppress(OSError):
            return self._path.read_bytes() != self._own
        return False


def _patience(pc: Machine) -> drives.Wait:
    """A way to wait that tells the caller, once, if it is taking long."""
    say_at = pc.now + _QUIET_SECONDS

    def wait(seconds: float) -> None:
        nonlocal say_at
        if pc.now >= say_at:
            say_at = math.inf
            pc.buffers.send(_PLEASE_WAIT)
        pc.wait(seconds)

    return wait


def _take_node(
    pc: Machine, drive: Drive, wanted: int | None, wait: drives.Wait, cleanup: ExitStack
) -> int:
    deadline = pc.now + GRACE_SECONDS + 2  # Its last caller's door may still be saving.
    while True:
        for node in range(1, MOST_NODES + 1) if wanted is None else [wanted]:
            if held := hold_alone(_folder_of(drive, node) / NODE_LOCK):
                cleanup.callback(held.close)
                return node
        if pc.now > deadline:
            raise Failure(f"node {node} is in use by another caller; give each its own --node")
        wait(_POLL_SECONDS)


def folder_name(node: int) -> str:
    if node > _HIGHEST_NODE:
        raise Failure(f"node {node} is too high for DOS; give a --node up to {_HIGHEST_NODE}")
    return f"NODE{node}"


def _folder_of(drive: Drive, node: int) -> Path:
    with suppress(DosError):
        drive.make_folder((folder_name(node),))
    return drive.folder((folder_name(node),))


def _drop_files_in(folder: Path, names: Container[str]) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.iterdir() if path.name.upper() in names}


def _put_back(
    boards: dict[Path, bytes], ours: Container[str], folder: Path, claim: _Claim | None
) -> None:
    """Where the board writes into the node's own folder, leave it just the files that it wrote.

    One of ours that stayed would be read at the next call, and name the wrong caller.
    """
    with suppress(OSError):
        for path in _drop_files_in(folder, ours).keys() - boards.keys():
            path.unlink()
        if not (claim and claim.is_lost()):  # Or else they are its next caller's by now.
            for path, data in boards.items():
                path.write_bytes(data)
