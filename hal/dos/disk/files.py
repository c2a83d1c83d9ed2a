"""Opens, makes, deletes and renames files by their DOS paths, under SHARE's rules."""

import os
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from hal.dos.disk import drive as drives
from hal.dos.disk import sharing
from hal.dos.disk.drive import DosPath, Drive, as_dos_errors
from hal.dos.disk.open_files import (
    MOST_OPEN,
    NO_CRITICAL_ERROR,
    READ,
    READ_WRITE,
    SHARING_BITS,
    WRITE,
    Caller,
    DiskFile,
    MemoryFile,
    OpenFile,
)
from hal.dos.disk.sharing import Claim, Opening
from hal.dos.errors import DosError, Error

# DOS 7's access mode 4 reads without noting the access. Late doors ask for it, and LORD's set-up
# program then writes. So it is shared like a read, but may write to a file that is not read-only.
_READ_QUIETLY = 4
_DENY_NONE = 0x40


class Files:
    def __init__(self, drive: Drive, shell: bytes = b"") -> None:
        self.drive, self._shell, self.caller = drive, shell, Caller()
        self.devices: dict[str, Callable[[], OpenFile]] = {}  # any other device is like NUL
        self._opened: list[DiskFile] = []

    def open(self, path: DosPath, mode: int = READ, claim: Claim | None = None) -> OpenFile:
        _check(mode)
        if device := self.drive.device(path):
            file = self.devices.get(device, OpenFile)()
            file.name, file.mode, file.owner = device, mode, self.caller.psp()
            return file
        if path == drives.SHELL and mode & 3 == READ and not self.drive.find(path):
            return MemoryFile(self._shell)

        def attempt() -> OpenFile:
            with sharing.gate(self.drive.folder(path[:-1])):
                return self._open_existing(path, mode, mode & 3 != READ, claim)

        return self.caller.patiently(attempt, mode)

    def create(
        self, path: DosPath, attributes: int = 0, mode: int = READ_WRITE, must_be_new: bool = False
    ) -> OpenFile:
        _check(mode)
        if self.drive.device(path):
            return self.open(path, mode)
        if attributes & (drives.VOLUME_LABEL | drives.DIRECTORY | drives.DEVICE):
            raise DosError(Error.ACCESS_DENIED)

        def attempt() -> OpenFile:
            with sharing.gate(self.drive.folder(path[:-1])):
                if not (file := self._open_new(path, mode)):
                    if must_be_new:
                        raise DosError(Error.FILE_EXISTS)
                    file = self._open_existing(path, mode, writes=True)
                try:
                    self.drive.set_attributes(path, attributes & 0x07)
                    file.empty()
                except DosError:
                    file.close()
                    raise
                return file

        return self.caller.patiently(attempt, mode & NO_CRITICAL_ERROR)

    def contents(self, path: DosPath, limit: int, start: int = 0) -> bytes:
        """For loading a program or a batch file."""
        with closing(self.open(path, _DENY_NONE, sharing.PASSING_READ)) as file:
            file.position = start
            return file.read(limit)

    def save(self, path: DosPath, data: bytes) -> None:
        with closing(self.create(path)) as file:
            if file.write(data) < len(data):
                raise DosError(Error.ACCESS_DENIED, "the disk is full")

    def delete(self, path: DosPath) -> None:
        if (entry := self.drive.entry(path)) and entry.attributes & drives.READ_ONLY:
            raise DosError(Error.ACCESS_DENIED)
        self._when_unused(lambda: self.drive.delete(path), path)

    def rename(self, old: DosPath, new: DosPath) -> None:
        self._when_unused(lambda: self.drive.rename(old, new), old, new)

    def set_attributes(self, path: DosPath, attributes: int) -> None:
        self._when_unused(lambda: self.drive.set_attributes(path, attributes), path)

    def close_all(self, owner: int | None = None) -> None:
        """With an `owner`, only what that program opened and has no handle for, such as FCBs."""
        for file in self._still_open():
            if owner is None or (file.owner == owner and not file.handles):
                file.close()

    def _when_unused(self, action: Callable[[], None], path: DosPath, *others: DosPath) -> None:
        """SHARE refuses to change an open file's entry, unless it can close the file first."""
        found = self.drive.existing(path)
        opens = [file for file in self._still_open() if file.path == found]
        psp = self.caller.psp()
        if all(file.owner == psp and not file.mode & SHARING_BITS for file in opens):
            for file in opens:
                self.caller.close_handles(file)
                file.close()

        def attempt() -> None:
            with sharing.gate(*(self.drive.folder(it[:-1]) for it in (path, *others))):
                with suppress(OSError):  # a folder, or a file that no node of ours can open
                    Opening(found, sharing.ALONE, node=self).close()
                action()

        self.caller.patiently(attempt)

    def _open_existing(
        self, path: DosPath, mode: int, writes: bool, claim: Claim | None = None
    ) -> DiskFile:
        found = self.drive.existing(path)
        with as_dos_errors():
            is_read_only = not os.stat(found).st_mode & 0o222
        is_writable = not is_read_only and os.access(found, os.W_OK)
        if found.is_dir() or (writes and not is_writable):
            raise DosError(Error.ACCESS_DENIED)
        mode = mode if is_writable else mode & ~_READ_QUIETLY
        # Doors of the late 1990s, such as LORD II, count on DOS 7's rule for readers.
        claim = claim or sharing.claim_of(mode, is_read_only, readers_mix=self.caller.is_door)
        return self._join(path[-1], found, mode, claim)

    def _open_new(self, path: DosPath, mode: int) -> DiskFile | None:
        """None if there is such a file. On Windows, another node may have made it just now."""
        try:
            place = self.drive.vacant(path)
            return self._join(path[-1], place, mode, sharing.claim_of(mode, False), sharing.NEW)
        except DosError:
            if self.drive.find(path):
                return None
            raise

    def _join(self, name: str, place: Path, mode: int, claim: Claim, flags: int = 0) -> DiskFile:
        if len(self._still_open()) >= MOST_OPEN:
            raise DosError(Error.TOO_MANY_OPEN_FILES)
        with as_dos_errors():
            file = DiskFile(self.drive, place, Opening(place, claim, flags, self), self.caller)
        file.name, file.mode = name, mode
        self._opened.append(file)
        return file

    def _still_open(self) -> list[DiskFile]:
        self._opened = [file for file in self._opened if not file.is_closed]
        return self._opened


def _check(mode: int) -> None:
    if mode & 7 not in (READ, WRITE, READ_WRITE, _READ_QUIETLY) or mode & SHARING_BITS > _DENY_NONE:
        raise DosError(Error.INVALID_ACCESS)
