"""The 8259A Programmable Interrupt Controller: ports 20h-21h, and a second at A0h-A1h.

Left out: ICW3, as the second is always on input 2, and the special fully nested mode.
"""

from hal.device import Device, IrqLine

EOI = 0x20
FIRST_VECTOR, SECOND_CHIPS_VECTOR = 0x08, 0x70
_CASCADE = 2
_MOST_OWED = 4096


class Pic(Device):
    _auto_eoi: bool
    _rotates_on_auto_eoi: bool

    _port, _power_on_base = 0x20, FIRST_VECTOR
    _power_on_mask = 0xB8  # as an AT's BIOS leaves it: IRQs 0, 1, 2 and 6 are enabled
    _second: "Pic | None" = None  # the chip that is now asking, through input 2

    def __init__(self) -> None:
        self.readers = {self._port: self._read_status, self._port + 1: self._read_mask}
        self.writers = {self._port: self._command, self._port + 1: self._write_mask}
        self.irr = self.isr = self.inputs = 0
        self.owed = [0] * 8  # pulses that came together because the host was late
        self.pending: int | None = None  # the IRQ that the CPU should take next
        self.end_program()

    def line(self, *irqs: int) -> IrqLine:
        """One wire to these inputs."""
        return _Input(self, irqs)

    def end_program(self) -> None:
        self._initialise(0x11)
        self._words_to_come: list[int] = []
        self._base, self.imr = self._power_on_base, self._power_on_mask
        self.irr = self.inputs & ~1  # a scan code that has not been read keeps its request
        self.resolve()

    def acknowledge(self) -> int:
        """The INTA cycle: put the pending IRQ in service, and return its interrupt's number."""
        irq = self.pending
        if irq is None:
            return self._base + 7  # the chip answers so when the request has gone away
        second = self._second if irq == _CASCADE else None
        if self.owed[irq]:
            self.owed[irq] -= 1
        elif not (self._level_triggered or second):
            self.irr &= ~(1 << irq)
        if not self._auto_eoi:
            self.isr |= 1 << irq
        elif self._rotates_on_auto_eoi:
            self._lowest = irq
        self.resolve()
        return second.acknowledge() if second else self._base + irq

    def end_of_interrupt(self, irq: int | None = None) -> None:
        """Take `irq` out of service; by default, the one with the highest priority."""
        irq = self._highest(self._holding()) if irq is None else irq
        if irq is not None:
            self.isr &= ~(1 << irq)
            self.resolve()

    def end_all(self) -> None:
        """The handlers that are running will never send their EOI."""
        self.isr = 0
        self.resolve()

    def passes_at_once(self, irq: int) -> bool:
        """Whether this IRQ would now go straight to the vector that the BIOS gave it."""
        return not (self.imr >> irq & 1 or self.isr) and self._base == FIRST_VECTOR

    def resolve(self) -> None:
        """The priority resolver: a request must outrank every IRQ that is in service."""
        requests = (self.irr | 1 << _CASCADE if self._second else self.irr) & ~self.imr
        if not requests:
            self.pending = None
            return
        holding = self._holding()
        irq = self._highest(requests | holding)
        self.pending = None if irq is None or holding >> irq & 1 else irq

    def peek(self) -> dict[str, int]:
        """The registers, for a tool."""
        return {"IRR": self.irr, "ISR": self.isr, "IMR": self.imr, "ICW2": self._base}

    def register_at(self, is_odd_port: bool, is_write: bool) -> str:
        """What the next access would reach. A write to the even port says so itself."""
        if is_write:
            return f"ICW{self._words_to_come[0]}" if self._words_to_come else "IMR"
        return "IMR" if is_odd_port else "ISR" if self._reads_isr else "IRR"

    def _holding(self) -> int:
        return self.isr & ~self.imr if self._special_mask else self.isr

    def _highest(self, irqs: int) -> int | None:
        for step in range(1, 9):
            if irqs >> (irq := self._lowest + step & 7) & 1:
                return irq
        return None

    def _initialise(self, icw1: int) -> None:
        self._level_triggered = bool(icw1 & 0x08)
        self._words_to_come = [2] + [3] * (not icw1 & 0x02) + [4] * (icw1 & 0x01)
        self.imr = self.isr = 0
        self.irr = self.inputs if self._level_triggered else 0
        self.owed = [0] * 8
        self._lowest = 7
        self._auto_eoi = self._rotates_on_auto_eoi = self._special_mask = False
        self._reads_isr = self._polls = False

    def _command(self, word: int) -> None:
        if word & 0x10:
            self._initialise(word)
        elif word & 0x08:  # OCW3
            self._polls = bool(word & 0x04)
            if word & 0x02:
                self._reads_isr = bool(word & 0x01)
            if word & 0x40:
                self._special_mask = bool(word & 0x20)
        else:  # OCW2
            rotates, is_specific, is_eoi = word & 0x80, word & 0x40, word & EOI
            irq = word & 7 if is_specific else self._highest(self._holding())
            if not (is_specific or is_eoi):
                self._rotates_on_auto_eoi = bool(rotates)
            elif irq is not None:
                if is_eoi:
                    self.isr &= ~(1 << irq)
                if rotates:
                    self._lowest = irq
        self.resolve()

    def _write_mask(self, word: int) -> None:
        icw = self._words_to_come.pop(0) if self._words_to_come else None
        if icw is None:
            self.imr = word
        elif icw == 2:
            self._base = word & 0xF8
        elif icw == 4:
            self._auto_eoi = bool(word & 0x02)
        self.resolve()

    def _read_status(self) -> int:
        return self._poll() if self._polls else self.isr if self._reads_isr else self.irr

    def _read_mask(self) -> int:
        return self._poll() if self._polls else self.imr

    def _poll(self) -> int:
        self._polls = False
        return 0 if self.pending is None else 0x80 | self.acknowledge() & 7


class SecondPic(Pic):
    """IRQs 8 to 15. It shares input 2 of the first with the EGA's retrace."""

    _port, _power_on_base = 0xA0, SECOND_CHIPS_VECTOR
    _power_on_mask = 0xBD  # IRQs 9 and 14 are enabled

    def __init__(self, first: Pic) -> None:
        self._first = first
        super().__init__()

    def resolve(self) -> None:
        super().resolve()
        self._first._second = None if self.pending is None else self
        self._first.resolve()


class _Input(IrqLine):
    def __init__(self, pic: Pic, irqs: tuple[int, ...]) -> None:
        self._pic, self._irq, self._bit = pic, irqs[0] & 7, sum(1 << (irq & 7) for irq in irqs)

    def set(self, high: bool) -> None:
        pic, bit = self._pic, self._bit
        if high != bool(pic.inputs & bit):
            pic.inputs ^= bit
            pic.irr = pic.irr | bit if high else pic.irr & ~bit
            pic.resolve()

    def pulse(self, count: int = 1) -> None:
        pic, bit = self._pic, self._bit
        if not (pic.imr | pic.isr) & bit:  # otherwise the chip remembers only one
            owed = pic.owed[self._irq] + count - (not pic.irr & bit)
            pic.owed[self._irq] = min(owed, _MOST_OWED)
        pic.irr |= bit
        pic.resolve()

    @property
    def is_masked(self) -> bool:
        return self._pic.imr & self._bit == self._bit

    @property
    def is_in_service(self) -> bool:
        return bool(self._pic.isr & self._bit)
