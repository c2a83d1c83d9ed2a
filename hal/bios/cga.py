"""How the BIOS draws in the CGA's modes 4, 5 and 6.

A line is 80 bytes of packed pixels. Even lines start at offset 0, and odd lines at 2000h.
`depth` is the bits in a pixel, which is also the bytes across a character.
"""

from hal.ega.adapter import PLANE_SIZE, Ega

LINE_BYTES = 80
XOR = 0x80


def line_start(y: int) -> int:
    return (y & 1) * 0x2000 + y // 2 * LINE_BYTES


class CgaPixels:
    def __init__(self, ega: Ega, depth: int) -> None:
        self._planes, self._depth = ega.planes, depth
        self._colours = (1 << depth) - 1

    def _place(self, offset: int) -> tuple[bytearray, int]:
        """In four colours the adapter is in odd/even mode, and keeps odd bytes in plane 1."""
        offset %= PLANE_SIZE
        odd = offset & 1 if self._depth == 2 else 0
        return self._planes[odd], offset - odd

    def read(self, offset: int, count: int) -> bytes:
        return bytes(plane[at] for plane, at in map(self._place, range(offset, offset + count)))

    def write(self, offset: int, data: bytes) -> None:
        for place, byte in enumerate(data, offset):
            plane, at = self._place(place)
            plane[at] = byte

    def _pixel(self, x: int, y: int) -> tuple[bytearray, int, int]:
        """Its plane, its byte there, and how far it is from the byte's low end."""
        across, bit = divmod(x * self._depth, 8)
        return *self._place(line_start(y) + across), 8 - self._depth - bit

    def get_pixel(self, x: int, y: int) -> int:
        plane, at, shift = self._pixel(x, y)
        return plane[at] >> shift & self._colours

    def put_pixel(self, x: int, y: int, colour: int) -> None:
        plane, at, shift = self._pixel(x, y)
        under = plane[at] if colour & XOR else plane[at] & ~(self._colours << shift)
        plane[at] = under ^ (colour & self._colours) << shift

    def put_dots(self, offset: int, dots: int, colour: int) -> None:
        """Draw one line of a character."""
        depth, ink = self._depth, colour & self._colours
        pixels = sum(ink << depth * dot for dot in range(8) if dots >> dot & 1)
        if colour & XOR:
            pixels ^= int.from_bytes(self.read(offset, depth))
        self.write(offset, pixels.to_bytes(depth))

    def get_dots(self, offset: int) -> int:
        """One line of a character, with a bit set for each pixel that is not background."""
        pixels = int.from_bytes(self.read(offset, self._depth))
        return sum(1 << dot for dot in range(8) if pixels >> self._depth * dot & self._colours)

    def scroll(self, starts: list[int], columns: int, up_by: int, fill: int) -> None:
        """Move the lines that begin at `starts`. The low two bits of `fill` fill each new byte."""
        before = [self.read(start, columns * self._depth) for start in starts]
        blank = bytes([(fill & 3) * 0x55]) * columns * self._depth
        for line, start in enumerate(starts):
            moved = up_by and 0 <= line + up_by < len(starts)
            self.write(start, before[line + up_by] if moved else blank)
