"""The first megabyte, as DOS reads and writes it on a program's behalf."""

from collections.abc import Callable

from hal.bus import RAM_END, Bus

MEGABYTE = 0x100000
PAGE_FRAME, PAGE_FRAME_SIZE = 0xD0000, 0x10000  # where expanded memory appears


class Memory:
    """Addresses are linear, and wrap at a megabyte as on an 8086."""

    def __init__(self, bus: Bus, forget_code: Callable[[int, int], None]) -> None:
        self._bus, self._ram, self._forget_code = bus, bus.ram, forget_code
        self.page_frame = bytearray(PAGE_FRAME_SIZE)

    def read(self, address: int, count: int) -> bytes:
        address %= MEGABYTE
        if address + count <= RAM_END:
            return bytes(self._ram[address : address + count])
        if 0 <= (offset := address - PAGE_FRAME) < PAGE_FRAME_SIZE:
            return bytes(self.page_frame[offset : offset + count]).ljust(count, b"\xff")
        return self._bus.read(address, count)

    def write(self, address: int, data: bytes) -> None:
        address %= MEGABYTE
        if address + len(data) <= RAM_END:
            self._store(self._ram, address, data, address)
        elif 0 <= (offset := address - PAGE_FRAME) < PAGE_FRAME_SIZE:
            self._store(self.page_frame, offset, data[: PAGE_FRAME_SIZE - offset], address)
        else:
            self._bus.write(address, data)
            if address < RAM_END:
                self._forget_code(address, RAM_END - address)

    def byte(self, address: int) -> int:
        return self.read(address, 1)[0]

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, 2), "little")

    def set_word(self, address: int, value: int) -> None:
        self.write(address, (value & 0xFFFF).to_bytes(2, "little"))

    def pointer(self, address: int) -> tuple[int, int]:
        """The segment and offset that are stored there."""
        return self.word(address + 2), self.word(address)

    def set_pointer(self, address: int, segment: int, offset: int) -> None:
        self.write(address, (segment << 16 | offset).to_bytes(4, "little"))

    def text(self, segment: int, offset: int, longest: int = 256) -> str:
        """A string that ends in a zero byte."""
        return self.read((segment << 4) + offset, longest).partition(b"\0")[0].decode("cp437")

    def set_text(self, segment: int, offset: int, text: str) -> None:
        self.write((segment << 4) + offset, text.encode("cp437") + b"\0")

    def _store(self, memory: bytearray, offset: int, data: bytes, address: int) -> None:
        # An overlay often returns to where it was, and then its translated code is still good.
        if memory[offset : offset + len(data)] != data:
            memory[offset : offset + len(data)] = data
            self._forget_code(address, len(data))
