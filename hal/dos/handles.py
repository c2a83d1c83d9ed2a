"""File handles. Each process has a table of them in its memory, which indexes one shared list."""

from collections.abc import Callable

from hal.dos import layout
from hal.dos.disk.open_files import MOST_OPEN, NOT_INHERITED, OpenFile
from hal.dos.errors import DosError, Error
from hal.dos.memory import Memory

STDIN, STDOUT, STDERR, STDAUX, STDPRN = range(5)
TABLE, TABLE_SIZE, TABLE_POINTER = 0x18, 0x32, 0x34  # in the PSP
USUAL_COUNT, UNUSED = 20, 0xFF


class Handles:
    def __init__(self, memory: Memory, current_psp: Callable[[], int]) -> None:
        self._memory, self._psp = memory, current_psp
        self._files: dict[int, OpenFile] = {}
        self._described: set[int] | None = None  # entries in memory, once a program has looked

    def __getitem__(self, handle: int) -> OpenFile:
        if file := self.get(handle):
            return file
        raise DosError(Error.INVALID_HANDLE)

    def get(self, handle: int) -> OpenFile | None:
        start, size = self._table()
        return self._files.get(self._memory.byte(start + handle)) if handle < size else None

    def entries(self) -> bytes:
        return self._memory.read(*self._table())

    def free_handle(self) -> int:
        """Ask before opening, so that a file is not created or emptied in vain."""
        handle = self.entries().find(UNUSED)
        if handle < 0 or len(self._files) >= MOST_OPEN:
            raise DosError(Error.TOO_MANY_OPEN_FILES)
        return handle

    def assign(self, handle: int, file: OpenFile) -> int:
        """Whatever the handle referred to before is closed."""
        start, size = self._table()
        if handle >= size:
            raise DosError(Error.INVALID_HANDLE)
        self.hold(file)
        if self.get(handle):
            self.close(handle)
        self._memory.write(start + handle, bytes([self._index(file)]))
        return handle

    def close(self, handle: int) -> None:
        file = self[handle]
        self._memory.write(self._table()[0] + handle, bytes([UNUSED]))
        self.release(file)

    def close_all(self) -> None:
        for handle, index in enumerate(self.entries()):
            if index in self._files:
                self.close(handle)

    def close_each(self, file: OpenFile) -> None:
        for handle, index in enumerate(self.entries()):
            if self._files.get(index) is file:
                self.close(handle)

    def keep_table_in_memory(self) -> None:
        """Few programs look at the system file table, so it is only written once one has asked."""
        self._described = self._described or set()
        self.update_table()

    def update_table(self) -> None:
        if self._described is not None:
            for index in self._described | set(self._files):
                layout.describe_file(self._memory, index, self._files.get(index))
            self._described = set(self._files)

    def table(self) -> tuple[int, int, int]:
        """The segment, offset and size of the running program's table."""
        psp = self._psp() * 16
        return *self._memory.pointer(psp + TABLE_POINTER), self._memory.word(psp + TABLE_SIZE)

    def hold(self, file: OpenFile) -> None:
        """Keep it open, with or without a handle, until `release`."""
        if not file.handles:
            if len(self._files) >= MOST_OPEN:
                file.close()
                raise DosError(Error.TOO_MANY_OPEN_FILES)
            self._files[next(it for it in range(MOST_OPEN) if it not in self._files)] = file
        file.handles += 1

    def release(self, file: OpenFile) -> None:
        file.handles -= 1
        if not file.handles:
            del self._files[self._index(file)]
            file.close()

    def inherited(self) -> bytes:
        """The table for a child, which now shares these files."""
        table = bytearray([UNUSED] * USUAL_COUNT)
        for handle, index in enumerate(self.entries()[:USUAL_COUNT]):
            if (file := self._files.get(index)) and not file.mode & NOT_INHERITED:
                self.hold(file)
                table[handle] = index
        return bytes(table)

    def _index(self, file: OpenFile) -> int:
        return next(index for index, it in self._files.items() if it is file)

    def _table(self) -> tuple[int, int]:
        segment, offset, size = self.table()
        return segment * 16 + offset, size
