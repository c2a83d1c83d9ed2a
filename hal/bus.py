"""The address and I/O buses. Where nothing answers, reads give FFh and writes are lost."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from hal.device import CardMemory, Device
from hal.observer import Observer

RAM_END = 0xA0000

_Handler = TypeVar("_Handler")


class _Ports(dict[int, _Handler]):
    """The function for each port, which is looked for at the port's first use."""

    def __init__(self, find: Callable[[int], _Handler]) -> None:
        self._find = find

    def __missing__(self, port: int) -> _Handler:
        return self.setdefault(port, self._find(port))


class Bus:
    def __init__(self) -> None:
        self.ram = bytearray(RAM_END)
        self.readers, self.writers = _Ports(self._find_reader), _Ports(self._find_writer)
        self.observers: list[Observer] = []
        self._devices: list[Device] = []  # the latest first, as it takes over an earlier one's port
        self.roms: dict[int, bytes] = {}  # by address
        self._memories: list[CardMemory] = []
        self._polled: dict[range, Callable[[], None]] = {}

    def connect(self, device: Device) -> None:
        self._devices.insert(0, device)
        self._forget_ports()
        self.roms |= device.roms
        self._polled |= device.polled
        self._memories += filter(None, [device.memory])

    def set_observers(self, observers: list[Observer]) -> None:
        self.observers[:] = observers
        self._forget_ports()

    def _forget_ports(self) -> None:
        self.readers.clear()
        self.writers.clear()

    def _find_reader(self, port: int) -> Callable[[], int]:
        device = next((it for it in self._devices if port in it.readers), None)
        read = device.readers[port] if device else lambda: 0xFF

        def observed() -> int:
            value = read()
            for observer in self.observers:
                observer.port_read(port, value, device)
            return value

        return observed if self.observers else read

    def _find_writer(self, port: int) -> Callable[[int], None]:
        device = next((it for it in self._devices if port in it.writers), None)
        write = device.writers[port] if device else lambda value: None

        def observed(value: int) -> None:
            for observer in self.observers:
                observer.port_written(port, value, device)
            write(value)

        return observed if self.observers else write

    def note_poll(self, address: int, count: int) -> None:
        for places, tell in self._polled.items():
            if places.start - count < address < places.stop:
                return tell()

    def read(self, address: int, count: int) -> bytes:
        if address + count <= RAM_END:
            return bytes(self.ram[address : address + count])
        for memory in self._memories:
            start, end = memory.window
            if start <= address and address + count <= end and count:
                return memory.read(address - start, count)
        data = bytearray(b"\xff") * count
        for here, there in _overlap(address, count, 0, RAM_END):
            data[here] = self.ram[there]
        for memory in self._memories:
            for here, there in _overlap(address, count, *memory.window):
                data[here] = memory.read(there.start, there.stop - there.start)
        for start, rom in self.roms.items():
            for here, there in _overlap(address, count, start, start + len(rom)):
                data[here] = rom[there]
        return bytes(data)

    def write(self, address: int, data: bytes) -> None:
        if address + len(data) <= RAM_END:
            self.ram[address : address + len(data)] = data
            return
        for memory in self._memories:
            start, end = memory.window
            if start <= address and address + len(data) <= end:
                return memory.write(address - start, data)
            for here, there in _overlap(address, len(data), start, end):
                memory.write(there.start, data[here])
        for here, there in _overlap(address, len(data), 0, RAM_END):
            self.ram[there] = data[here]

    def copy(self, target: int, source: int, count: int) -> None:
        """REP MOVSB: each byte is read, which loads the latches, and then written."""
        by_bytes = source < target < source + count  # the copy would read its own output
        for memory in () if by_bytes else self._memories:
            start, end = memory.window
            if all(at < end and at + count > start for at in (source, target)):
                is_inside = all(start <= at <= end - count for at in (source, target))
                if is_inside and memory.copy_span(target - start, source - start, count):
                    return
                by_bytes = True
        if not by_bytes:
            return self.write(target, self.read(source, count))
        for step in range(count):
            self.write(target + step, self.read(source + step, 1))

    def word(self, address: int) -> int:
        return self.ram[address] | self.ram[address + 1] << 8

    def set_word(self, address: int, value: int) -> None:
        self.ram[address : address + 2] = (value & 0xFFFF).to_bytes(2, "little")

    def vector(self, number: int) -> tuple[int, int]:
        """Segment and offset in the interrupt vector table."""
        return self.word(number * 4 + 2), self.word(number * 4)

    def set_vector(self, number: int, segment: int, offset: int) -> None:
        self.set_word(number * 4, offset)
        self.set_word(number * 4 + 2, segment)


def _overlap(address: int, count: int, start: int, end: int) -> Iterator[tuple[slice, slice]]:
    """The part of an access that lies in a region, if any, as a slice of each of the two."""
    low, high = max(address, start), min(address + count, end)
    if low < high:
        yield slice(low - address, high - address), slice(low - start, high - start)
