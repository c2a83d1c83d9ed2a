"""The file functions of DOS 1, which work on file control blocks (FCBs)."""

import struct
from collections.abc import Callable
from functools import partial

from hal.dos.disk import names
from hal.dos.disk.drive import DEVICE, DRIVE_NUMBER, DosPath, Entry, packed_time
from hal.dos.disk.open_files import READ, READ_WRITE, DiskFile, OpenFile
from hal.dos.disk.searches import PLACE_SIZE
from hal.dos.errors import Clash, DosError, Error
from hal.dos.state import State
from hal.dos.system import Call, DosState
from hal.registers import linear

_NAME, _BLOCK, _RECORD_SIZE, _SIZE, _KEY, _RECORD, _RANDOM = 1, 0x0C, 0x0E, 0x10, 0x18, 0x20, 0x21
_NEW_NAME, _SEARCH, _DATE = 0x11, 0x0C, 0x14
_SIZE_GIVEN = 0x1C  # in the reserved bytes, to tell whether the program has changed the size
_EXTENDED, _EXTENSION_SIZE = 0xFF, 7
_DONE, _END_OF_FILE, _WRAPS, _PARTIAL, _FAILED = 0, 1, 2, 3, 0xFF
_MOST_OPEN = 16  # programs leave FCBs open, so the oldest is closed, and opened again if need be


def fail(regs: State) -> None:
    """These functions tell of a failure in AL."""
    if regs.ah in (0x27, 0x28):
        regs.cx = 0
    regs.al = _END_OF_FILE if regs.ah in (0x14, 0x15, 0x21, 0x22, 0x27, 0x28) else _FAILED


class FcbFiles:
    def __init__(self, system: DosState) -> None:
        self._system, self._memory, self._searches = system, system.memory, system.searches
        self._paths: dict[DosPath, int] = {}  # the key that an FCB holds for each file
        self._open: dict[int, OpenFile] = {}
        calls: dict[int, Callable[[State, int], int | None]] = {
            0x0F: self._open_file,
            0x10: self._close,
            0x11: self._find,
            0x12: self._find,
            0x13: self._delete,
            0x14: partial(self._sequential, writes=False),
            0x15: partial(self._sequential, writes=True),
            0x16: self._open_file,
            0x17: self._rename,
            0x21: partial(self._random, writes=False),
            0x22: partial(self._random, writes=True),
            0x23: self._count_records,
            0x24: lambda regs, fcb: self._set_random(fcb, self._current(fcb)),
            0x27: partial(self._random_block, writes=False),
            0x28: partial(self._random_block, writes=True),
        }
        self.functions: dict[int, Call] = {ah: partial(self._call, it) for ah, it in calls.items()}

    def _call(self, function: Callable[[State, int], int | None], regs: State) -> None:
        fcb = linear(regs.ds, regs.dx)
        fcb += _EXTENSION_SIZE * (self._memory.byte(fcb) == _EXTENDED)
        regs.al = function(regs, fcb) or _DONE

    def _attributes(self, regs: State, fcb: int) -> int:
        return self._memory.byte(fcb - 1) if fcb != linear(regs.ds, regs.dx) else 0

    def _name(self, address: int) -> str:
        return names.unpadded(self._memory.read(address, 11).decode("cp437"))

    def _path(self, fcb: int, wildcards: bool = False) -> DosPath:
        name = names.shortened(self._name(fcb + _NAME), wildcards)
        if not name or self._memory.byte(fcb) not in (0, DRIVE_NUMBER + 1):
            raise DosError(Error.FILE_NOT_FOUND)
        return (*self._system.drive.current, name)

    def _matches(self, regs: State, fcb: int) -> list[DosPath]:
        pattern = self._path(fcb, wildcards=True)
        if found := self._searches.all(pattern, self._attributes(regs, fcb)):
            return [(*pattern[:-1], entry.name) for entry in found]
        raise DosError(Error.FILE_NOT_FOUND)

    def _open_file(self, regs: State, fcb: int) -> None:
        path = self._path(fcb)
        key = self._paths.setdefault(path, len(self._paths) + 1)
        self._forget(path)
        if regs.ah == 0x16:
            self._keep(key, self._system.files.create(path, self._attributes(regs, fcb)))
        self._describe(fcb, self._file(key))
        self._memory.write(fcb, bytes([DRIVE_NUMBER + 1]))
        self._memory.write(fcb + _BLOCK, struct.pack("<HH", 0, 128))
        self._memory.write(fcb + _KEY, key.to_bytes(4, "little"))

    def _describe(self, fcb: int, file: OpenFile) -> None:
        time, date = file.time if isinstance(file, DiskFile) else packed_time(0)
        self._memory.write(fcb + _SIZE, struct.pack("<LHH", file.size, date, time))
        self._memory.write(fcb + _SIZE_GIVEN, file.size.to_bytes(4, "little"))

    def _file(self, key: int) -> OpenFile:
        if key not in self._open or self._open[key].is_closed:
            if not 0 < key <= len(self._paths):
                raise DosError(Error.INVALID_HANDLE)
            path = list(self._paths)[key - 1]
            try:
                file = self._system.files.open(path, READ_WRITE)
            except Clash:
                raise
            except DosError:  # it may be read-only
                file = self._system.files.open(path, READ)
            self._keep(key, file)
        return self._open[key]

    def _keep(self, key: int, file: OpenFile) -> None:
        if len(self._open) >= _MOST_OPEN:
            self._open.pop(next(iter(self._open))).close()
        self._open[key] = file

    def _forget(self, path: DosPath) -> None:
        if file := self._open.pop(self._paths.get(path, 0), None):
            file.close()

    def _close(self, regs: State, fcb: int) -> None:
        """A file that has been written takes its size and its date from the FCB."""
        file = self._file(key := self._long(fcb + _KEY))
        if isinstance(file, DiskFile) and file.is_written:
            if (size := self._long(fcb + _SIZE)) != self._long(fcb + _SIZE_GIVEN):
                file.position = size
                file.write(b"")
            file.time = self._memory.word(fcb + _DATE + 2), self._memory.word(fcb + _DATE)
        self._open.pop(key).close()

    def _delete(self, regs: State, fcb: int) -> None:
        refusals, paths = [], self._matches(regs, fcb)
        for path in paths:
            try:
                self._system.files.delete(path)
            except DosError as error:
                refusals.append(error)
        if len(refusals) == len(paths):
            raise refusals[0]

    def _rename(self, regs: State, fcb: int) -> None:
        for path in self._matches(regs, fcb):
            name = names.shortened(names.renamed(path[-1], self._name(fcb + _NEW_NAME)))
            if not name:
                raise DosError(Error.ACCESS_DENIED)
            self._system.files.rename(path, (*path[:-1], name))

    def _find(self, regs: State, fcb: int) -> None:
        attributes = self._attributes(regs, fcb)
        if regs.ah == 0x11:
            entry, place = self._searches.first(self._path(fcb, wildcards=True), attributes)
        else:  # the name is the program's, and only the rest of the search's place was kept
            entry, place = self._searches.next(self._memory.read(fcb, PLACE_SIZE))
        self._memory.write(fcb + _SEARCH, place[_SEARCH:])
        if not entry:
            raise DosError(Error.NO_MORE_FILES)
        extension = bytes([_EXTENDED, 0, 0, 0, 0, 0, attributes])[: fcb - linear(regs.ds, regs.dx)]
        area = linear(*self._system.processes.transfer_area)
        self._memory.write(area, extension + _directory_entry(entry))

    def _count_records(self, regs: State, fcb: int) -> None:
        if not (entry := self._system.drive.entry(self._path(fcb))):
            raise DosError(Error.FILE_NOT_FOUND)
        self._set_random(fcb, -(-entry.size // self._record_size(fcb)))

    def _sequential(self, regs: State, fcb: int, writes: bool) -> int:
        record = self._current(fcb)
        status, moved = self._transfer(fcb, record, 1, writes)
        self._set_current(fcb, record + moved)
        return status

    def _random(self, regs: State, fcb: int, writes: bool) -> int:
        self._set_current(fcb, record := self._random_record(fcb))
        return self._transfer(fcb, record, 1, writes)[0]

    def _random_block(self, regs: State, fcb: int, writes: bool) -> int:
        record = self._random_record(fcb)
        status, regs.cx = self._transfer(fcb, record, regs.cx, writes)
        self._set_current(fcb, record + regs.cx)
        self._set_random(fcb, record + regs.cx)
        return status

    def _transfer(self, fcb: int, record: int, count: int, writes: bool) -> tuple[int, int]:
        """The status, and how many records were moved."""
        file, size = self._file(self._long(fcb + _KEY)), self._record_size(fcb)
        segment, offset = self._system.processes.transfer_area
        fitting = min(count, (0x10000 - offset) // size)
        status = _DONE if fitting == count else _WRAPS
        if count and not fitting:
            return status, 0
        file.position = min(record * size, 0xFFFFFFFF)
        if writes:
            moved = file.write(self._memory.read(linear(segment, offset), fitting * size)) // size
            self._describe(fcb, file)
            return status if moved == fitting else _END_OF_FILE, moved
        data = file.read(fitting * size)
        moved = -(-len(data) // size)
        self._memory.write(linear(segment, offset), data.ljust(moved * size, b"\0"))
        return _PARTIAL if len(data) % size else status if moved == fitting else _END_OF_FILE, moved

    def _long(self, address: int) -> int:
        return int.from_bytes(self._memory.read(address, 4), "little")

    def _record_size(self, fcb: int) -> int:
        if not self._memory.word(fcb + _RECORD_SIZE):
            self._memory.set_word(fcb + _RECORD_SIZE, 128)
        return self._memory.word(fcb + _RECORD_SIZE)

    def _current(self, fcb: int) -> int:
        return self._memory.word(fcb + _BLOCK) * 128 + self._memory.byte(fcb + _RECORD)

    def _set_current(self, fcb: int, record: int) -> None:
        self._memory.set_word(fcb + _BLOCK, record // 128)
        self._memory.write(fcb + _RECORD, bytes([record % 128]))

    def _random_width(self, fcb: int) -> int:
        return 4 if self._record_size(fcb) < 64 else 3

    def _random_record(self, fcb: int) -> int:
        return int.from_bytes(self._memory.read(fcb + _RANDOM, self._random_width(fcb)), "little")

    def _set_random(self, fcb: int, record: int) -> None:
        self._memory.write(fcb + _RANDOM, record.to_bytes(8, "little")[: self._random_width(fcb)])


def _directory_entry(entry: Entry) -> bytes:
    name = names.padded(entry.name).encode("cp437")
    facts = entry.attributes & ~DEVICE, entry.time, entry.date, entry.size
    return struct.pack("<B11sB10xHH2xL", DRIVE_NUMBER + 1, name, *facts)
