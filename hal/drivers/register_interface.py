"""The EGA Register Interface, INT 10h functions F0h-FAh, which a mouse driver adds to the BIOS.

Most of the EGA's registers cannot be read. Programs that share the screen with a mouse pointer
set them through these calls, so that the driver can put them back after it has drawn.
"""

from collections.abc import Callable

from hal.bios import video_rom
from hal.bus import Bus
from hal.ega.adapter import Ega
from hal.registers import Registers, linear

_CRTC, _SEQUENCER, _GRAPHICS, _ATTRIBUTES, _MISCELLANEOUS = range(0, 0x28, 8)
_INDEX_PORTS = {_CRTC: 0x3D4, _SEQUENCER: 0x3C4, _GRAPHICS: 0x3CE}
# The groups after Miscellaneous Output are Feature Control and the two Graphics Position registers.
_SIZES = dict(zip(range(0, 0x40, 8), (25, 5, 9, 20, 1, 1, 1, 1), strict=True))


class RegisterInterface:
    def __init__(self, ega: Ega, bus: Bus) -> None:
        self._ega, self._bus = ega, bus
        self._chips = {
            _CRTC: ega.crtc,
            _SEQUENCER: ega.sequencer,
            _GRAPHICS: ega.graphics,
            _ATTRIBUTES: ega.attributes,
        }
        self.functions: dict[int, Callable[[Registers], None]] = {
            0xF0: lambda regs: setattr(regs, "bl", self._read(regs.dx, regs.bl)),
            0xF1: self._write_one,
            0xF2: self._read_range,
            0xF3: self._write_range,
            0xF4: self._use_set,
            0xF5: self._use_set,
            0xF6: self._revert,
            0xF7: self._define_defaults,
            0xFA: self._interrogate,
        }
        self.take_defaults()

    def take_defaults(self) -> None:
        """After a mode set, that mode's values are the defaults."""
        self._singles = {0x28: 0, 0x30: 0, 0x38: 1}  # stored only, as they change nothing here
        self._defaults = {group: self._range(group, 0, size) for group, size in _SIZES.items()}
        self._changed: set[int] = set()

    def _read(self, group: int, index: int) -> int:
        if group in self._chips:
            return self._chips[group].registers[index] if index < _SIZES[group] else 0
        return self._ega.miscellaneous if group == _MISCELLANEOUS else self._singles.get(group, 0)

    def _range(self, group: int, first: int, count: int) -> bytes:
        return bytes(self._read(group, index) for index in range(first, first + count))

    def _write(self, group: int, index: int, value: int) -> None:
        if index >= _SIZES.get(group, 0):
            return
        ega = self._ega
        self._changed.add(group)
        if group in _INDEX_PORTS:
            ega.writers[_INDEX_PORTS[group]](index)
            ega.writers[_INDEX_PORTS[group] + 1](value)
        elif group == _ATTRIBUTES:
            ega.attributes.registers[index] = value
            ega.attributes.video_enabled, ega.attributes.expects_data = True, False
        elif group == _MISCELLANEOUS:
            ega.set_miscellaneous(value)
        else:
            self._singles[group] = value

    def _write_one(self, regs: Registers) -> None:
        if regs.dx in self._chips:
            self._write(regs.dx, regs.bl, regs.bh)
            regs.bl = regs.bh
        else:
            self._write(regs.dx, 0, regs.bl)

    def _read_range(self, regs: Registers) -> None:
        self._bus.write(linear(regs.es, regs.bx), self._range(regs.dx, regs.ch, regs.cl))

    def _write_range(self, regs: Registers) -> None:
        for index, value in enumerate(self._bus.read(linear(regs.es, regs.bx), regs.cl), regs.ch):
            self._write(regs.dx, index, value)

    def _use_set(self, regs: Registers) -> None:
        """F4h reads and F5h writes a list of records: a word of group, an index and a value."""
        table = linear(regs.es, regs.bx)
        for record in range(table, table + 4 * regs.cx, 4):
            group, _, index, value = self._bus.read(record, 4)
            if regs.ah == 0xF4:
                self._bus.write(record + 3, bytes([self._read(group, index)]))
            else:
                self._write(group, index if group in self._chips else 0, value)

    def _revert(self, regs: Registers) -> None:
        for group in sorted(self._changed):
            for index, value in enumerate(self._defaults[group]):
                self._write(group, index, value)
        self._changed.clear()

    def _define_defaults(self, regs: Registers) -> None:
        if regs.dx in _SIZES:
            self._defaults[regs.dx] = self._bus.read(linear(regs.es, regs.bx), _SIZES[regs.dx])
            self._changed.add(regs.dx)

    def _interrogate(self, regs: Registers) -> None:
        regs.es, regs.bx = video_rom.SEGMENT, video_rom.REGISTER_INTERFACE_VERSION
