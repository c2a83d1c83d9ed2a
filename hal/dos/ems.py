"""INT 67h: expanded memory, LIM 4.0. Left out: the calls that map and jump, and the system's.

A page is copied into the page frame when it is mapped, and back when another takes its place.
"""

import struct
from collections.abc import Callable

from hal.dos.memory import PAGE_FRAME, Memory
from hal.dos.state import State
from hal.registers import linear

PAGE, PAGES, WINDOWS = 0x4000, 256, 4
_MOST_HANDLES, _UNMAPPED = 64, 0xFFFF
_BAD_HANDLE, _BAD_FUNCTION, _NO_HANDLES, _MAP_IS_SAVED = 0x83, 0x84, 0x85, 0x86
_TOO_MANY, _NOT_FREE, _ZERO_PAGES, _BAD_PAGE, _BAD_WINDOW = range(0x87, 0x8C)
_ALREADY_SAVED, _NOT_SAVED, _BAD_SUBFUNCTION = range(0x8D, 0x90)
_TOO_LONG, _BAD_OFFSET, _OVER_A_MEGABYTE, _NO_SUCH_NAME = 0x93, 0x95, 0x96, 0xA0

Mapping = tuple[int, int]  # handle, page
_NOTHING = (0, _UNMAPPED)


class _Refused(Exception):
    pass


class Ems:
    def __init__(self, memory: Memory, unknown: Callable[[State], None]) -> None:
        self._memory, self._unknown = memory, unknown
        self._handles: dict[int, list[bytes]] = {0: []}  # handle 0 is the system's
        self._names: dict[int, bytes] = {}
        self._map = [_NOTHING] * WINDOWS
        self._saved: dict[int, list[Mapping]] = {}
        self._functions: dict[int, Callable[[State], object]] = {
            0x40: lambda regs: None,
            0x41: lambda regs: setattr(regs, "bx", PAGE_FRAME >> 4),
            0x42: self._count_pages,
            0x43: self._allocate,
            0x44: lambda regs: self._map_page(regs.al, regs.dx, regs.bx),
            0x45: self._free,
            0x46: lambda regs: setattr(regs, "al", 0x40),
            0x47: self._save_map,
            0x48: self._restore_map,
            0x4B: lambda regs: setattr(regs, "bx", len(self._handles)),
            0x4C: lambda regs: setattr(regs, "bx", len(self._pages(regs.dx))),
            0x4D: self._list_handles,
            0x4E: self._exchange_map,
            0x4F: self._exchange_partial_map,
            0x50: self._map_several,
            0x51: lambda regs: self._resize(regs.dx, regs.bx),
            0x53: self._name,
            0x54: self._directory,
            0x57: self._move,
            0x58: self._list_windows,
            0x59: self._count_raw_pages,
            0x5A: self._allocate,
        }

    def interrupt(self, regs: State) -> None:
        if regs.ah not in self._functions:
            self._unknown(regs)
            regs.ah = _BAD_FUNCTION
            return
        try:
            self._functions[regs.ah](regs)
            regs.ah = 0
        except _Refused as refusal:
            regs.ah = refusal.args[0]

    @property
    def _free_pages(self) -> int:
        return PAGES - sum(map(len, self._handles.values()))

    def _pages(self, handle: int) -> list[bytes]:
        if handle not in self._handles:
            raise _Refused(_BAD_HANDLE)
        return self._handles[handle]

    def _count_pages(self, regs: State) -> None:
        regs.bx, regs.dx = self._free_pages, PAGES

    def _count_raw_pages(self, regs: State) -> None:
        if regs.al != 1:
            raise _Refused(_BAD_SUBFUNCTION)
        self._count_pages(regs)

    def _allocate(self, regs: State) -> None:
        if regs.ah == 0x43 and not regs.bx:
            raise _Refused(_ZERO_PAGES)
        if len(self._handles) >= _MOST_HANDLES:
            raise _Refused(_NO_HANDLES)
        self._check_room(regs.bx, regs.bx)
        regs.dx = next(it for it in range(_MOST_HANDLES) if it not in self._handles)
        self._handles[regs.dx] = [bytes(PAGE)] * regs.bx

    def _check_room(self, count: int, more: int) -> None:
        if more > self._free_pages:
            raise _Refused(_TOO_MANY if count > PAGES else _NOT_FREE)

    def _resize(self, handle: int, count: int) -> None:
        pages = self._pages(handle)
        self._check_room(count, count - len(pages))
        pages[:] = (pages + [bytes(PAGE)] * count)[:count]
        self._map = [it if self._exists(it) else _NOTHING for it in self._map]

    def _free(self, regs: State) -> None:
        if regs.dx in self._saved:
            raise _Refused(_MAP_IS_SAVED)
        self._resize(regs.dx, 0)
        self._names.pop(regs.dx, None)
        if regs.dx:
            del self._handles[regs.dx]

    def _exists(self, mapping: Mapping) -> bool:
        return mapping[1] < len(self._handles.get(mapping[0], ()))

    def _map_page(self, window: int, handle: int, page: int) -> None:
        pages = self._pages(handle)
        if window >= WINDOWS:
            raise _Refused(_BAD_WINDOW)
        if page != _UNMAPPED and page >= len(pages):
            raise _Refused(_BAD_PAGE)
        self._set_map([*self._map[:window], (handle, page), *self._map[window + 1 :]])

    def _set_map(self, new: list[Mapping]) -> None:
        self._store_windows()
        self._map = [it if self._exists(it) else _NOTHING for it in new]
        self._fill_windows()

    def _store_windows(self) -> None:
        """Of two windows on one page, the one that was written to wins."""
        changed = {}
        for window, (handle, page) in enumerate(self._map):
            data = self._memory.read(PAGE_FRAME + window * PAGE, PAGE)
            if page != _UNMAPPED and data != self._handles[handle][page]:
                changed[handle, page] = data
        for (handle, page), data in changed.items():
            self._handles[handle][page] = data

    def _fill_windows(self) -> None:
        for window, (handle, page) in enumerate(self._map):
            if page != _UNMAPPED:
                self._memory.write(PAGE_FRAME + window * PAGE, self._handles[handle][page])

    def _map_several(self, regs: State) -> None:
        if regs.al > 1:
            raise _Refused(_BAD_SUBFUNCTION)
        pairs = self._memory.read(linear(regs.ds, regs.si), regs.cx * 4)
        for page, place in struct.iter_unpack("<HH", pairs):
            window = (place * 16 - PAGE_FRAME) // PAGE & 0xFFFF if regs.al else place
            self._map_page(window, regs.dx, page)

    def _save_map(self, regs: State) -> None:
        self._pages(regs.dx)
        if regs.dx in self._saved:
            raise _Refused(_ALREADY_SAVED)
        self._saved[regs.dx] = self._map

    def _restore_map(self, regs: State) -> None:
        self._pages(regs.dx)
        if regs.dx not in self._saved:
            raise _Refused(_NOT_SAVED)
        self._set_map(self._saved.pop(regs.dx))

    def _exchange_map(self, regs: State) -> None:
        if regs.al > 3:
            raise _Refused(_BAD_SUBFUNCTION)
        wanted = self._memory.read(linear(regs.ds, regs.si), 4 * WINDOWS)
        if regs.al in (0, 2):
            self._write_pairs(regs, self._map)
        if regs.al in (1, 2):
            self._set_map(list(struct.iter_unpack("<HH", wanted)))
        if regs.al == 3:
            regs.al = 4 * WINDOWS

    def _exchange_partial_map(self, regs: State) -> None:
        """What is saved is a count, and then the window, the handle and the page of each."""
        source = linear(regs.ds, regs.si)
        count = regs.bx if regs.al == 2 else self._memory.word(source)
        if regs.al > 2 or count > WINDOWS:
            raise _Refused(_BAD_SUBFUNCTION if regs.al > 2 else _BAD_WINDOW)
        if regs.al == 2:
            regs.al = 2 + 6 * count
        elif regs.al == 1:
            rows = struct.iter_unpack("<3H", self._memory.read(source + 2, 6 * count))
            saved = {window: (handle, page) for window, handle, page in rows}
            self._set_map([saved.get(window, now) for window, now in enumerate(self._map)])
        else:
            words = [count]
            for (segment,) in struct.iter_unpack("<H", self._memory.read(source + 2, 2 * count)):
                window, rest = divmod(segment * 16 - PAGE_FRAME, PAGE)
                if rest or not 0 <= window < WINDOWS:
                    raise _Refused(_BAD_WINDOW)
                words += [window, *self._map[window]]
            self._memory.write(linear(regs.es, regs.di), struct.pack(f"<{len(words)}H", *words))

    def _write_pairs(self, regs: State, pairs: list[tuple[int, int]]) -> None:
        data = b"".join(struct.pack("<HH", *pair) for pair in pairs)
        self._memory.write(linear(regs.es, regs.di), data)

    def _list_handles(self, regs: State) -> None:
        self._write_pairs(regs, [(handle, len(it)) for handle, it in self._handles.items()])
        regs.bx = len(self._handles)

    def _list_windows(self, regs: State) -> None:
        if regs.al == 0:
            self._write_pairs(regs, [(PAGE_FRAME + it * PAGE >> 4, it) for it in range(WINDOWS)])
        regs.cx = WINDOWS

    def _name(self, regs: State) -> None:
        self._pages(regs.dx)
        if regs.al:
            self._names[regs.dx] = self._memory.read(linear(regs.ds, regs.si), 8)
        else:
            self._memory.write(linear(regs.es, regs.di), self._names.get(regs.dx, bytes(8)))

    def _directory(self, regs: State) -> None:
        if regs.al == 0:
            rows = (struct.pack("<H8s", it, self._names.get(it, b"")) for it in self._handles)
            self._memory.write(linear(regs.es, regs.di), b"".join(rows))
            regs.al = len(self._handles)
        elif regs.al == 1:
            handles = {name: handle for handle, name in self._names.items()}
            if (name := self._memory.read(linear(regs.ds, regs.si), 8)) not in handles:
                raise _Refused(_NO_SUCH_NAME)
            regs.dx = handles[name]
        else:
            regs.bx = _MOST_HANDLES

    def _move(self, regs: State) -> None:
        count, *fields = struct.unpack(
            "<LBHHHBHHH", self._memory.read(linear(regs.ds, regs.si), 18)
        )
        if regs.al > 1 or count > 1 << 20:
            raise _Refused(_BAD_SUBFUNCTION if regs.al > 1 else _OVER_A_MEGABYTE)
        self._store_windows()
        source, target = fields[:4], fields[4:]
        data, replaced = self._get(count, *source), self._get(count, *target)
        self._put(data, *target)
        if regs.al:
            self._put(replaced, *source)

    def _get(self, count: int, expanded: int, handle: int, offset: int, place: int) -> bytes:
        if not expanded:
            return self._memory.read(linear(place, offset), count)
        pages = self._pages(handle)[place : place + (offset + count) // PAGE + 1]
        if offset >= PAGE or offset + count > len(pages) * PAGE:
            raise _Refused(_BAD_OFFSET if offset >= PAGE else _TOO_LONG if pages else _BAD_PAGE)
        return b"".join(pages)[offset : offset + count]

    def _put(self, data: bytes, expanded: int, handle: int, offset: int, place: int) -> None:
        if not expanded:
            self._memory.write(linear(place, offset), data)
            return self._store_windows()
        touched = slice(place, place + (offset + len(data)) // PAGE + 1)
        whole = bytearray().join(self._handles[handle][touched])
        whole[offset : offset + len(data)] = data
        pages = [bytes(whole[at : at + PAGE]) for at in range(0, len(whole), PAGE)]
        self._handles[handle][touched] = pages
        self._fill_windows()
