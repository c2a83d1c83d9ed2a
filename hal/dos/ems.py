"""INT 67h: the calls of expanded memory, LIM 4.0. Those for an operating system are denied."""

import struct
from collections.abc import Callable
from typing import cast

from hal.bios.vectors import BIOS_SEGMENT
from hal.device import Device
from hal.dos import ems_move
from hal.dos.cpu import Cpu
from hal.dos.ems_pages import PAGE, PAGES, WINDOWS, Mapping, Pages, Refused, Status, window_at
from hal.dos.memory import PAGE_FRAME
from hal.dos.state import State
from hal.registers import Registers, linear

_MOST_HANDLES, _NO_NAME = 64, bytes(8)
_MAP_SIZE, _CALL_STACK_SIZE = 4 * WINDOWS, 18
_AFTER_CALL = BIOS_SEGMENT, 0xCF04
_LOOKS_FOR_VCPI = 0xDE
# How many subfunctions a function has in AL.
_SUBFUNCTIONS = {0x4E: 4, 0x4F: 3, 0x50: 2, 0x52: 3, 0x53: 2, 0x54: 3, 0x55: 2, 0x56: 3}
_SUBFUNCTIONS |= {0x57: 2, 0x58: 2, 0x59: 2, 0x5A: 2, 0x5B: 9, 0x5D: 3}


class Ems(Device):
    def __init__(self, cpu: Cpu, unknown: Callable[[State], None]) -> None:
        self._cpu, self._memory, self._unknown = cpu, cpu.memory, unknown
        self._pages = pages = Pages(cpu.memory)
        self._names: dict[int, bytes] = {}
        self._saved: dict[int, list[Mapping]] = {}
        self.interrupts = {0x67: self._interrupt}
        cpu.trap(_AFTER_CALL, self._return_from_call)
        self._functions: dict[int, Callable[[State], object]] = {
            0x40: lambda regs: None,
            0x41: lambda regs: setattr(regs, "bx", PAGE_FRAME >> 4),
            0x42: self._count_pages,
            0x43: self._allocate,
            0x44: lambda regs: pages.map_page(regs.al, regs.dx, regs.bx),
            0x45: self._free,
            0x46: lambda regs: setattr(regs, "al", 0x40),
            0x47: self._save_map,
            0x48: self._restore_map,
            0x4B: lambda regs: setattr(regs, "bx", len(pages.handles)),
            0x4C: lambda regs: setattr(regs, "bx", len(pages.of(regs.dx))),
            0x4D: self._list_handles,
            0x4E: self._exchange_map,
            0x4F: self._exchange_partial_map,
            0x50: lambda regs: self._map(regs.dx, linear(regs.ds, regs.si), regs.cx, regs.al),
            0x51: self._resize,
            0x52: self._attribute,
            0x53: self._name,
            0x54: self._directory,
            0x55: self._map_and_jump,
            0x56: self._map_and_call,
            0x57: self._move,
            0x58: self._list_windows,
            0x59: lambda regs: self._count_pages(regs) if regs.al else self._describe(regs),
            0x5A: self._allocate,
            0x5B: self._deny,
            0x5C: lambda regs: None,  # nothing has to be done before a warm boot
            0x5D: self._deny,
        }

    def _interrupt(self, registers: Registers) -> None:
        regs = cast(State, registers)  # only the CPU calls it
        try:
            if regs.ah not in self._functions:
                if regs.ah != _LOOKS_FOR_VCPI:
                    self._unknown(regs)
                raise Refused(Status.BAD_FUNCTION)
            if regs.al >= _SUBFUNCTIONS.get(regs.ah, 0x100):
                raise Refused(Status.BAD_SUBFUNCTION)
            self._functions[regs.ah](regs)
            regs.ah = 0
        except Refused as refusal:
            regs.ah = refusal.status

    def _source(self, regs: State, count: int) -> bytes:
        return self._memory.read(linear(regs.ds, regs.si), count)

    def _give(self, regs: State, *words: int) -> None:
        self._memory.write(linear(regs.es, regs.di), struct.pack(f"<{len(words)}H", *words))

    def _deny(self, regs: State) -> None:
        raise Refused(Status.ACCESS_DENIED)

    def _count_pages(self, regs: State) -> None:
        regs.bx, regs.dx = self._pages.free, PAGES

    def _describe(self, regs: State) -> None:
        self._give(regs, PAGE >> 4, 0, _MAP_SIZE, 0, 0)  # no register sets, for maps or for DMA

    def _allocate(self, regs: State) -> None:
        if regs.ah == 0x43 and not regs.bx:
            raise Refused(Status.ZERO_PAGES)
        handle = next((it for it in range(_MOST_HANDLES) if it not in self._pages.handles), None)
        if handle is None:
            raise Refused(Status.NO_HANDLES)
        self._pages.resize(handle, regs.bx)
        regs.dx = handle

    def _resize(self, regs: State) -> None:
        wanted, regs.bx = regs.bx, len(self._pages.of(regs.dx))  # a refusal gives the old count
        self._pages.resize(regs.dx, wanted)
        regs.bx = wanted

    def _free(self, regs: State) -> None:
        self._pages.of(regs.dx)
        if regs.dx in self._saved:
            raise Refused(Status.MAP_IS_SAVED)
        self._pages.resize(regs.dx, 0)
        self._names.pop(regs.dx, None)
        if regs.dx:
            del self._pages.handles[regs.dx]

    def _map(self, handle: int, address: int, count: int, by_segment: int) -> None:
        self._pages.of(handle)
        for page, place in struct.iter_unpack("<HH", self._memory.read(address, count * 4)):
            self._pages.map_page(window_at(place) if by_segment else place, handle, page)

    def _map_listed(self, handle: int, address: int, by_segment: int) -> None:
        """At the address are a count and a far pointer to the list."""
        pairs = linear(*self._memory.pointer(address + 1))
        self._map(handle, pairs, self._memory.byte(address), by_segment)

    def _map_and_jump(self, regs: State) -> None:
        request = linear(regs.ds, regs.si)
        target = self._memory.pointer(request)  # the request may be in a page that goes
        self._map_listed(regs.dx, request + 4, regs.al)
        regs.cs, regs.ip = target

    def _map_and_call(self, regs: State) -> None:
        if regs.al == 2:
            regs.bx = _CALL_STACK_SIZE
            return
        caller = regs.cs, regs.ip
        count, offset, segment = struct.unpack_from("<BHH", self._source(regs, 14), 9)
        self._map_and_jump(regs)
        self._cpu.push(regs, *caller, regs.al, count, offset, segment, regs.dx, *_AFTER_CALL)

    def _return_from_call(self, regs: State) -> None:
        handle, segment, offset, count, by_segment = (self._cpu.pop(regs) for _ in range(5))
        regs.ip, regs.cs = self._cpu.pop(regs), self._cpu.pop(regs)
        try:
            self._map(handle, linear(segment, offset), count, by_segment)
            regs.ah = 0
        except Refused as refusal:
            regs.ah = refusal.status

    def _save_map(self, regs: State) -> None:
        self._pages.of(regs.dx)
        if regs.dx in self._saved:
            raise Refused(Status.ALREADY_SAVED)
        self._saved[regs.dx] = self._pages.map

    def _restore_map(self, regs: State) -> None:
        self._pages.of(regs.dx)
        if regs.dx not in self._saved:
            raise Refused(Status.NOT_SAVED)
        self._pages.set_map(self._saved.pop(regs.dx))

    def _exchange_map(self, regs: State) -> None:
        wanted = list(struct.iter_unpack("<HH", self._source(regs, _MAP_SIZE)))
        if regs.al in (0, 2):
            self._give(regs, *(word for mapping in self._pages.map for word in mapping))
        if regs.al in (1, 2):
            if any(handle >= _MOST_HANDLES for handle, _ in wanted):
                raise Refused(Status.CORRUPT_MAP)
            self._pages.set_map(wanted)
        if regs.al == 3:
            regs.al = _MAP_SIZE

    def _exchange_partial_map(self, regs: State) -> None:
        """What is saved is a count, and then the window, the handle and the page of each."""
        source, pages = linear(regs.ds, regs.si), self._pages
        count = regs.bx if regs.al == 2 else self._memory.word(source)
        if count > WINDOWS:
            raise Refused(Status.BAD_WINDOW if regs.al == 2 else Status.CORRUPT_MAP)
        if regs.al == 2:
            regs.al = 2 + 6 * count
        elif regs.al == 1:
            rows = struct.iter_unpack("<3H", self._memory.read(source + 2, 6 * count))
            saved = {window: (handle, page) for window, handle, page in rows}
            pages.set_map([saved.get(window, now) for window, now in enumerate(pages.map)])
        else:
            windows = [window_at(self._memory.word(source + 2 + 2 * it)) for it in range(count)]
            self._give(regs, count, *(word for it in windows for word in (it, *pages.map[it])))

    def _list_handles(self, regs: State) -> None:
        handles = self._pages.handles
        self._give(regs, *(word for it, pages in handles.items() for word in (it, len(pages))))
        regs.bx = len(handles)

    def _list_windows(self, regs: State) -> None:
        if regs.al == 0:
            pairs = ((PAGE_FRAME + it * PAGE >> 4, it) for it in range(WINDOWS))
            self._give(regs, *(word for pair in pairs for word in pair))
        regs.cx = WINDOWS

    def _attribute(self, regs: State) -> None:
        """Every handle is volatile, which is attribute 0."""
        if regs.al != 2:
            self._pages.of(regs.dx)
        if regs.al != 1:
            regs.al = 0
        elif regs.bl:
            raise Refused(Status.NOT_SUPPORTED if regs.bl == 1 else Status.BAD_ATTRIBUTE)

    def _name(self, regs: State) -> None:
        self._pages.of(regs.dx)
        if not regs.al:
            return self._memory.write(linear(regs.es, regs.di), self._names.get(regs.dx, _NO_NAME))
        name = self._source(regs, 8)
        if name != _NO_NAME and self._handle_named(name) not in (None, regs.dx):
            raise Refused(Status.DUPLICATE_NAME)
        self._names[regs.dx] = name

    def _handle_named(self, name: bytes) -> int | None:
        return next((handle for handle, it in self._names.items() if it == name), None)

    def _directory(self, regs: State) -> None:
        handles = self._pages.handles
        if regs.al == 0:
            rows = (struct.pack("<H8s", it, self._names.get(it, _NO_NAME)) for it in handles)
            self._memory.write(linear(regs.es, regs.di), b"".join(rows))
            regs.al = len(handles)
        elif regs.al == 2:
            regs.bx = _MOST_HANDLES
        elif (name := self._source(regs, 8)) == _NO_NAME:
            raise Refused(Status.DUPLICATE_NAME)
        elif (handle := self._handle_named(name)) is None:
            raise Refused(Status.NO_SUCH_NAME)
        else:
            regs.dx = handle

    def _move(self, regs: State) -> None:
        request = self._source(regs, ems_move.REQUEST.size)
        ems_move.move(self._memory, self._pages, request, exchanges=bool(regs.al))
