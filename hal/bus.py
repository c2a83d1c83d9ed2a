"""The address and I/O buses. Where nothing answers, reads give FFh and writes are lost."""

from collections.abc import Callable, Iterator

from hal.device import CardMemory, Device

RAM_END = 0xA0000


class Bus:
    def __init__(self) -> None:
        self.ram = bytearray(RAM_END)
        self.readers: dict[int, Callable[[], int]] = {}
        self.writers: dict[int, Callable[[int], None]] = {}
        self.roms: dict[int, bytes] = {}  # by address
        self._memories: list[CardMemory] = []
        self._polled: dict[range, Callable[[], None]] = {}

    def connect(self, device: Device) -> None:
        self.readers |= device.readers
        self.writers |= device.writers
        self.roms |= device.roms
        self._polled |= device.polled
        self._memories += filter(None, [device.memory])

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
