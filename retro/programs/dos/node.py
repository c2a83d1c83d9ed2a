"""A DOS door's node: a folder on its drive that one call holds, with the drop files in it."""

import math
import os
import zlib
from collections.abc import Iterator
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
HIGHEST_NODE = 9999  # NODE9999 is as long as a DOS name can be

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
            for name, data in written.items():
                path = (f"NODE{node}", name)
                found = files.drive.find(path)
                if found and boards_file and found.samefile(boards_file):
                    cleanup.callback(_put_back, boards_file, boards_file.read_bytes(), claim)
                files.save(path, data)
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


def _folder_of(drive: Drive, node: int) -> Path:
    if node > HIGHEST_NODE:
        raise Failure(f"node {node} is too high for DOS; give a --node up to {HIGHEST_NODE}")
    with suppress(DosError):
        drive.make_folder((f"NODE{node}",))
    return drive.folder((f"NODE{node}",))


def _put_back(path: Path, data: bytes, claim: _Claim | None) -> None:
    """The board's own drop file comes to no harm, and nor does the one for its next caller."""
    if not (claim and claim.is_lost()):
        with suppress(OSError):
            path.write_bytes(data)
