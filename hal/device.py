"""What a chip, a BIOS service or a driver tells the machine about itself."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from hal.events import Event
from hal.registers import Registers


class CardMemory(Protocol):
    """Memory on a card. Offsets count from the start of `window`."""

    @property
    def window(self) -> tuple[int, int]: ...
    def read(self, offset: int, count: int) -> bytes: ...
    def write(self, offset: int, data: bytes) -> None: ...
    def copy_span(self, target: int, source: int, count: int) -> bool: ...


class IrqLine:
    """A device's wire to the interrupt controller. This base class is not connected."""

    def set(self, high: bool) -> None:
        """A rise requests an interrupt, and a fall withdraws a request that was not yet taken."""

    def pulse(self, count: int = 1) -> None:
        """Request `count` interrupts, one after another. A masked IRQ remembers only one."""

    @property
    def is_masked(self) -> bool:
        return True

    @property
    def is_in_service(self) -> bool:
        return False


class Device:
    """A device fills in what it has, and `Machine.plug` connects it."""

    readers: Mapping[int, Callable[[], int]] = {}  # by I/O port
    writers: Mapping[int, Callable[[int], None]] = {}
    roms: Mapping[int, bytes] = {}  # by address
    memory: CardMemory | None = None
    # Places in the BIOS data area that programs poll, and what to call when one is read.
    polled: Mapping[range, Callable[[], None]] = {}
    interrupts: Mapping[int, Callable[[Registers], None]] = {}
    irq: int | None = None
    other_irqs: Sequence[int] = ()  # further inputs that the same wire leads to
    irq_line = IrqLine()  # `plug` joins it to those inputs

    def is_full_for(self, event: Event) -> bool:
        """Whether the device has no room for the event, which is then offered again later."""
        return False

    def take(self, event: Event) -> None:
        """The keyboard or the mouse was used."""

    def end_program(self) -> None:
        """The program has ended: stop calling it, and stop what it left running."""


class TimedDevice(Device):
    """A device that has work to do as time passes."""

    runs_during_handlers = False  # true for a chip, which goes on working while interrupts are off

    def advance(self) -> None:
        """Catch up with the clock. This is also called after the device's IRQ has been served."""

    def longest_sleep(self) -> float:
        """Seconds until it next needs `advance`."""
        return math.inf

    def descriptors(self) -> Sequence[int]:
        """Input on one of these ends a sleep."""
        return ()

    def has_new_input(self) -> bool:
        """Whether input has come for the program since this was last asked."""
        return False
