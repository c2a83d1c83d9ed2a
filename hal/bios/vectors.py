"""The interrupt vector table, and far pointers to Python routines.

Every interrupt goes through the table at address 0, whoever raises it and whoever handles it.
A vector holds one of four things:

- The entry of a built-in service, `entry(number)`. The ROM has `INT number` and `IRET` there.
- `BARE_IRET`, if nothing serves that interrupt. An IRQ's vector always has a service, which at
  least sends the EOI.
- A pointer from `Routines.pointer_to`, to a Python routine. No memory lies behind it.
- Any other address, which is 8086 code.

A CPU shares all this as follows.

- It sets `pc.routines.cpu` to a `CodeRunner`. When Python has to call 8086 code (INT 1Ch from the
  tick, a mouse handler, an IRQ during a wait), it calls `cpu.call`.
- It maps `pc.bus.ram` and `pc.bus.roms`, and uses `pc.bus` for ports and other memory. The methods
  of `Machine` are for Python programs, and serve IRQs between any two accesses.
- When execution reaches an address for which `pc.routines.at(linear)` gives a routine, the CPU
  calls it with the registers and then goes on with the IRET. It must copy `zero` and `carry` into
  the flags on the stack. The `INT` in the ROM is there so that an interrupt hook finds these places
  without watching every instruction.
- Between instructions it calls `pc.scheduler.catch_up()`, which brings the devices up to date and
  returns how long they can be left alone. While `pc.pic.pending` is not None and its interrupt flag
  is set, it takes the interrupt whose number `pc.pic.acknowledge()` returns. It calls `pc.wait`
  often enough for input and frames.
- A service may wait, for a key or for the line. IRQs are then served through `cpu.call` whenever
  `cpu.interrupts_enabled` is true. A BIOS enables interrupts as it waits, so that should be true
  during a service, and false wherever the CPU cannot be entered again, as in a port's hook.
- It adds services of its own with `pc.plug(device)` or `pc.vectors.install(number, routine)`.
"""

from collections.abc import Callable
from typing import Protocol

from hal.bus import Bus
from hal.chips.pic import FIRST_VECTOR, Pic
from hal.device import Device
from hal.registers import Registers, linear, log_unknown

FarPointer = tuple[int, int]  # segment, offset
Routine = Callable[[Registers], object]

BIOS_SEGMENT = 0xF000
BARE_IRET = BIOS_SEGMENT, 0xFF53  # where IBM's BIOS has it

_ROUTINE_SEGMENT = 0xE000  # no memory is here, so no data can share an address with a routine
_FIRST_ENTRY = 0xD000
_SERIAL, _SERIAL_ENTRY = 0x14, 0xE739  # it lies apart, to leave room for the FOSSIL signature
_FONT_VECTORS = (0x1F, 0x43)
_CALLED_BY_THE_BIOS = (0x05, 0x1B, 0x1C)  # Print Screen, Ctrl-Break and the tick
_INT, _IRET = 0xCD, 0xCF


def entry(number: int) -> FarPointer:
    """Where the built-in service for an interrupt starts."""
    return BIOS_SEGMENT, _SERIAL_ENTRY if number == _SERIAL else _FIRST_ENTRY + 4 * number


class CodeRunner(Protocol):
    @property
    def interrupts_enabled(self) -> bool:
        """Whether an IRQ may be served now, through `call`."""

    def call(self, pointer: FarPointer, regs: Registers, as_interrupt: bool) -> None:
        """Run the code there until its IRET or RETF, and leave its registers in `regs`."""


class Routines:
    """What each far pointer leads to."""

    def __init__(self) -> None:
        self.cpu: CodeRunner | None = None
        self._pointers: dict[Routine, FarPointer] = {}
        self._routines: dict[int, Routine] = {}
        self.at = self._routines.get  # the Python routine at a linear address, or None

    def pointer_to(self, routine: Routine) -> FarPointer:
        if isinstance(routine, Previous):
            return routine.pointer
        pointer = self._pointers.setdefault(routine, (_ROUTINE_SEGMENT, len(self._pointers) + 1))
        self.place(pointer, routine)
        return pointer

    def place(self, pointer: FarPointer, routine: Routine) -> None:
        self._routines[linear(*pointer)] = routine

    def call(self, pointer: FarPointer, regs: Registers, as_interrupt: bool = False) -> None:
        """Without a CPU, a pointer to anything but a Python routine returns at once."""
        if (routine := self.at(linear(*pointer))) is not None:
            routine(regs)
        elif self.cpu and pointer != BARE_IRET:
            self.cpu.call(pointer, regs, as_interrupt)


class Previous:
    """What a vector held before it was hooked. Calling it chains to that."""

    def __init__(self, routines: Routines, pointer: FarPointer) -> None:
        self._routines, self.pointer = routines, pointer

    def __call__(self, regs: Registers) -> None:
        self._routines.call(self.pointer, regs, as_interrupt=True)


class Vectors(Device):
    def __init__(self, bus: Bus, routines: Routines, pic: Pic) -> None:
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
        elif self._routines.cpu:
            self._routines.cpu.call((segment, offset), regs, True)
        elif number in self._services:  # a program has used the table as a buffer
            self._services[number](regs)

    def serve(self, in_handler: bool) -> int | None:
        """Take the pending IRQ, if interrupts are enabled. They never are in a Python handler."""
        irq, cpu = self._pic.pending, self._routines.cpu
        if irq is None or not (cpu.interrupts_enabled if cpu else not in_handler):
            return None
        try:
            self.interrupt(self._pic.acknowledge(), Registers(), is_irq=True)
        except BaseException:  # the handler will not send its EOI, and the program may go on
            self._pic.end_of_interrupt(irq)
            raise
        return irq

    def end_program(self) -> None:
        self._routines.cpu = None
        for number in range(256):
            if number not in _FONT_VECTORS:
                self._ram[_place(number)] = self._original[number]


def _place(number: int) -> slice:
    return slice(4 * number, 4 * number + 4)
