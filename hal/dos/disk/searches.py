"""Searches of a folder. DOS has no call that ends one, so the program holds all of its state."""

import struct
from contextlib import suppress

from hal.dos.disk import names
from hal.dos.disk.drive import (
    ARCHIVE,
    DEVICE,
    READ_ONLY,
    VOLUME_LABEL,
    DosPath,
    Drive,
    Entry,
)
from hal.dos.errors import DosError

PLACE_SIZE = 21

_PLACE = struct.Struct("<B11sBLL")  # drive, pattern, attributes, search, how many were seen
_MOST_SEARCHES = 512


class Searches:
    def __init__(self, drive: Drive) -> None:
        self._drive = drive
        self._found: dict[int, tuple[DosPath, list[str]]] = {}  # the oldest in use comes first
        self._count = 0

    def start(self, pattern: DosPath, attributes: int) -> bytes:
        """The place before the first match."""
        folder, wanted = pattern[:-1], names.padded(pattern[-1])
        if self._drive.device(pattern) or "?" not in wanted:
            self._drive.folder(folder)
            found = [pattern[-1]]
        else:
            found = [it for it in self._drive.names_in(folder) if names.matches(wanted, it)]
        self._count += 1
        self._found[self._count] = folder, found * (attributes != VOLUME_LABEL)
        if len(self._found) > _MOST_SEARCHES:
            del self._found[next(iter(self._found))]
        return _PLACE.pack(3, wanted.encode("cp437"), attributes, self._count, 0)

    def next(self, place: bytes) -> tuple[Entry | None, bytes]:
        """The next match, if any, and the place after it."""
        drive, wanted, attributes, number, seen = _PLACE.unpack(place)
        folder, found = self._found.pop(number, ((), []))
        entry = None
        while seen < len(found) and not entry:
            seen += 1
            entry = self._entry(folder, found[seen - 1], attributes)
        if entry:
            self._found[number] = folder, found
        return entry, _PLACE.pack(drive, wanted, attributes, number, seen)

    def all(self, pattern: DosPath, attributes: int = 0) -> list[Entry]:
        """Plain files, and also hidden ones and folders if `attributes` say so."""
        entries: list[Entry] = []
        place = self.start(pattern or ("*.*",), attributes)
        while True:
            entry, place = self.next(place)
            if not entry:
                return entries
            entries.append(entry)

    def _entry(self, folder: DosPath, name: str, attributes: int) -> Entry | None:
        if device := names.device_in(name):
            return Entry(device, DEVICE, 0, 0x21, 0)
        with suppress(DosError):  # another node may have removed it meanwhile
            entry = self._drive.entry((*folder, name))
            if entry and not entry.attributes & ~(attributes | READ_ONLY | ARCHIVE):
                return entry
        return None
