"""Far pointers to Python functions, for the drivers that call a program back."""

from collections.abc import Callable

from hal.registers import Registers

FarPointer = tuple[int, int]  # segment, offset
Routine = Callable[[Registers], object]

_SEGMENT = 0xE000  # no memory is here, so no data can share an address with a routine


class Routines:
    def __init__(self) -> None:
        self._pointers: dict[Routine, FarPointer] = {}
        self._routines: dict[FarPointer, Routine] = {}

    def pointer_to(self, routine: Routine) -> FarPointer:
        pointer = self._pointers.setdefault(routine, (_SEGMENT, len(self._pointers) + 1))
        self._routines[pointer] = routine
        return pointer

    def call(self, pointer: FarPointer, regs: Registers) -> None:
        """There is no CPU, so a pointer to anything else acts as a bare RETF."""
        if pointer in self._routines:
            self._routines[pointer](regs)
