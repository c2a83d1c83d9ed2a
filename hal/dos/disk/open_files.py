"""Open files: what DOS keeps in its system file table."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from hal.dos.disk import drive as drives
from hal.dos.disk.drive import Drive, as_dos_errors
from hal.dos.disk.sharing import Opening
from hal.dos.errors import Clash, DosError, Error

READ, WRITE, READ_WRITE, SHARING_BITS, NOT_INHERITED = 0x00, 0x01, 0x02, 0x70, 0x80
NO_CRITICAL_ERROR = 0x2000  # in the mode of function 6Ch
MOST_OPEN = 200  # FILES= in CONFIG.SYS
LARGEST_FILE = 0x7FFFFFFF

_NOT_WRITTEN = 0x40
_LARGEST_PIPE = 4 << 20
_SECONDS_A_LOOP = 0.033  # DOS pauses by 65,536 LOOP instructions at a time; this is on an AT
# Few doors outlive a critical error, and the node in their way is often only showing a file.
_DOORS_EXTRA_SECONDS = 5.0

Result = TypeVar("Result")


class Caller:
    """The program on whose behalf files are used. As it stands, it is one that never waits."""

    def __init__(self) -> None:
        self.psp: Callable[[], int] = lambda: 0
        self.wait: Callable[[float], object] = lambda seconds: None
        self.close_handles: Callable[[OpenFile], None] = lambda file: None
        self.is_door = False
        self.tries, self.loops_a_pause = 3, 1  # function 440Bh sets them

    def patiently(
        self, action: Callable[[], Result], mode: int = 0, writes: bool = False
    ) -> Result:
        """Try again while another open is in the way.

        A program that uses compatibility mode expects no such failure, so it gets a critical error.
        """
        tries, extra_seconds = self.tries, _DOORS_EXTRA_SECONDS * self.is_door
        while True:
            try:
                return action()
            except Clash as clash:
                clash.is_critical = not mode & (SHARING_BITS | NO_CRITICAL_ERROR)
                clash.is_write = writes
                self.wait(self.loops_a_pause * _SECONDS_A_LOOP)
                if (tries := tries - 1) > 0:
                    continue
                if clash.is_with_itself or not clash.is_critical or extra_seconds <= 0:
                    raise
                self.wait(_SECONDS_A_LOOP)
                extra_seconds -= (self.loops_a_pause + 1) * _SECONDS_A_LOOP


class OpenFile:
    """As it stands, this is the device NUL."""

    name = "NUL"
    information = 0x8084  # the word of IOCTL function 00h
    mode = READ_WRITE
    position = 0
    handles = 0  # how many refer to it
    owner = 0  # the PSP of the program that opened it
    is_closed = False

    @property
    def size(self) -> int:
        return 0

    @property
    def is_device(self) -> bool:
        return bool(self.information & 0x80)

    def read(self, count: int) -> bytes:
        return b""

    def write(self, data: bytes) -> int:
        return len(data)

    def has_input(self) -> bool:
        return self.position < self.size

    def commit(self) -> None:
        """Bring the directory entry up to date."""

    def close(self) -> None:
        pass


class MemoryFile(OpenFile):
    """A pipe between two commands, or a file that is built in."""

    name = "PIPE"
    information = drives.DRIVE_NUMBER

    def __init__(self, data: bytes = b"") -> None:
        self._data = bytearray(data)

    @property
    def size(self) -> int:
        return len(self._data)

    def read(self, count: int) -> bytes:
        data = bytes(self._data[self.position : self.position + count])
        self.position += len(data)
        return data

    def write(self, data: bytes) -> int:
        if self.position + len(data) > _LARGEST_PIPE:
            return 0
        self._data[self.position : self.position + len(data)] = data
        self.position += len(data)
        return len(data)


class DiskFile(OpenFile):
    def __init__(self, drive: Drive, path: Path, opening: Opening, caller: Caller) -> None:
        self.path, self._drive, self._opening, self._caller = path, drive, opening, caller
        self.information, self.owner = drives.DRIVE_NUMBER | _NOT_WRITTEN, caller.psp()
        self._given_time: tuple[int, int] | None = None

    @property
    def size(self) -> int:
        return min(os.fstat(self._opening.fd).st_size, 0xFFFFFFFF)

    @property
    def is_written(self) -> bool:
        return not self.information & _NOT_WRITTEN

    @property
    def time(self) -> tuple[int, int]:
        """The time and the date words. Those that a program sets hold until its next write."""
        return self._given_time or drives.packed_time(self._stamp() or self._host_time())

    @time.setter
    def time(self, words: tuple[int, int]) -> None:
        self._given_time = words
        self.information &= ~_NOT_WRITTEN

    def read(self, count: int) -> bytes:
        if self.mode & 3 == WRITE:
            raise DosError(Error.ACCESS_DENIED)
        psp = self._caller.psp()
        with as_dos_errors():
            data = self._caller.patiently(
                lambda: self._opening.read(psp, self.position, count), self.mode
            )
        self.position += len(data)
        return data

    def write(self, data: bytes) -> int:
        """Writing nothing sets the file's length. A full disk is a short count, as in DOS."""
        if self.mode & 7 == READ:
            raise DosError(Error.ACCESS_DENIED)
        if self.position + len(data) > LARGEST_FILE:
            return 0
        psp = self._caller.psp()
        try:
            count = self._caller.patiently(
                lambda: self._opening.write(psp, self.position, data), self.mode, writes=True
            )
        except OSError:
            return 0
        self.position += count
        self._note_write()
        return count

    def empty(self) -> None:
        with as_dos_errors():
            os.ftruncate(self._opening.fd, 0)
        self._note_write()
        self.commit()

    def lock(self, start: int, count: int) -> None:
        self._opening.lock(self._caller.psp(), start, count)

    def unlock(self, start: int, count: int) -> None:
        self._opening.unlock(self._caller.psp(), start, count)

    def commit(self) -> None:
        if self.is_written:
            self._drive.note_change(self.path)
        if stamp := self._stamp():
            # By its descriptor where the host can, as its folder may have been renamed meanwhile.
            file = self._opening.fd if os.utime in os.supports_fd else self.path
            with suppress(OSError):  # on Unix, only a file's owner may set its time
                os.utime(file, (stamp, stamp))

    def close(self) -> None:
        if not self.is_closed:
            self.commit()
            self.is_closed = True
            self._opening.close()

    def _note_write(self) -> None:
        self.information &= ~_NOT_WRITTEN
        self._given_time = None

    def _stamp(self) -> float | None:
        """The time that the file is to get, if it is not the one that the host has given it."""
        if self._given_time:
            return drives.unpacked_time(*self._given_time)
        return self._drive.now() if self.is_written else None

    def _host_time(self) -> float:
        return os.fstat(self._opening.fd).st_mtime
