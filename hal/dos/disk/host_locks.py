"""The host's byte-range locks, which tell other processes how this one uses a file.

A sharing mode is a set of marks: shared locks far beyond the end of any DOS file. On Unix a record
lock is a lock on those very bytes. The host drops both when a process dies, so a crashed node
leaves nothing locked. A disk that has no locks is treated as one that nobody else uses.
"""

import os
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from hal.clock import RealClock

_GATE = 1 << 40
# Release 0.2.0 marks the first bytes of these regions. We mark the last byte and look at them all,
# so that its nodes and ours can share a drive during an upgrade.
_REGION = 1024
_GATE_SECONDS = 2.0  # after this, whoever is in the gate is taken to have been suspended
_TAKEN = (BlockingIOError, PermissionError)


def _regions(marks: int) -> list[int]:
    return [_GATE + _REGION * (bit + 1) for bit in range(marks.bit_length()) if marks >> bit & 1]


def _gets(lock: Callable[..., object], *arguments: int) -> bool:
    try:
        lock(*arguments)
    except OSError as error:
        return not isinstance(error, _TAKEN)
    return True


def _wait_for(lock: Callable[..., object], *arguments: int) -> None:
    clock = RealClock()
    while not _gets(lock, *arguments) and clock.now() < _GATE_SECONDS:
        clock.sleep_until(clock.now() + 0.001)


if sys.platform == "win32":
    import ctypes
    import msvcrt

    _kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    _SHARED, _ALONE = 1, 3  # flags of LockFileEx, neither of which waits
    # Record locks lie out here, as on the real bytes they would stop a backup from reading those.
    _RECORDS = 1 << 41

    @contextmanager
    def folder_gate(*folders: Path) -> Iterator[None]:
        """Windows needs none: it deletes and renames no open file, and renames over none."""
        yield

    class HostLocks:
        """Windows can only tell of a lock by refusing another, so each look takes one briefly.

        A gate in the file keeps other processes from meeting those.
        """

        def __init__(self, fd: int) -> None:
            self._handle, self._marks = ctypes.c_void_p(msvcrt.get_osfhandle(fd)), 0

        def mark(self, marks: int, clashes: int = 0) -> bool:
            with self._gate():
                for region in _regions(self._marks):  # our own would be in the way of the look
                    self._unlock(region + _REGION - 1, 1)
                is_free = all(self._could_lock(it, _REGION, _ALONE) for it in _regions(clashes))
                self._marks = marks if is_free else self._marks
                for region in _regions(self._marks):
                    _gets(self._lock, region + _REGION - 1, 1, _SHARED)
            return is_free

        def take(self, start: int, count: int) -> bool:
            with self._gate():
                return _gets(self._lock, _RECORDS + 2 * start, 2 * count, _ALONE)

        def release(self, start: int, count: int) -> None:
            self._unlock(_RECORDS + 2 * start, 2 * count)

        def is_taken(self, start: int, count: int) -> bool:
            # A shared lock may overlap our own. Its length is odd and theirs are even, so that
            # undoing it cannot undo one of them.
            with self._gate():
                return not self._could_lock(_RECORDS + 2 * start, 2 * count - 1, _SHARED)

        @contextmanager
        def _gate(self) -> Iterator[None]:
            _wait_for(self._lock, _GATE, 1, _ALONE)
            try:
                yield
            finally:
                self._unlock(_GATE, 1)

        def _could_lock(self, start: int, count: int, how: int) -> bool:
            if could := _gets(self._lock, start, count, how):
                self._unlock(start, count)
            return could

        def _unlock(self, start: int, count: int) -> None:
            halves = map(ctypes.c_uint32, (start, start >> 32, count, count >> 32))
            _kernel32.UnlockFile(self._handle, *halves)

        def _lock(self, start: int, count: int, how: int) -> None:
            overlapped = ctypes.create_string_buffer(struct.pack("PPQP", 0, 0, start, 0))
            halves = map(ctypes.c_uint32, (count, count >> 32))
            if not _kernel32.LockFileEx(self._handle, how, 0, *halves, overlapped):
                raise ctypes.WinError(ctypes.get_last_error())

else:
    import fcntl

    # `struct flock` has its members in one order on Linux, and in another on macOS and the BSDs.
    _FLOCK, _MEMBERS = (
        (struct.Struct("hhqqi8x"), ("type", "whence", "start", "length", "pid"))
        if sys.platform == "linux"
        else (struct.Struct("qqihh8x"), ("start", "length", "pid", "type", "whence"))
    )

    @contextmanager
    def folder_gate(*folders: Path) -> Iterator[None]:
        """One process at a time is inside, so that looking at a name and using it are one step."""
        with ExitStack() as opened:
            for folder in sorted({os.path.realpath(it) for it in folders}):
                with suppress(OSError):
                    opened.callback(os.close, fd := os.open(folder, os.O_RDONLY))
                    _wait_for(fcntl.flock, fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield

    class HostLocks:
        def __init__(self, fd: int) -> None:
            self._fd, self._marks = fd, 0

        def mark(self, marks: int, clashes: int = 0) -> bool:
            """Show just these marks, unless another process shows one of the `clashes`."""
            if any(self.is_taken(region, _REGION) for region in _regions(clashes)):
                return False
            for region in _regions(marks & ~self._marks):
                _gets(fcntl.lockf, self._fd, fcntl.LOCK_SH | fcntl.LOCK_NB, 1, region + _REGION - 1)
            for region in _regions(self._marks & ~marks):
                self.release(region, _REGION)
            self._marks = marks
            return True

        def take(self, start: int, count: int) -> bool:
            # A file that we may not write can only get a shared lock, so we look first.
            is_read_only = fcntl.fcntl(self._fd, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
            how = fcntl.LOCK_NB | (fcntl.LOCK_SH if is_read_only else fcntl.LOCK_EX)
            return not self.is_taken(start, count) and _gets(
                fcntl.lockf, self._fd, how, count, start
            )

        def release(self, start: int, count: int) -> None:
            _gets(fcntl.lockf, self._fd, fcntl.LOCK_UN, count, start)

        def is_taken(self, start: int, count: int) -> bool:
            """Whether another process has locked any of these bytes."""
            asked = {"type": fcntl.F_WRLCK, "start": start, "length": count}
            question = _FLOCK.pack(*(asked.get(member, 0) for member in _MEMBERS))
            try:
                answer = _FLOCK.unpack(fcntl.fcntl(self._fd, fcntl.F_GETLK, question))
            except OSError:
                return False
            return bool(answer[_MEMBERS.index("type")] != fcntl.F_UNLCK)
