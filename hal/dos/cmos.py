"""The AT's real-time clock and CMOS memory, ports 70h-71h. Left out: setting it, and IRQ 8."""

from hal.clock import Clock
from hal.device import Device

_FIXED = {
    0x0A: 0x26,  # no update is in progress
    0x0B: 0x02,  # 24 hours, in BCD
    0x0D: 0x80,  # the battery is good
    0x15: 0x80,  # 640 KB
    0x16: 0x02,
}


class Cmos(Device):
    def __init__(self, clock: Clock) -> None:
        self._clock, self._index = clock, 0
        self.readers = {0x71: self._read}
        self.writers = {0x70: self._select}

    def _select(self, byte: int) -> None:
        self._index = byte & 0x7F

    def _read(self) -> int:
        now = self._clock.calendar()
        fields = {0: now.second, 2: now.minute, 4: now.hour, 6: now.isoweekday() % 7 + 1}
        fields |= {7: now.day, 8: now.month, 9: now.year % 100, 0x32: now.year // 100}
        if self._index in fields:
            return int(str(fields[self._index]), 16)
        return _FIXED.get(self._index, 0)
