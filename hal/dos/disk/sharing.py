"""What SHARE.EXE does: sharing modes and record locks, here also between processes.

The host's byte-range locks carry both. A record lock is a lock on those very bytes. An open file
shows its mode by locking one byte in each of up to four regions, far beyond the end of any DOS
file. The host drops all of them when a process dies, so a crashed node leaves nothing locked.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from hal.clock import RealClock
from hal.dos.errors import DosError, Error

READS, WRITES, DENIES_READS, DENIES_WRITES = 1, 2, 4, 8

_GATE = 1 << 40  # held while a process looks at the regions or changes them
_SLOTS = 1024  # in each region, one for each process
_GATE_SECONDS = 2.0
_MOST_LOCKS = 1024

if sys.platform == "win32":
    import ctypes
    import msvcrt

    _kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)

    def _set_lock(fd: int, start: int, count: int, held: bool) -> None:
        halves = map(ctypes.c_uint32, (start, start >> 32, count, count >> 32))
        change = _kernel32.LockFile if held else _kernel32.UnlockFile
        if not change(ctypes.c_void_p(msvcrt.get_osfhandle(fd)), *halves):
            raise ctypes.WinError(ctypes.get_last_error())

    def _is_locked_elsewhere(fd: int, start: int, count: int) -> bool:
        return False  # Windows itself refuses the read or the write

else:
    import fcntl

    def _set_lock(fd: int, start: int, count: int, held: bool) -> None:
        fcntl.lockf(fd, fcntl.LOCK_EX | fcntl.LOCK_NB if held else fcntl.LOCK_UN, count, start)

    def _is_locked_elsewhere(fd: int, start: int, count: int) -> bool:
        os.lseek(fd, start, os.SEEK_SET)
        try:
            os.lockf(fd, os.F_TEST, count)
        except OSError as error:
            return isinstance(error, BlockingIOError | PermissionError)
        return False


class _Lock(NamedTuple):
    owner: object
    start: int
    size: int


class SharedFile:
    """A host's file with all its opens in this process.

    They share one descriptor, because on Unix closing any descriptor drops all the file's locks.
    """

    def __init__(self, fd: int) -> None:
        self.fd = fd
        self.opens: dict[object, int] = {}  # the READS, WRITES and DENIES of each
        self._marks: list[int] = []
        self._locks: list[_Lock] = []

    def join(self, owner: object, mode: int) -> None:
        clashes = mode >> 2 | (mode & (READS | WRITES)) << 2
        if any(clashes & other for other in self.opens.values()):
            raise DosError(Error.SHARING_VIOLATION)
        with self._changing_marks():
            for region in _regions(clashes):
                if not self._take(region, _SLOTS):
                    raise DosError(Error.SHARING_VIOLATION)
                self._release(region, _SLOTS)
            self.opens[owner] = mode

    def leave(self, owner: object) -> None:
        for lock in [lock for lock in self._locks if lock.owner is owner]:
            self.unlock(*lock)
        del self.opens[owner]
        if self.opens:
            with self._changing_marks():
                pass

    def lock(self, owner: object, start: int, count: int) -> None:
        if len(self._locks) >= _MOST_LOCKS:
            raise DosError(Error.SHARING_BUFFER_FULL)
        if self._owners(start, count) or (count and not self._take(start, count)):
            raise DosError(Error.LOCK_VIOLATION)
        self._locks.append(_Lock(owner, start, count))

    def unlock(self, owner: object, start: int, count: int) -> None:
        if (owner, start, count) not in self._locks:
            raise DosError(Error.LOCK_VIOLATION)
        self._locks.remove(_Lock(owner, start, count))
        if count:
            self._release(start, count)

    def check_unlocked(self, owner: object, start: int, count: int) -> None:
        """Before a read or a write."""
        is_locked_here = self._locks and self._owners(start, count) - {owner}
        if is_locked_here or (count and _is_locked_elsewhere(self.fd, start, count)):
            raise DosError(Error.LOCK_VIOLATION)

    def _owners(self, start: int, count: int) -> set[object]:
        end = start + count
        return {owner for owner, at, size in self._locks if max(at, start) < min(at + size, end)}

    @contextmanager
    def _changing_marks(self) -> Iterator[None]:
        """Inside, only other processes' marks are on the file. Afterwards ours are up to date."""
        clock = RealClock()
        while not self._take(_GATE, 1) and clock.now() < _GATE_SECONDS:
            clock.sleep_until(clock.now() + 0.001)
        try:
            while self._marks:
                self._release(self._marks.pop(), 1)
            yield
        finally:
            modes = 0
            for mode in self.opens.values():
                modes |= mode
            for region in _regions(modes):
                slots = range(region, region + _SLOTS)
                self._marks.append(next((it for it in slots if self._take(it, 1)), region))
            self._release(_GATE, 1)

    def _take(self, start: int, count: int) -> bool:
        try:
            _set_lock(self.fd, start, count, True)
        except OSError as error:  # a read-only file, or a disk without locks, has no rivals
            return not isinstance(error, BlockingIOError | PermissionError)
        return True

    def _release(self, start: int, count: int) -> None:
        with suppress(OSError):
            _set_lock(self.fd, start, count, False)


def _regions(modes: int) -> list[int]:
    return [_GATE + _SLOTS * (bit + 1) for bit in range(4) if modes >> bit & 1]
