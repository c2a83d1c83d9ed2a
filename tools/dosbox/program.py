"""The ops of a random program, as they are gathered."""

from random import Random

from hal.conformance.vectors import Op

CONTROLLER = 0x3CE


class Program:
    def __init__(self, seed: str) -> None:
        self.random = Random(seed)
        self.ops: list[Op] = []

    def below(self, limit: int) -> int:
        return self.random.randrange(limit)

    def set(self, port: int, index: int, value: int) -> None:
        self.ops += [("out", port, index), ("out", port + 1, value)]

    def out(self, port: int, value: int) -> None:
        self.ops.append(("out", port, value))

    def inp(self, port: int, mask: int = 0xFF) -> None:
        self.ops.append(("in", port, 0, mask))

    def wait(self, seconds: float) -> None:
        self.ops.append(("wait", seconds))

    def scan(self, code: int) -> None:
        """Have the keyboard controller give a scan code, and let INT 9 take it."""
        for byte in code.to_bytes(2 if code >> 8 else 1):
            self.ops += [("out", 0x64, 0xD2), ("out", 0x60, byte), ("wait", 0.001)]

    def scribble(self, address: int, count: int) -> None:
        self.ops.append(("write", address, self.random.randbytes(count)))

    def read(self, address: int, count: int) -> None:
        self.ops.append(("read", address, bytes(count)))

    def call(self, number: int, ax: int, look_at: str = "", /, **inputs: int) -> None:
        outputs = dict.fromkeys(look_at.split(), (0, 65535))
        self.ops.append(("int", number, {"ax": ax, **inputs}, outputs))

    def read_planes(self, *spans: tuple[int, int]) -> None:
        self.set(CONTROLLER, 5, 0)
        for plane in range(4):
            self.set(CONTROLLER, 4, plane)
            for span in spans:
                self.read(*span)

    def window(self, top: int, left: int, size: int) -> tuple[int, dict[str, int]]:
        """A window within a square of cells, and lines to scroll it by."""
        first, last = sorted(top + self.below(size) for _ in range(2))
        start, end = sorted(left + self.below(size) for _ in range(2))
        return self.below(last - first + 2), {"cx": first << 8 | start, "dx": last << 8 | end}
