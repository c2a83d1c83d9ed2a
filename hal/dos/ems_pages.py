"""Expanded memory itself: the pages of each handle, and which of them the page frame shows.

A page is copied into the page frame when it is mapped, and back when another takes its place.
"""

from enum import IntEnum

from hal.dos.memory import PAGE_FRAME, Memory

PAGE, PAGES, WINDOWS = 0x4000, 256, 4
UNMAPPED = 0xFFFF

Mapping = tuple[int, int]  # handle, page
_NOTHING = (0, UNMAPPED)


class Status(IntEnum):
    BAD_HANDLE = 0x83
    BAD_FUNCTION = 0x84
    NO_HANDLES = 0x85
    MAP_IS_SAVED = 0x86
    TOO_MANY_PAGES = 0x87
    PAGES_NOT_FREE = 0x88
    ZERO_PAGES = 0x89
    BAD_PAGE = 0x8A
    BAD_WINDOW = 0x8B
    ALREADY_SAVED = 0x8D
    NOT_SAVED = 0x8E
    BAD_SUBFUNCTION = 0x8F
    BAD_ATTRIBUTE = 0x90
    NOT_SUPPORTED = 0x91
    MOVED_OVER_SOURCE = 0x92
    TOO_LONG = 0x93
    OVERLAPS_PAGE_FRAME = 0x94
    BAD_OFFSET = 0x95
    OVER_A_MEGABYTE = 0x96
    EXCHANGE_OVERLAPS = 0x97
    BAD_MEMORY_TYPE = 0x98
    NO_SUCH_NAME = 0xA0
    DUPLICATE_NAME = 0xA1
    WRAPS = 0xA2
    CORRUPT_MAP = 0xA3
    ACCESS_DENIED = 0xA4


class Refused(Exception):
    def __init__(self, status: Status) -> None:
        self.status = status


def window_at(segment: int) -> int:
    window, rest = divmod(segment * 16 - PAGE_FRAME, PAGE)
    if rest or not 0 <= window < WINDOWS:
        raise Refused(Status.BAD_WINDOW)
    return window


class Pages:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.handles: dict[int, list[bytes]] = {0: []}  # handle 0 is the system's
        self.map = [_NOTHING] * WINDOWS

    @property
    def free(self) -> int:
        return PAGES - sum(map(len, self.handles.values()))

    def of(self, handle: int) -> list[bytes]:
        if handle not in self.handles:
            raise Refused(Status.BAD_HANDLE)
        return self.handles[handle]

    def resize(self, handle: int, count: int) -> None:
        """A handle that is not there yet is made."""
        pages = self.handles.get(handle, [])
        if count - len(pages) > self.free:
            raise Refused(Status.TOO_MANY_PAGES if count > PAGES else Status.PAGES_NOT_FREE)
        self.handles[handle] = (pages + [bytes(PAGE)] * count)[:count]
        self.map = [it if self._exists(it) else _NOTHING for it in self.map]

    def map_page(self, window: int, handle: int, page: int) -> None:
        pages = self.of(handle)
        if window >= WINDOWS:
            raise Refused(Status.BAD_WINDOW)
        if page != UNMAPPED and page >= len(pages):
            raise Refused(Status.BAD_PAGE)
        self.set_map([*self.map[:window], (handle, page), *self.map[window + 1 :]])

    def set_map(self, new: list[Mapping]) -> None:
        self._store_windows()
        self.map = [it if self._exists(it) else _NOTHING for it in new]
        self._fill_windows()

    def read(self, handle: int, start: int, count: int) -> bytes:
        self._store_windows()
        first, offset = divmod(start, PAGE)
        pages = self.handles[handle][first : (start + count) // PAGE + 1]
        return b"".join(pages)[offset : offset + count]

    def write(self, handle: int, start: int, data: bytes) -> None:
        self._store_windows()
        first, offset = divmod(start, PAGE)
        touched = slice(first, (start + len(data)) // PAGE + 1)
        whole = bytearray().join(self.handles[handle][touched])
        whole[offset : offset + len(data)] = data
        pages = [bytes(whole[at : at + PAGE]) for at in range(0, len(whole), PAGE)]
        self.handles[handle][touched] = pages
        self._fill_windows()

    def _exists(self, mapping: Mapping) -> bool:
        return mapping[1] < len(self.handles.get(mapping[0], ()))

    def _store_windows(self) -> None:
        """Of two windows on one page, the one that was written to wins."""
        changed = {}
        for window, (handle, page) in enumerate(self.map):
            data = self._memory.read(PAGE_FRAME + window * PAGE, PAGE)
            if page != UNMAPPED and data != self.handles[handle][page]:
                changed[handle, page] = data
        for (handle, page), data in changed.items():
            self.handles[handle][page] = data
        if changed:
            self._fill_windows()

    def _fill_windows(self) -> None:
        for window, (handle, page) in enumerate(self.map):
            if page != UNMAPPED:
                self._memory.write(PAGE_FRAME + window * PAGE, self.handles[handle][page])
