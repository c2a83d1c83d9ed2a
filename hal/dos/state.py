"""All the 16-bit registers, as a routine in Python sees and changes them."""

from hal.registers import Registers

CARRY, ZERO, TRAP, INTERRUPTS_ON, DOWNWARDS = 0x0001, 0x0040, 0x0100, 0x0200, 0x0400
ORDER = ("ax", "bx", "cx", "dx", "si", "di", "bp", "es", "ds", "ss", "sp", "cs", "ip", "flags")


class State(Registers):
    """For a routine that serves an interrupt, CS:IP, SS:SP and the flags are the caller's."""

    __slots__ = ("cs", "flags", "ip", "sp", "ss")

    def __init__(self, words: tuple[int, ...] = (0,) * len(ORDER)) -> None:
        self.load(words)

    def load(self, words: tuple[int, ...]) -> None:
        (
            self.ax, self.bx, self.cx, self.dx, self.si, self.di, self.bp,
            self.es, self.ds, self.ss, self.sp, self.cs, self.ip, flags,
        ) = words  # fmt: skip
        self.set_flags(flags)

    def words(self) -> tuple[int, ...]:
        flags = self.flags & ~(CARRY | ZERO) | (self.carry and CARRY) | (self.zero and ZERO)
        return (
            self.ax, self.bx, self.cx, self.dx, self.si, self.di, self.bp,
            self.es, self.ds, self.ss, self.sp, self.cs, self.ip, flags,
        )  # fmt: skip

    def set_flags(self, flags: int) -> None:
        self.flags, self.carry, self.zero = flags, bool(flags & CARRY), bool(flags & ZERO)
