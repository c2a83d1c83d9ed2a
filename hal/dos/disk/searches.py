"""Searches of a folder. DOS has no call that ends one, so the program holds all of its state.

Each name gets a number when a search first meets it. A search's place is the number of the name
that it found last, and how many names were known when it began, so that it skips newer files.
"""

import struct
from bisect import bisect_right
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

_PLACE = struct.Struct("<B11sBLL")  # drive, pattern, attributes, the last name, the names known
_BEFORE_ALL = ""


class Searches:
    def __init__(self, drive: Drive) -> None:
        self._drive = drive
        self._paths: list[DosPath] = []
        self._numbers: dict[DosPath, int] = {}
        self._folders: dict[DosPath, list[str]] = {}  # as each was when last searched, in order

    def first(self, pattern: DosPath, attributes: int) -> tuple[Entry | None, bytes]:
        """The first match, if any, and the place after it."""
        folder, wanted = pattern[:-1], names.padded(pattern[-1])
        facts = 3, wanted.encode("cp437"), attributes
        if self._drive.device(pattern) or "?" not in wanted:
            self._drive.folder(folder)
            return self._entry(pattern, attributes), _PLACE.pack(*facts, 0, 0)
        found = self._folders[folder] = self._drive.names_in(folder)
        for path in ((*folder, name) for name in (_BEFORE_ALL, *found)):
            if self._numbers.setdefault(path, len(self._paths)) == len(self._paths):
                self._paths.append(path)
        start = self._numbers[*folder, _BEFORE_ALL]
        return self.next(_PLACE.pack(*facts, start, len(self._paths)))

    def next(self, place: bytes) -> tuple[Entry | None, bytes]:
        *facts, last, known = _PLACE.unpack(place)
        if last < known <= len(self._paths):
            wanted = names.padded(names.unpadded(names.upper(facts[1].decode("cp437"))))
            folder, before = self._paths[last][:-1], self._paths[last][-1]
            found = self._folders[folder]
            for at in range(bisect_right(found, _rank(before), key=_rank), len(found)):
                number = self._numbers[path := (*folder, found[at])]
                is_wanted = number < known and names.matches(wanted, found[at])
                if is_wanted and (entry := self._entry(path, facts[2])):
                    return entry, _PLACE.pack(*facts, number, known)
        return None, _PLACE.pack(*facts, 0, 0)

    def all(self, pattern: DosPath, attributes: int = 0) -> list[Entry]:
        """Plain files, and also hidden ones and folders if `attributes` say so."""
        entries: list[Entry] = []
        entry, place = self.first(pattern or ("*.*",), attributes)
        while entry:
            entries.append(entry)
            entry, place = self.next(place)
        return entries

    def _entry(self, path: DosPath, attributes: int) -> Entry | None:
        if attributes == VOLUME_LABEL:  # the drive has none
            return None
        if device := names.device_in(path[-1]):
            return Entry(device, DEVICE, 0, 0x21, 0)
        with suppress(DosError):  # another node may have removed it meanwhile
            entry = self._drive.entry(path)
            if entry and not entry.attributes & ~(attributes | READ_ONLY | ARCHIVE):
                return entry
        return None


def _rank(name: str) -> tuple[bool, str]:
    """The order of `Drive.names_in`, in which . and .. come first."""
    return bool(name.strip(".")), name
