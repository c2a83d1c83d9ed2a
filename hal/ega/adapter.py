"""The board: four planes of memory, and the chips between them and the CPU."""

from collections.abc import Callable, Iterator

from hal.device import Device
from hal.ega.attributes import OVERSCAN, AttributeController
from hal.ega.crtc import START_ADDRESS, VERTICAL_RETRACE_END, Crtc
from hal.ega.graphics import MISCELLANEOUS, MODE, READ_MAP_SELECT, GraphicsController
from hal.ega.monitor import Rgb, enhanced_colour, monochrome_colour, rgbi_colour
from hal.ega.sequencer import MAP_MASK, MEMORY_MODE, Sequencer

PLANE_SIZE = 0x10000
SWITCHES = 0b1001  # an Enhanced Color Display in its 350-line mode
_BYTES = [bytes([byte]) for byte in range(256)]


class Ega(Device):
    irq = 2

    def __init__(self) -> None:
        self.planes = [bytearray(PLANE_SIZE) for _ in range(4)]
        self.sequencer = Sequencer()
        self.graphics = GraphicsController()
        self.attributes = AttributeController()
        self.crtc = Crtc()
        self.miscellaneous = 0
        self.changes = 0  # rises whenever the picture may have changed
        self.memory = self
        self.is_interrupting = False  # from a retrace until the program clears the interrupt
        self.before_timed_write: Callable[[], None] = lambda: None  # the beam catches up here
        self.window = 0, 0  # the CPU addresses that reach the planes

        def shown(write: Callable[[int], None]) -> Callable[[int], None]:
            def write_and_count(value: int) -> None:
                write(value)
                self.changes += 1

            return write_and_count

        self.writers = {
            0x3C0: shown(self.attributes.write),
            0x3C1: shown(self.attributes.write),  # not decoded, so OUT DX,AX works on an EGA
            0x3C2: shown(self.set_miscellaneous),
            0x3C4: self.sequencer.select,
            0x3C5: shown(self.sequencer.store),
            0x3CE: self.graphics.select,
            0x3CF: self._store_graphics,
            0x3D4: self.crtc.select,
            0x3D5: self._store_crtc,
            0x3B4: lambda index: self.crtc.select(index) if self.has_mono_ports else None,
            0x3B5: lambda value: self._store_crtc(value) if self.has_mono_ports else None,
        }
        self.readers = {
            0x3C2: self._input_status_0,
            0x3D5: self.crtc.read,
            0x3B5: lambda: self.crtc.read() if self.has_mono_ports else 0xFF,
        }

    def set_miscellaneous(self, value: int) -> None:
        self.miscellaneous = value
        self.window = self.graphics.memory_map if value & 0x02 else (0, 0)  # Enable RAM

    def _store_graphics(self, value: int) -> None:
        graphics = self.graphics
        index = graphics.index
        if index == MISCELLANEOUS:
            graphics.store(value)
            self.set_miscellaneous(self.miscellaneous)
            return
        if index == MODE and (graphics.registers[MODE] ^ value) & 0x20:  # the shift mode
            self.changes += 1
        graphics.registers[index] = value

    def _store_crtc(self, value: int) -> None:
        crtc = self.crtc
        if crtc.index in (START_ADDRESS, START_ADDRESS + 1, VERTICAL_RETRACE_END):
            self.before_timed_write()
        crtc.store(value)
        if crtc.clears_interrupt:
            self.set_interrupting(False)
        self.changes += 1

    def set_interrupting(self, on: bool) -> None:
        self.is_interrupting = on
        self.irq_line.set(on)

    def end_program(self) -> None:
        self.crtc.registers[VERTICAL_RETRACE_END] |= 0x20  # no more retrace interrupts
        self.set_interrupting(False)

    def latch_start_address(self) -> None:
        if self.crtc.has_new_start_address:
            self.crtc.latched_start = self.crtc.address(START_ADDRESS)
            self.changes += 1

    def _input_status_0(self) -> int:
        switch = 3 - (self.miscellaneous >> 2 & 3)
        return (SWITCHES >> switch & 1) << 4 | self.is_interrupting << 7

    @property
    def has_mono_ports(self) -> bool:
        """Whether the CRTC and the status also answer at 3Bxh, as a monochrome card's do."""
        return not self.miscellaneous & 0x01

    @property
    def enhanced(self) -> bool:
        """The monitor tells 350 lines from 200 by the polarity of vertical sync."""
        return bool(self.miscellaneous & 0x80)

    @property
    def size(self) -> tuple[int, int]:
        return self.crtc.columns * 8, self.crtc.lines

    def colours(self) -> list[Rgb]:
        """What each of the 16 colours looks like."""
        return list(map(self._monitor, self.attributes.palette))

    @property
    def border(self) -> Rgb:
        """The colour around the picture."""
        return self._monitor(self.attributes.registers[OVERSCAN])

    @property
    def _monitor(self) -> Callable[[int], Rgb]:
        if self.has_mono_ports and self.attributes.monochrome:
            return monochrome_colour
        return enhanced_colour if self.enhanced else rgbi_colour

    # A CPU calls the next two for every byte, so they read the registers without the properties.

    def write_byte(self, offset: int, byte: int) -> None:
        self.changes += 1
        graphics, sequencer = self.graphics, self.sequencer.registers
        map_mask = sequencer[MAP_MASK]
        if not sequencer[MEMORY_MODE] & 0x04:  # odd/even
            map_mask &= 0b1010 if offset & 1 else 0b0101
        offset &= 0xFFFE if graphics.registers[MISCELLANEOUS] & 0x02 else 0xFFFF
        dots = graphics.written(byte)
        zero, one, two, three = self.planes
        if map_mask & 1:
            zero[offset] = dots & 0xFF
        if map_mask & 2:
            one[offset] = dots >> 8 & 0xFF
        if map_mask & 4:
            two[offset] = dots >> 16 & 0xFF
        if map_mask & 8:
            three[offset] = dots >> 24

    def read_byte(self, offset: int) -> int:
        graphics = self.graphics
        registers, (zero, one, two, three) = graphics.registers, self.planes
        at = offset & (0xFFFE if registers[MISCELLANEOUS] & 0x02 else 0xFFFF)
        graphics.latches = latches = zero[at] | one[at] << 8 | two[at] << 16 | three[at] << 24
        plane = registers[READ_MAP_SELECT] & 3
        if registers[MODE] & 0x18:
            if registers[MODE] & 0x08:
                return graphics.compare_latches()
            plane = plane & 2 | offset & 1  # odd/even
        return latches >> 8 * plane & 0xFF

    def write(self, offset: int, data: bytes) -> None:
        if len(data) == 1:
            return self.write_byte(offset, data[0])
        self.changes += 1
        map_mask, odd_even = self.sequencer.map_mask, self.sequencer.odd_even
        for in_data, in_plane, parity in self._lanes(offset, len(data), odd_even):
            mask = map_mask & 0b0101 << parity if odd_even else map_mask
            part = data[in_data]
            for plane in range(4):
                if mask >> plane & 1:
                    self.planes[plane][in_plane] = part.translate(self.graphics.write_table(plane))

    def read(self, offset: int, count: int) -> bytes:
        if count == 1:
            return _BYTES[self.read_byte(offset)]
        graphics, data = self.graphics, bytearray(count)
        for in_data, in_plane, parity in self._lanes(offset, count, graphics.odd_even):
            if graphics.compares_colours:
                data[in_data] = graphics.compare([bytes(plane[in_plane]) for plane in self.planes])
            elif graphics.odd_even:
                data[in_data] = self.planes[graphics.read_map & 2 | parity][in_plane]
            else:
                data[in_data] = self.planes[graphics.read_map][in_plane]
        self.read_byte(offset + count - 1)  # the latches keep the last byte
        return bytes(data)

    def copy_span(self, target: int, source: int, count: int) -> bool:
        """Copy within video memory all at once, or return False if it must go byte by byte."""
        graphics = self.graphics
        if count == 0 or max(target, source) + count > PLANE_SIZE:
            return False
        planar = not (graphics.chained or self.sequencer.odd_even)
        if planar and graphics.write_mode == 1:
            self.read_byte(source + count - 1)
            for number, plane in enumerate(self.planes):
                if self.sequencer.map_mask >> number & 1:
                    plane[target : target + count] = plane[source : source + count]
            self.changes += 1
            return True
        if graphics.ignores_latches and (planar or abs(target - source) > count):
            self.write(target, self.read(source, count))
            return True
        return False

    def _lanes(self, offset: int, count: int, odd_even: bool) -> Iterator[tuple[slice, slice, int]]:
        """Split an access into runs: a slice of the data, a slice of the planes, odd or even."""
        chained, done = self.graphics.chained, 0
        while done < count:  # twice if the 128 KB map wraps around the planes
            start = (offset + done) % PLANE_SIZE
            length = min(count - done, PLANE_SIZE - start)
            if not (odd_even or chained):
                yield slice(done, done + length), slice(start, start + length), 0
            else:
                for parity in (0, 1):  # odd goes last, and wins where both reach one byte
                    skip = (parity - start) % 2
                    first = start + skip - (parity if chained else 0)
                    places = (length - skip + 1) // 2
                    if places:
                        in_plane = slice(first, first + 2 * places - 1, 2)
                        yield slice(done + skip, done + length, 2), in_plane, parity
            done += length
