"""EMS function 57h: moves or exchanges two regions, each in conventional or expanded memory."""

import struct
from typing import NamedTuple

from hal.dos.ems_pages import PAGE, Pages, Refused, Status
from hal.dos.memory import MEGABYTE, PAGE_FRAME, Memory
from hal.registers import linear

REQUEST = struct.Struct("<LBHHHBHHH")


class _Region(NamedTuple):
    handle: int | None  # None for conventional memory
    start: int
    size: int

    def overlaps(self, other: "_Region") -> bool:
        ends = self.start + self.size, other.start + other.size
        return self.handle == other.handle and max(self.start, other.start) < min(ends)


def move(memory: Memory, pages: Pages, request: bytes, exchanges: bool) -> None:
    def read(region: _Region) -> bytes:
        if region.handle is None:
            return memory.read(region.start, region.size)
        return pages.read(region.handle, region.start, region.size)

    def write(region: _Region, data: bytes) -> None:
        if region.handle is None:
            return memory.write(region.start, data)
        pages.write(region.handle, region.start, data)

    count, *fields = REQUEST.unpack(request)
    if count > MEGABYTE:
        raise Refused(Status.OVER_A_MEGABYTE)
    source, target = _region(pages, count, *fields[:4]), _region(pages, count, *fields[4:])
    for one, other in ((source, target), (target, source)):
        if any(part.overlaps(other) for part in _shown_in(pages, one)):
            raise Refused(Status.OVERLAPS_PAGE_FRAME)
    if exchanges and source.overlaps(target):
        raise Refused(Status.EXCHANGE_OVERLAPS)
    data = read(source)
    if exchanges:
        write(source, read(target))
    write(target, data)
    if source.overlaps(target):
        raise Refused(Status.MOVED_OVER_SOURCE)  # only a warning: the move is complete


def _region(pages: Pages, count: int, kind: int, handle: int, offset: int, place: int) -> _Region:
    if kind > 1:
        raise Refused(Status.BAD_MEMORY_TYPE)
    if not kind:
        if linear(place, offset) + count > MEGABYTE:
            raise Refused(Status.WRAPS)
        return _Region(None, linear(place, offset), count)
    size = len(pages.of(handle)) * PAGE
    if offset >= PAGE:
        raise Refused(Status.BAD_OFFSET)
    if place * PAGE + offset + count > size:
        raise Refused(Status.TOO_LONG if place * PAGE < size else Status.BAD_PAGE)
    return _Region(handle, place * PAGE + offset, count)


def _shown_in(pages: Pages, region: _Region) -> list[_Region]:
    """The expanded memory that a conventional region reaches through the page frame."""
    parts = []
    for window, (handle, page) in enumerate(pages.map if region.handle is None else ()):
        start = region.start - PAGE_FRAME - window * PAGE
        low, high = max(start, 0), min(start + region.size, PAGE)
        if low < high:
            parts.append(_Region(handle, page * PAGE + low, high - low))
    return parts
