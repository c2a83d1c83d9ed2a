"""The interrupt vector table, and far pointers to Python routines.

Every interrupt goes through the table at address 0, whoever raises it and whoever handles it.
A vector holds one of four things:

- The entry of a built-in service, `entry(number)`. The ROM has `INT number` and `IRET` there.
- `BARE_IRET`, if nothing serves that interrupt. An IRQ's vector always has a service, which at
  least sends the EOI.
- A pointer from `Routines.pointer_to`, to a Python routine. No memory lies behind it.
- Any other address, which is 8086 code.

The `INT` in the ROM makes a CPU stop there, so a program that chains to a service reaches it too.
"""

from collections.abc import Callable

from hal.bus import Bus
from hal.chips.pic import FIRST_VECTOR, Pic
from hal.device import Device
from hal.registers import FarPointer, Registers, linear, log_unknown
from hal.scheduler import Scheduler

Routine = Callable[[Registers], object]

BIOS_SEGMENT = 0xF000
BARE_IRET = BIOS_SEGMENT, 0xFF53  # where IBM's BIOS has it

_ROUTINE_SEGMENT = 0xE000  # no memory is here, so no data can share an address with a routine
_MOST_ROUTINES = 0xFFFF  # each takes one offset in that segment
_FIRST_ENTRY = 0xD000
_SERIAL, _SERIAL_ENTRY = 0x14, 0xE739  # it lies apart, to leave room for the FOSSIL signature
_FONT_VECTORS = (0x1F, 0x43)
_CALLED_BY_THE_BIOS = (0x05, 0x1B, 0x1C, 0x4A)  # Print Screen, Ctrl-Break, the tick and the alarm
_INT, _IRET = 0xCD, 0xCF


def entry(number: int) -> FarPointer:
    """Where the built-in service for an interrupt starts."""
    return BIOS_SEGMENT, _SERIAL_ENTRY if number == _SERIAL else _FIRST_ENTRY + 4 * number


class Routines:
    """What each far pointer leads to."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._pointers: dict[Routine, FarPointer] = {}
        self._routines: dict[int, Routine] = {}
        self.at = self._routines.get  # the Python routine at a linear address, or None

    def pointer_to(self, routine: Routine) -> FarPointer:
        if isinstance(routine, Previous):
            return routine.pointer
        if routine not in self._pointers and len(self._pointers) == _MOST_ROUTINES:
            raise ValueError(
                f"a machine has room for {_MOST_ROUTINES:,} routines; "
                "hook the same function again, and not a new one each time"
            )
        pointer = self._pointers.setdefault(routine, (_ROUTINE_SEGMENT, len(self._pointers) + 1))
        self.place(pointer, routine)
        return pointer

    def place(self, pointer: FarPointer, routine: Routine) -> None:
        self._routines[linear(*pointer)] = routine

    def call(self, pointer: FarPointer, regs: Registers, as_interrupt: bool = False) -> None:
        """Without a CPU, a pointer to anything but a Python routine returns at once."""
        if (routine := self.at(linear(*pointer))) is not None:
            routine(regs)
        elif self._scheduler.cpu and pointer != BARE_IRET:
            self._scheduler.call_code(pointer, regs, as_interrupt)


class Previous:
    """What a vector held before it was hooked. Calling it chains to that."""

    def __init__(self, routines: Routines, pointer: FarPointer) -> None:
        self._routines, self.pointer = routines, pointer

    def __call__(self, regs: Registers) -> None:
        self._routines.call(self.pointer, regs, as_interrupt=True)


class Vectors(Device):
    def __init__(self, bus: Bus, routines: Routines, pic: Pic, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._bus, self._ram, self._routines, self._pic = bus, bus.ram, routines, pic
        self._services: dict[int, Routine] = {}
        entries = bytearray(bytes([_INT, 0, _IRET, 0]) * 256)
        entries[1::4] = range(256)
        self.roms = {
            linear(*entry(0)): bytes(entries),
            linear(*entry(_SERIAL)): bytes([_INT, _SERIAL, _IRET, 0, 0, 0]),
            linear(*BARE_IRET): bytes([_IRET]),
        }
        bus.set_vector(0, *BARE_IRET)
        self._original = [bytes(bus.ram[:4])] * 256
        bus.ram[:1024] = b"".join(self._original)
        irqs = range(FIRST_VECTOR, FIRST_VECTOR + 8)
        self.interrupts = dict.fromkeys(irqs, lambda regs: pic.end_of_interrupt())

    def install(self, number: int, service: Routine) -> None:
        self._services[number] = service
        self._routines.place(entry(number), service)
        self._bus.set_vector(number, *entry(number))
        self._original[number] = bytes(self._ram[_place(number)])

    def is_hooked(self, number: int) -> bool:
        return not self._ram.startswith(self._original[number], 4 * number)

    def interrupt(self, number: int, regs: Registers, is_irq: bool = False) -> None:
        for observer in self._bus.observers:
            observer.interrupt(number, regs, is_irq)
        ram, at = self._ram, 4 * number
        segment, offset = ram[at + 2] | ram[at + 3] << 8, ram[at] | ram[at + 1] << 8
        if (routine := self._routines.at((segment << 4) + offset)) is not None:
            routine(regs)
        elif (segment, offset) == BARE_IRET:
            if number not in _CALLED_BY_THE_BIOS:
                log_unknown(number, regs)
        elif self._scheduler.cpu:
            self._scheduler.call_code((segment, offset), regs, True)
        elif number in self._services:  # a program has used the table as a buffer
            self._services[number](regs)

    def serve(self) -> None:
        """Take the pending IRQ."""
        irq = self._pic.pending
        try:
            self.interrupt(self._pic.acknowledge(), Registers(), is_irq=True)
        except BaseException:  # the handler will not send its EOI, and the program may go on
            self._pic.end_of_interrupt(irq)
            raise

    def end_program(self) -> None:
        for number in range(256):
            if number not in _FONT_VECTORS:
                self._ram[_place(number)] = self._original[number]


def _place(number: int) -> slice:
    return slice(4 * number, 4 * number + 4)
