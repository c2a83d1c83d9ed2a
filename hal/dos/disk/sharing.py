"""The rules of SHARE.EXE: which opens of a file may stand together, and record locks.

All nodes count as programs on one PC, whether they are processes or threads. So, unlike on a
network, two nodes may both have a file open in compatibility mode.
"""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from hal.dos.disk.host_locks import HostLocks, folder_gate
from hal.dos.errors import Clash, DosError, Error
from hal.permissions import follow_folder

READS, WRITES, DENIES_READS, DENIES_WRITES = 1, 2, 4, 8  # the marks of the sharing modes
COMPATIBLE_READS, COMPATIBLE_WRITES, HAS_TURN = 16, 32, 64
COMPATIBLE = COMPATIBLE_READS | COMPATIBLE_WRITES
NEW = os.O_CREAT | os.O_EXCL  # it follows no link

_MOST_LOCKS = 1024
_END_OF_ANY_FILE = 1 << 32
_BINARY = getattr(os, "O_BINARY", 0)


class Claim(NamedTuple):
    """What one open shows to the others, and what it cannot stand in them."""

    marks: int
    clashes: int


ALONE = Claim(READS | WRITES | DENIES_READS | DENIES_WRITES, READS | WRITES | COMPATIBLE)
# For loading a program or a batch file. DOS 5 would refuse a program that another node has open
# in a sharing mode, and sysops made their .EXE files read-only to avoid that.
PASSING_READ = Claim(0, DENIES_READS)
TURN = Claim(HAS_TURN, HAS_TURN)  # it clashes with nothing but itself


def claim_of(mode: int, is_read_only: bool, readers_mix: bool = False) -> Claim:
    """For the mode of function 3Dh.

    With `readers_mix`, as in DOS 7, a reader in compatibility mode is no bar to other readers.
    """
    sharing, access = mode >> 4 & 7, (READS, WRITES, READS | WRITES)[mode & 3]
    mixes = readers_mix and access == READS
    if not sharing and not is_read_only:
        mark = COMPATIBLE_READS if access == READS else COMPATIBLE_WRITES
        return Claim(mark, WRITES | (DENIES_READS if mixes else READS))
    # For a read-only file, compatibility mode means "deny write".
    denies = (DENIES_WRITES, DENIES_READS | DENIES_WRITES, DENIES_WRITES, DENIES_READS, 0)[sharing]
    others = COMPATIBLE_WRITES if mixes and not denies & DENIES_READS else COMPATIBLE
    return Claim(access | denies, denies >> 2 | access << 2 | others)


class _RecordLock(NamedTuple):
    opening: "Opening"
    psp: int
    start: int
    size: int


class _HostFile:
    """All opens of a file in this process share a descriptor.

    On Unix the host's locks belong to the process, and closing any descriptor drops them all.
    """

    def __init__(self, fd: int) -> None:
        self.descriptors, self.host = [fd], HostLocks(fd)
        self.openings: list[Opening] = []
        self.locks: list[_RecordLock] = []

    @property
    def marks(self) -> int:
        marks = 0
        for opening in self.openings:
            marks |= opening.claim.marks
        return marks


_files: dict[tuple[int, int], _HostFile] = {}  # by device and inode
_one_thread = threading.RLock()


@contextmanager
def gate(*folders: Path) -> Iterator[None]:
    """Inside, no other node opens, makes, deletes or renames a file in these folders."""
    with _one_thread, folder_gate(*folders):
        yield


class Opening:
    """One open of a host's file. Make it inside the `gate` of the file's folder."""

    def __init__(self, path: Path, claim: Claim, flags: int = 0, node: object = None) -> None:
        self.claim, self.node = claim, node
        self._key, self._file = _host_file(path, flags)
        file = self._file
        if claim.clashes & file.marks or not file.host.mark(
            file.marks | claim.marks, claim.clashes
        ):
            self._close_if_unused()
            rivals = (it for it in file.openings if it.claim.marks & claim.clashes)
            raise self._clash(Error.SHARING_VIOLATION, rivals)
        file.openings.append(self)

    @property
    def fd(self) -> int:
        return self._file.descriptors[0]

    def close(self) -> None:
        with _one_thread:
            for lock in [lock for lock in self._file.locks if lock.opening is self]:
                self.unlock(*lock[1:])
            self._file.openings.remove(self)
            self._file.host.mark(self._file.marks)
            self._close_if_unused()

    def read(self, psp: int, start: int, count: int) -> bytes:
        """The read is first cut to the file's end, so a lock beyond the end does not stop it."""
        with _one_thread:
            count = max(min(count, os.fstat(self.fd).st_size - start), 0)
            self._seek_to_unlocked(psp, start, count)
            return os.read(self.fd, count)

    def write(self, psp: int, start: int, data: bytes) -> int:
        """Writing nothing sets the file's length, for which the next 64 KB must be unlocked."""
        with _one_thread:
            self._seek_to_unlocked(psp, start, len(data) or 0xFFFF)
            if not data:
                os.ftruncate(self.fd, start)
            return os.write(self.fd, data)

    def lock(self, psp: int, start: int, count: int) -> None:
        """The lock belongs to this open and this program, and not to a child that inherits it."""
        with _one_thread:
            if len(self._file.locks) >= _MOST_LOCKS:
                raise DosError(Error.SHARING_BUFFER_FULL)
            is_sound = 0 < count <= _END_OF_ANY_FILE - start
            if (
                not is_sound
                or self._holders(start, count)
                or not self._file.host.take(start, count)
            ):
                raise DosError(Error.LOCK_VIOLATION)
            self._file.locks.append(_RecordLock(self, psp, start, count))

    def unlock(self, psp: int, start: int, count: int) -> None:
        with _one_thread:
            if (lock := _RecordLock(self, psp, start, count)) not in self._file.locks:
                raise DosError(Error.LOCK_VIOLATION)
            self._file.locks.remove(lock)
            self._file.host.release(start, count)

    def _seek_to_unlocked(self, psp: int, start: int, count: int) -> None:
        holders = self._holders(start, count) - {(self, psp)}
        if holders or (count and self._file.host.is_taken(start, count)):
            raise self._clash(Error.LOCK_VIOLATION, (opening for opening, _ in holders))
        os.lseek(self.fd, start, os.SEEK_SET)

    def _clash(self, code: Error, rivals_here: Iterable["Opening"]) -> Clash:
        clash = Clash(code)
        clash.is_with_itself = any(rival.node is self.node for rival in rivals_here)
        return clash

    def _holders(self, start: int, count: int) -> set[tuple["Opening", int]]:
        return {
            (opening, psp)
            for opening, psp, at, size in self._file.locks
            if max(at, start) < min(at + size, start + count)
        }

    def _close_if_unused(self) -> None:
        if not self._file.openings:
            for fd in _files.pop(self._key).descriptors:
                os.close(fd)


def hold_alone(path: Path) -> Opening | None:
    """Make a host's file if need be, and open it. None if anybody else holds it."""
    return _hold(path, ALONE)


def hold_shared(path: Path) -> Opening | None:
    """The same for any number of holders. None while somebody holds it alone."""
    return _hold(path, Claim(READS, DENIES_READS))


def _hold(path: Path, claim: Claim) -> Opening | None:
    with gate(path.parent), suppress(Clash):
        return Opening(path, claim, os.O_CREAT | getattr(os, "O_NOFOLLOW", 0))
    return None


def _host_file(path: Path, flags: int) -> tuple[tuple[int, int], _HostFile]:
    if flags != NEW and os.path.exists(path) and (key := _identity(os.stat(path))) in _files:
        return key, _files[key]
    try:  # a later open may want to write
        fd = os.open(path, os.O_RDWR | _BINARY | flags, 0o666)
    except OSError:
        if flags:
            raise
        fd = os.open(path, os.O_RDONLY | _BINARY)
    if flags:
        follow_folder(path)
    if (key := _identity(os.fstat(fd))) in _files:  # it was renamed just now, by no DOS
        _files[key].descriptors.append(fd)
    else:
        _files[key] = _HostFile(fd)
    return key, _files[key]


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
