"""INT 1Ah's functions for the real-time clock, and INT 70h, which calls INT 4Ah at the alarm."""

from functools import partial

from hal.bios.vectors import Vectors
from hal.bus import Bus
from hal.chips import cmos
from hal.chips.pic import SECOND_CHIPS_VECTOR, Pic
from hal.device import Device
from hal.registers import Registers, log_unknown
from hal.scheduler import Scheduler

_USER_ALARM, _SECOND_MASK = 0x4A, 0xA1
_TIME = {"ch": cmos.HOURS, "cl": cmos.MINUTES, "dh": cmos.SECONDS}
_DATE = {"ch": cmos.CENTURY, "cl": cmos.YEAR, "dh": cmos.MONTH, "dl": cmos.DAY}


class RealTimeClockBios(Device):
    def __init__(
        self,
        bus: Bus,
        chip: cmos.Cmos,
        pics: tuple[Pic, Pic],
        vectors: Vectors,
        scheduler: Scheduler,
    ) -> None:
        self._bus, self._chip, self._pics, self._vectors = bus, chip, pics, vectors
        self._idle = partial(scheduler.idle, "time")
        irqs = range(SECOND_CHIPS_VECTOR, SECOND_CHIPS_VECTOR + 8)
        self.interrupts = dict.fromkeys(irqs, self._end_interrupt) | {irqs[0]: self._serve_irq}

    def interrupt(self, regs: Registers) -> None:
        chip, regs.carry = self._chip, False
        control = chip.read(cmos.B)
        if regs.ah == 0x02:
            self._idle()
            regs.dl = 0  # no daylight saving
        if regs.ah in (0x02, 0x04):
            time = chip.time()  # all of one moment
            for register, index in (_TIME if regs.ah == 0x02 else _DATE).items():
                setattr(regs, register, time[index])
        elif regs.ah in (0x03, 0x05):
            chip.write(cmos.B, control | cmos.SET)
            for register, index in (_TIME if regs.ah == 0x03 else _DATE).items():
                chip.write(index, getattr(regs, register))
            chip.write(cmos.B, control & ~cmos.SET)
        elif regs.ah == 0x06 and control & cmos.ALARMED:
            regs.carry = True  # there is only one alarm
        elif regs.ah == 0x06:
            self._set_alarm(regs, control)
        elif regs.ah == 0x07:
            chip.write(cmos.B, control & ~cmos.ALARMED)
        else:
            regs.carry = True
            log_unknown(0x1A, regs)

    def _set_alarm(self, regs: Registers, control: int) -> None:
        for register, index in _TIME.items():
            self._chip.write(index + cmos.ALARM, getattr(regs, register))
        self._chip.read(cmos.C)  # an earlier alarm may have left its flag
        self._chip.write(cmos.B, control | cmos.ALARMED)
        self._bus.writers[_SECOND_MASK](self._bus.readers[_SECOND_MASK]() & ~1)

    def _serve_irq(self, regs: Registers) -> None:
        if self._chip.read(cmos.C) & self._chip.read(cmos.B) & cmos.ALARMED:
            self._vectors.interrupt(_USER_ALARM, Registers())
        self._end_interrupt(regs)

    def _end_interrupt(self, regs: Registers) -> None:
        for pic in self._pics:
            pic.end_of_interrupt()
