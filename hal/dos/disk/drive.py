"""Drive C:, and the wall round it.

A program's path never reaches the host as text. It is reduced to 8.3 names below the root, and
each name is looked up among the entries of its folder. Only plain files and folders are seen, and
a link only if it ends inside the drive.
"""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from hal.dos.disk import names
from hal.dos.errors import Clash, DosError, Error
from hal.permissions import follow_folder

READ_ONLY, HIDDEN, SYSTEM, VOLUME_LABEL, DIRECTORY, ARCHIVE, DEVICE = (1 << n for n in range(7))
DRIVE_NUMBER = 2  # counting from A: as 0
LONGEST_FOLDER = 63

SHELL = ("COMMAND.COM",)  # it is built in, and is found by its full name though no folder lists it
# Locked by the caller who has a node. DOS never sees it, since on Unix a door that opened and
# closed it, as `COPY *.*` does, would drop the lock.
NODE_LOCK = ".node-in-use"
OUR_PREFIX = ".retro-"  # of our other files on a drive, which DOS does not see either

DosPath = tuple[str, ...]  # the names below the root

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_HOST_ERRORS = {
    errno.ENOENT: Error.FILE_NOT_FOUND,
    errno.ENOTDIR: Error.PATH_NOT_FOUND,
    errno.EMFILE: Error.TOO_MANY_OPEN_FILES,
    errno.ENFILE: Error.TOO_MANY_OPEN_FILES,
}


class Entry(NamedTuple):
    name: str
    attributes: int
    time: int
    date: int
    size: int


@contextmanager
def as_dos_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if getattr(error, "winerror", None) == Error.SHARING_VIOLATION:  # Windows kept the number
            raise Clash(Error.SHARING_VIOLATION) from None
        raise DosError(_HOST_ERRORS.get(error.errno or 0, Error.ACCESS_DENIED)) from None


def text_of(path: DosPath) -> str:
    return "C:\\" + "\\".join(path)


def packed_time(seconds: float) -> tuple[int, int]:
    """The time and the date words of a directory entry."""
    at = datetime.fromtimestamp(min(max(seconds, 200_000), 4_354_000_000))  # until 2107
    at = max(at, datetime(1980, 1, 1))
    time = at.hour << 11 | at.minute << 5 | at.second // 2
    return time, at.year - 1980 << 9 | at.month << 5 | at.day


def unpacked_time(time: int, date: int) -> float:
    day = datetime(1980 + (date >> 9), min(max(date >> 5 & 15, 1), 12), 1).toordinal()
    start = datetime.fromordinal(day + max(date & 31, 1) - 1)
    hour, minute, second = min(time >> 11, 23), min(time >> 5 & 63, 59), min(time & 31, 29) * 2
    return start.replace(hour=hour, minute=minute, second=second).timestamp()


class Drive:
    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self.current: DosPath = ()
        self.now: Callable[[], float | None] = lambda: None  # DOS's clock, for dating files
        self._listings: dict[Path, tuple[list[str], dict[str, str]]] = {}
        self._flags: dict[Path, int] = {}  # attributes that the host cannot keep

    def parse(self, text: str, wildcards: bool = False) -> DosPath:
        text = text.lstrip(" ").replace("/", "\\")
        if text[1:2] == ":":
            if text[0] not in "Cc":
                raise DosError(Error.PATH_NOT_FOUND)
            text = text[2:]
        # A doubled backslash counts as one. Many programs make it when they start in the root.
        path = [] if text.startswith("\\") else list(self.current)
        parts = [part for part in text.split("\\") if part.rstrip(" ") not in ("", ".")]
        for place, part in enumerate(parts, 1):
            is_last = place == len(parts)
            if is_last and names.device_in(names.upper(part[:-1])) and part[-1] == ":":
                part = part[:-1]  # COM1: is COM1
            if part.rstrip(" ") == ".." and path:
                path.pop()
            elif name := names.shortened(part, wildcards and is_last):
                path.append(name)
            elif is_last and not part.startswith(".."):
                raise DosError(Error.FILE_NOT_FOUND)
            else:
                raise DosError(Error.PATH_NOT_FOUND)
        if len("\\".join(path[:-1])) > LONGEST_FOLDER:
            raise DosError(Error.PATH_NOT_FOUND)
        return tuple(path)

    def device(self, path: DosPath) -> str | None:
        """A device is in every folder that exists, which is how `IF EXIST DIR\\NUL` works."""
        name = names.device_in(path[-1]) if path else None
        if name and path[:-1] != ("DEV",):
            self.folder(path[:-1])
        return name

    def folder(self, path: DosPath) -> Path:
        folder = self.root
        for name in path:
            found = self._look_up(folder, name)
            if not (found and os.path.isdir(found)):
                raise DosError(Error.PATH_NOT_FOUND)
            folder = found
        return folder

    def find(self, path: DosPath) -> Path | None:
        """The host's file or folder, if there is one. Its own folder must exist."""
        return self._look_up(self.folder(path[:-1]), path[-1]) if path else self.root

    def existing(self, path: DosPath) -> Path:
        if found := self.find(path):
            return found
        raise DosError(Error.FILE_NOT_FOUND)

    def is_same(self, first: DosPath, second: DosPath) -> bool:
        """Whether they are one file, if need be by a link."""
        one, other = self.find(first), self.find(second)
        with as_dos_errors():
            return bool(one and other and os.path.samefile(one, other))

    def vacant(self, path: DosPath) -> Path:
        """Where a new file or folder goes. A link that leads outside still takes up its name."""
        if not path or names.device_in(path[-1]) or self.find(path):
            raise DosError(Error.ACCESS_DENIED)
        folder = self.folder(path[:-1])
        if path[-1] in self._listing(folder) or os.path.lexists(folder / path[-1]):
            raise DosError(Error.ACCESS_DENIED)
        return folder / path[-1]

    def path_to(self, target: Path) -> DosPath:
        """The DOS path of something that the host names, and that lies inside the drive."""
        folder, path = self.root, []
        for part in target.relative_to(self.root).parts:
            listing = self._listing(folder)
            exact = [name for name, host_name in listing.items() if host_name == part]
            path.append(exact[0] if exact else names.upper(part))
            folder /= part
        return tuple(path)

    def names_in(self, path: DosPath) -> list[str]:
        return [".", ".."] * bool(path) + sorted(self._listing(self.folder(path)))

    def entry(self, path: DosPath) -> Entry | None:
        is_dots = path[-1:] in ((".",), ("..",))
        if not (found := self.find(path[:-1] if is_dots else path)):
            return Entry(SHELL[0], READ_ONLY, 0, 0x21, 5) if path == SHELL else None
        with as_dos_errors():
            status = os.stat(found)
        if stat.S_ISDIR(status.st_mode):
            attributes, size = DIRECTORY | self._flags.get(found, 0), 0
        else:
            attributes = self._flags.get(found, ARCHIVE) | (not status.st_mode & _WRITE_BITS)
            size = min(status.st_size, 0xFFFFFFFF)
        return Entry("".join(path[-1:]), attributes, *packed_time(status.st_mtime), size)

    def set_attributes(self, path: DosPath, attributes: int) -> None:
        found = self.existing(path)
        if attributes & (VOLUME_LABEL | DIRECTORY):
            raise DosError(Error.ACCESS_DENIED)
        with as_dos_errors():
            mode = os.stat(found).st_mode
            if stat.S_ISREG(mode) and bool(attributes & READ_ONLY) == bool(mode & _WRITE_BITS):
                writable = mode | stat.S_IWUSR
                os.chmod(found, mode & ~_WRITE_BITS if attributes & READ_ONLY else writable)
                follow_folder(found)
        self._flags[found] = attributes & (HIDDEN | SYSTEM | ARCHIVE)

    def note_change(self, file: Path) -> None:
        if file in self._flags:
            self._flags[file] |= ARCHIVE

    def change_folder(self, path: DosPath) -> None:
        self.folder(path)
        if len("\\".join(path)) > LONGEST_FOLDER:
            raise DosError(Error.PATH_NOT_FOUND)
        self.current = path

    def make_folder(self, path: DosPath) -> None:
        with as_dos_errors():
            os.mkdir(folder := self.vacant(path))
        follow_folder(folder)
        if now := self.now():
            with suppress(OSError):
                os.utime(folder, (now, now))

    def remove_folder(self, path: DosPath) -> None:
        folder = self.folder(path)
        if path == self.current or not path:
            raise DosError(Error.CURRENT_DIRECTORY if path else Error.ACCESS_DENIED)
        with as_dos_errors():
            os.rmdir(folder)

    def delete(self, path: DosPath) -> None:
        found, entry = self.existing(path), self.entry(path)
        if not entry or entry.attributes & (READ_ONLY | DIRECTORY):
            raise DosError(Error.ACCESS_DENIED)
        with as_dos_errors():
            os.unlink(found)
        self._flags.pop(found, None)

    def rename(self, old: DosPath, new: DosPath) -> None:
        source, target = self.existing(old), self.vacant(new)
        if old == self.current[: len(old)]:
            raise DosError(Error.ACCESS_DENIED)
        with as_dos_errors():
            os.rename(source, target)
        if source in self._flags:
            self._flags[target] = self._flags.pop(source)

    def _look_up(self, folder: Path, name: str) -> Path | None:
        """The folder is read again only for a name that is new or has gone."""
        host_name = self._listings.get(folder, ([], {}))[1].get(name)
        if host_name and (found := self._visible(folder / host_name)):
            return found
        host_name = self._listing(folder).get(name)
        return self._visible(folder / host_name) if host_name else None

    def _visible(self, found: Path) -> Path | None:
        try:
            status = os.lstat(found)
            # The tag is set on a Windows junction, which is a link by another name.
            if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", None):
                if not Path(os.path.realpath(found)).is_relative_to(self.root):
                    return None
                status = os.stat(found)
        except OSError:
            return None
        return found if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode) else None

    def _listing(self, folder: Path) -> dict[str, str]:
        """The host's names by their DOS names. It is read each time, as other nodes change it."""
        try:
            host_names = os.listdir(folder)
        except OSError:
            return {}
        seen, before = self._listings.get(folder, ([], {}))
        if host_names == seen:
            return before
        # A file keeps the name that it was first given, whatever comes and goes beside it.
        present = {it for it in host_names if not it.startswith((NODE_LOCK, OUR_PREFIX))}
        listing = {name: host_name for name, host_name in before.items() if host_name in present}
        long_names = []
        for host_name in sorted(present - set(listing.values())):
            name = names.own_name(host_name)
            if name and name not in listing:
                listing[name] = host_name
            else:
                long_names.append(host_name)
        searches: dict[str, Iterator[str]] = {}  # one for all the names that begin alike
        for host_name in long_names:
            search = searches.setdefault(next(names.aliases(host_name)), names.aliases(host_name))
            listing[next(alias for alias in search if alias not in listing)] = host_name
        self._listings[folder] = host_names, listing
        return listing
