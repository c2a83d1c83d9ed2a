"""EGA Graphics Controller, ports 3CEh/3CFh. Left out: the test condition."""

from functools import lru_cache

from hal.ega.chip import Chip

SET_RESET, ENABLE_SET_RESET, COLOUR_COMPARE, DATA_ROTATE, READ_MAP_SELECT = range(5)
MODE, MISCELLANEOUS, COLOUR_DONT_CARE, BIT_MASK = range(5, 9)
REPLACE, AND, OR, XOR = range(4)

_MEMORY_MAPS = ((0xA0000, 0xC0000), (0xA0000, 0xB0000), (0xB0000, 0xB8000), (0xB8000, 0xC0000))

# These tables give what each of the 256 CPU bytes feeds to one plane, before the latch is mixed in.
# Bit 7 is the leftmost pixel, so rotating moves the image to the right.
_ROTATED = [bytes((b >> n | b << 8 - n) & 0xFF for b in range(256)) for n in range(8)]
_COLOUR_BIT = [(bytes(1 << plane) + b"\xff" * (1 << plane)) * (128 >> plane) for plane in range(4)]
_CONSTANT = [bytes(256), b"\xff" * 256]
_EVERY_BYTE = int.from_bytes(b"\x01" * 256)

# For one byte, the four planes are worked on together as one number, with plane 0 in the low byte.
_EVERY_PLANE = 0x01010101
_PLANES_OF = [sum(0xFF << 8 * n for n in range(4) if bits >> n & 1) for bits in range(256)]


@lru_cache(maxsize=4096)
def _masked(source: bytes, keep: int, invert: int) -> bytes:
    return (int.from_bytes(source) & keep * _EVERY_BYTE ^ invert * _EVERY_BYTE).to_bytes(256)


class GraphicsController(Chip):
    def __init__(self) -> None:
        super().__init__(index_mask=0x0F)
        self.latches = 0  # all four, with plane 0 in the low byte

    @property
    def write_mode(self) -> int:
        return self.registers[MODE] & 3

    @property
    def compares_colours(self) -> bool:
        """Whether read mode 1 is on."""
        return bool(self.registers[MODE] & 0x08)

    @property
    def odd_even(self) -> bool:
        """Whether the address's low bit picks the plane that is read."""
        return bool(self.registers[MODE] & 0x10)

    @property
    def chained(self) -> bool:
        """Whether an odd address reaches the same place in the planes as the even one below."""
        return bool(self.registers[MISCELLANEOUS] & 0x02)

    @property
    def shifts_pairs(self) -> bool:
        """Whether a byte holds four pixels of two bits each, as on a CGA."""
        return bool(self.registers[MODE] & 0x20)

    @property
    def read_map(self) -> int:
        return self.registers[READ_MAP_SELECT] & 3

    @property
    def memory_map(self) -> tuple[int, int]:
        return _MEMORY_MAPS[self.registers[MISCELLANEOUS] >> 2 & 3]

    @property
    def ignores_latches(self) -> bool:
        registers = self.registers
        replaces = registers[DATA_ROTATE] >> 3 & 3 == REPLACE
        return self.write_mode in (0, 2) and replaces and registers[BIT_MASK] == 0xFF

    def written(self, byte: int) -> int:
        """What the four planes receive when the CPU writes one byte."""
        registers, latches = self.registers, self.latches
        mode, rotate = registers[MODE] & 3, registers[DATA_ROTATE]
        if mode == 1:
            return latches
        mask = registers[BIT_MASK]
        if mask == 0xFF and not (mode or rotate or registers[ENABLE_SET_RESET]):
            return byte * _EVERY_PLANE  # as in every text and CGA mode
        if mode == 2:
            source = _PLANES_OF[byte]
        elif mode == 0:
            source = _ROTATED[rotate & 7][byte] * _EVERY_PLANE
            if enabled := registers[ENABLE_SET_RESET]:
                source ^= (source ^ _PLANES_OF[registers[SET_RESET]]) & _PLANES_OF[enabled]
        else:
            source = _PLANES_OF[registers[SET_RESET]]
            mask &= _ROTATED[rotate & 7][byte]
        if function := rotate >> 3 & 3:
            if function == XOR:
                source ^= latches
            else:
                source = source & latches if function == AND else source | latches
        return latches ^ (source ^ latches) & mask * _EVERY_PLANE

    def write_table(self, plane: int) -> bytes:
        """`written` for one plane and all 256 bytes, so that a long write is one translation."""
        registers, latch = self.registers, self.latches >> 8 * plane & 0xFF
        mode = registers[MODE] & 3
        if mode == 1:
            return _masked(_CONSTANT[0], 0, latch)
        mask, function = registers[BIT_MASK], registers[DATA_ROTATE] >> 3 & 3
        if mode == 3:  # undefined on an EGA, so as on a VGA: the byte masks the Set/Reset colour
            colour = 0xFF * (registers[SET_RESET] >> plane & 1)
            mixed = (colour, colour & latch, colour | latch, colour ^ latch)[function]
            return _masked(_ROTATED[registers[DATA_ROTATE] & 7], mask & (mixed ^ latch), latch)
        if mode == 2:
            source = _COLOUR_BIT[plane]
        elif registers[ENABLE_SET_RESET] >> plane & 1:
            source = _CONSTANT[registers[SET_RESET] >> plane & 1]
        else:
            source = _ROTATED[registers[DATA_ROTATE] & 7]
        if function == REPLACE:
            return _masked(source, mask, latch & ~mask)
        if function == AND:
            return _masked(source, mask & latch, latch & ~mask)
        if function == OR:
            return _masked(source, mask & ~latch, latch)
        return _masked(source, mask, latch)

    def compare_latches(self) -> int:
        """`compare` for the byte that was just read."""
        registers = self.registers
        wrong = self.latches ^ _PLANES_OF[registers[COLOUR_COMPARE]]
        wrong &= _PLANES_OF[registers[COLOUR_DONT_CARE]]
        return ~(wrong | wrong >> 8 | wrong >> 16 | wrong >> 24) & 0xFF

    def compare(self, spans: list[bytes]) -> bytes:
        """Read mode 1: a bit is set where the pixel has the compare colour."""
        count = len(spans[0])
        matches = ones = (1 << 8 * count) - 1
        for plane, span in enumerate(spans):
            if self.registers[COLOUR_DONT_CARE] >> plane & 1:
                wanted = self.registers[COLOUR_COMPARE] >> plane & 1
                matches &= int.from_bytes(span) ^ (0 if wanted else ones)
        return matches.to_bytes(count)
