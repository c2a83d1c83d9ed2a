"""The path between the CPU and the planes, one byte and one bit at a time."""

MEMORY_MAPS = [(0xA0000, 0xC0000), (0xA0000, 0xB0000), (0xB0000, 0xB8000), (0xB8000, 0xC0000)]


def bit(value, place):
    return value >> place & 1


class SlowEga:
    """As mode 10h leaves it."""

    def __init__(self, rom):
        self.rom = rom
        self.ram = {}
        self.planes = [bytearray(0x10000) for _ in range(4)]
        self.latches = [0, 0, 0, 0]
        self.sequencer = {2: 0x0F, 4: 0x06}
        self.graphics = dict(enumerate([0, 0, 0, 0, 0, 0, 0x05, 0x0F, 0xFF]))

    def _place(self, address):
        start, end = MEMORY_MAPS[self.graphics[6] >> 2 & 3]
        if not start <= address < end:
            return None
        place = (address - start) % 0x10000
        return place & ~1 if bit(self.graphics[6], 1) else place

    def read(self, address):
        if address < 0xA0000:
            return self.ram.get(address, 0)
        if (place := self._place(address)) is None:
            return self.rom[address - 0xC0000] if address >= 0xC0000 else 0xFF
        self.latches = [plane[place] for plane in self.planes]
        if bit(self.graphics[5], 3):
            return sum(self._has_compare_colour(dot) << dot for dot in range(8))
        plane = self.graphics[4] & 3
        if bit(self.graphics[5], 4):
            plane = plane & 2 | address & 1
        return self.latches[plane]

    def _has_compare_colour(self, dot):
        cared_for = [plane for plane in range(4) if bit(self.graphics[7], plane)]
        return all(bit(self.latches[n], dot) == bit(self.graphics[2], n) for n in cared_for)

    def write(self, address, byte):
        if address < 0xA0000:
            self.ram[address] = byte
        elif (place := self._place(address)) is not None:
            for plane in range(4):
                has_parity = bit(self.sequencer[4], 2) or plane % 2 == address % 2
                if bit(self.sequencer[2], plane) and has_parity:
                    dots = (self._written(byte, plane, dot) << dot for dot in range(8))
                    self.planes[plane][place] = sum(dots)

    def _written(self, byte, plane, dot):
        set_reset, enable, _, rotate, _, mode, _, _, bit_mask = self.graphics.values()
        mode &= 3
        old, rotated = bit(self.latches[plane], dot), bit(byte, (dot + (rotate & 7)) % 8)
        if mode == 1 or not bit(bit_mask, dot) or (mode == 3 and not rotated):
            return old
        if mode == 2:
            new = bit(byte, plane)
        elif mode == 3 or bit(enable, plane):
            new = bit(set_reset, plane)
        else:
            new = rotated
        return [new, new & old, new | old, new ^ old][rotate >> 3 & 3]
