"""Open files: what DOS keeps in its system file table."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hal.dos.disk import drive as drives
from hal.dos.disk.drive import DosPath, Drive, as_dos_errors
from hal.dos.disk.sharing import DENIES_READS, DENIES_WRITES, READS, WRITES, SharedFile
from hal.dos.errors import DosError, Error

READ, WRITE, READ_WRITE, NOT_INHERITED = 0x00, 0x01, 0x02, 0x80
MOST_OPEN = 200  # FILES= in CONFIG.SYS
LARGEST_FILE = 0x7FFFFFFF

_ACCESS = (READS, WRITES, READS | WRITES)
# Compatibility mode denies nothing here, so that doors which know nothing of sharing still run.
_SHARING = (0, DENIES_READS | DENIES_WRITES, DENIES_WRITES, DENIES_READS, 0)
_BINARY = getattr(os, "O_BINARY", 0)
_READ_QUIETLY = 4  # DOS 7 reads without noting the access, and late doors ask for that
_NOT_WRITTEN = 0x40
_LARGEST_PIPE = 4 << 20


class OpenFile:
    """As it stands, this is the device NUL."""

    information = 0x8084  # the word of IOCTL function 00h
    mode = READ_WRITE
    position = 0
    handles = 0  # how many refer to it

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

    def close(self) -> None:
        pass


class MemoryFile(OpenFile):
    """A pipe between two commands, or a file that is built in."""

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
    def __init__(self, path: Path, shared: SharedFile, mode: int, forget: Callable[[], None]):
        self.shared, self.mode, self._path, self._forget = shared, mode, path, forget
        self.information = drives.DRIVE_NUMBER | _NOT_WRITTEN
        self.given_time: tuple[int, int] | None = None  # to be set when it is closed

    @property
    def size(self) -> int:
        return min(os.fstat(self.shared.fd).st_size, 0xFFFFFFFF)

    @property
    def time(self) -> tuple[int, int]:
        return self.given_time or drives.packed_time(os.fstat(self.shared.fd).st_mtime)

    def read(self, count: int) -> bytes:
        self._prepare(count, forbidden=WRITE)
        with as_dos_errors():
            data = os.read(self.shared.fd, count)
        self.position += len(data)
        return data

    def write(self, data: bytes) -> int:
        """Writing nothing sets the file's length. A full disk is a short count, as in DOS."""
        self._prepare(len(data), forbidden=READ)
        self.information &= ~_NOT_WRITTEN
        if self.position + len(data) > LARGEST_FILE:
            return 0
        try:
            if not data:
                os.ftruncate(self.shared.fd, self.position)
            count = os.write(self.shared.fd, data)
        except PermissionError:
            raise DosError(Error.LOCK_VIOLATION) from None
        except OSError:
            return 0
        self.position += count
        return count

    def close(self) -> None:
        if self.given_time:
            # By its descriptor where the host can, as the file may have been renamed meanwhile.
            file = self.shared.fd if os.utime in os.supports_fd else self._path
            with suppress(OSError):
                os.utime(file, (drives.unpacked_time(*self.given_time),) * 2)
        self.shared.leave(self)
        self._forget()

    def _prepare(self, count: int, forbidden: int) -> None:
        if self.mode & 3 == forbidden:
            raise DosError(Error.ACCESS_DENIED)
        self.shared.check_unlocked(self, self.position, count)
        os.lseek(self.shared.fd, self.position, os.SEEK_SET)


class Files:
    """Opens files and devices by their DOS paths."""

    def __init__(self, drive: Drive, shell: bytes = b"") -> None:
        self.drive, self._shell = drive, shell
        self.devices: dict[str, Callable[[], OpenFile]] = {}  # any other device is like NUL
        self._shared: dict[tuple[int, int], SharedFile] = {}

    def open(self, path: DosPath, mode: int = READ) -> OpenFile:
        if mode & 7 == _READ_QUIETLY:
            mode -= _READ_QUIETLY
        if mode & 7 >= len(_ACCESS) or mode >> 4 & 7 >= len(_SHARING):
            raise DosError(Error.INVALID_ACCESS)
        if device := self.drive.device(path):
            file = self.devices.get(device, OpenFile)()
            file.mode = mode
            return file
        if path == drives.SHELL and mode & 3 == READ and not self.drive.find(path):
            return MemoryFile(self._shell)
        found = self.drive.existing(path)
        with as_dos_errors():
            status = os.stat(found)
            writes = mode & 3 != READ
            if os.path.isdir(found) or (writes and not status.st_mode & 0o222):
                raise DosError(Error.ACCESS_DENIED)
            if writes and not os.access(found, os.W_OK):
                raise DosError(Error.ACCESS_DENIED)
            if shared := self._shared.get((status.st_dev, status.st_ino)):
                return self._join(found, shared.fd, mode)
            self._check_room()
            try:  # the host's locks need a descriptor that may write
                fd = os.open(found, os.O_RDWR | _BINARY)
            except OSError:
                fd = os.open(found, (os.O_RDWR if writes else os.O_RDONLY) | _BINARY)
        return self._join(found, fd, mode)

    def create(
        self, path: DosPath, attributes: int = 0, mode: int = READ_WRITE, must_be_new: bool = False
    ) -> OpenFile:
        if self.drive.device(path):
            return self.open(path, mode)
        if attributes & (drives.VOLUME_LABEL | drives.DIRECTORY):
            raise DosError(Error.ACCESS_DENIED)
        file = None if self.drive.find(path) else self._create_new(path, mode)
        if not file:
            if must_be_new:
                raise DosError(Error.FILE_EXISTS)
            file = self.open(path, mode & ~3 | READ_WRITE)
            file.write(b"")
            file.mode = mode
        self.drive.set_attributes(path, attributes & 0x07 | drives.ARCHIVE)
        return file

    def contents(self, path: DosPath, limit: int, start: int = 0) -> bytes:
        file = self.open(path)
        try:
            file.position = start
            return file.read(limit)
        finally:
            file.close()

    def save(self, path: DosPath, data: bytes) -> None:
        file = self.create(path)
        try:
            if file.write(data) < len(data):
                raise DosError(Error.ACCESS_DENIED, "the disk is full")
        finally:
            file.close()

    def delete(self, path: DosPath) -> None:
        self._check_not_denied(path)
        self.drive.delete(path)

    def rename(self, old: DosPath, new: DosPath) -> None:
        self._check_not_denied(old)
        self.drive.rename(old, new)

    def close_all(self) -> None:
        for shared in list(self._shared.values()):
            for file in list(shared.opens):
                assert isinstance(file, DiskFile)
                file.close()

    def _create_new(self, path: DosPath, mode: int) -> OpenFile | None:
        """None if another node has just made it."""
        self._check_room()
        try:
            place = self.drive.vacant(path)
            with as_dos_errors():  # O_EXCL follows no link
                fd = os.open(place, os.O_RDWR | os.O_CREAT | os.O_EXCL | _BINARY, 0o666)
        except DosError:
            if self.drive.find(path):
                return None
            raise
        return self._join(place, fd, mode)

    def _check_not_denied(self, path: DosPath) -> None:
        """A file stays where it is while somebody has it open and denies writing."""
        try:
            self.open(path, WRITE).close()
        except DosError as error:
            if error.code == Error.SHARING_VIOLATION:
                raise

    def _check_room(self) -> None:
        if len(self._shared) >= MOST_OPEN:
            raise DosError(Error.TOO_MANY_OPEN_FILES)

    def _join(self, path: Path, fd: int, mode: int) -> DiskFile:
        status = os.fstat(fd)
        key = status.st_dev, status.st_ino
        shared = self._shared.setdefault(key, SharedFile(fd))

        def forget() -> None:
            if not shared.opens:
                os.close(self._shared.pop(key).fd)

        file = DiskFile(path, shared, mode, forget)
        try:
            shared.join(file, _ACCESS[mode & 3] | _SHARING[mode >> 4 & 7])
        finally:
            forget()
        return file
