"""Runs a DOS door for one caller: takes a node, writes its drop files, and keeps the limits."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from games.kit.call import Call
from games.kit.limits import LimitReached, Limits
from hal import Hangup, Machine, Quit
from hal.dos import unattended
from hal.dos.disk.drive import NODE_LOCK, Drive
from hal.dos.disk.files import Files
from hal.dos.disk.sharing import DENIES_WRITES, WRITES, SharedFile
from hal.dos.door_machine import BAUD, GRACE_SECONDS, Modem
from hal.dos.errors import DosError
from retro.dos.drop_files import MINUTES_WITHOUT_LIMIT, drop_files
from retro.dos.launch import SORRY, Launch
from retro.failure import Failure

MOST_NODES = 255

_HIGHEST_NODE = 9999  # NODE9999 is as long as a DOS name can be
_TO_LOCK = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)


class DosDoor:
    def __init__(self, launch: Launch, boards_file: Path | None = None) -> None:
        """`boards_file` is the BBS's own drop file, which must come to no harm."""
        self._launch, self._boards_file = launch, boards_file
        self.status = 0

    def main(self, pc: Machine) -> None:
        try:
            self._take_call(pc)
        except Failure:
            pc.buffers.send(SORRY)
            raise

    def _take_call(self, pc: Machine) -> None:
        call, limits, launch = Call.of(pc), Limits.of(pc), self._launch

        def check(typed: bytes) -> None:
            if typed and not typed.startswith(b"\x1b["):  # a terminal's answer is no sign of life
                limits.note_activity()
            try:
                limits.check()
            except LimitReached as reason:
                pc.buffers.send(f"\r\n{reason}\r\n".encode())
                raise

        limits.check()
        with self._node(pc, call) as node:
            modem = Modem(pc, check)
            try:
                self.status = launch.run(modem.pc, call, node, is_door=True)
            except Quit as ending:  # the door was stuck, or asked for a reboot
                if not isinstance(ending, Hangup) and not modem.ending:
                    modem.flush()
                    return
                raise modem.ending or ending from None
            except Failure:
                modem.flush()
                raise
            modem.flush()
        if not modem.bytes_sent and (words := unattended.last_words(modem.pc)):
            launch.logger(call)(f"{launch.program.name} sent the caller nothing, and said: {words}")
        if modem.ending:
            raise modem.ending

    @contextmanager
    def _node(self, pc: Machine, call: Call) -> Iterator[int]:
        files = Files(Drive(self._launch.drive))
        with ExitStack() as cleanup:
            cleanup.callback(files.close_all)
            try:
                node = self._take_node(pc, files.drive, cleanup)
                seconds = (call.minutes or MINUTES_WITHOUT_LIMIT) * 60 - pc.now
                baud = min(call.baud or BAUD, BAUD)  # many doors keep the speed in 16 bits
                for name, data in drop_files(
                    call, node, baud, seconds, pc.clock.calendar()
                ).items():
                    path = (f"NODE{node}", name)
                    found, boards = files.drive.find(path), self._boards_file
                    if found and boards and found.samefile(boards):
                        cleanup.callback(_put_back, boards, boards.read_bytes())
                    files.save(path, data)
            except (DosError, OSError) as error:
                raise Failure(
                    f"cannot write the drop files in {files.drive.root}: {error}; "
                    "check who may write to that folder and its NODE folders"
                ) from None
            yield node

    def _take_node(self, pc: Machine, drive: Drive, cleanup: ExitStack) -> int:
        wanted, deadline = self._launch.node, pc.now + GRACE_SECONDS + 1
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
