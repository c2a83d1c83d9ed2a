"""The 8086 registers that go into and come out of an interrupt."""

import operator

FarPointer = tuple[int, int]  # segment, offset

WORDS = ("ax", "bx", "cx", "dx", "si", "di", "bp", "es", "ds")
HALVES = ("ah", "al", "bh", "bl", "ch", "cl", "dh", "dl")
_WIDTHS = dict.fromkeys(WORDS, 16) | dict.fromkeys(HALVES, 8)


def fit(value: int, bits: int, name: str) -> int:
    """`value` as a plain int, or ValueError if a register of that width cannot hold it."""
    value = operator.index(value)
    if value >> bits:
        raise ValueError(f"{name} is {bits} bits wide: {value} is not in 0-{(1 << bits) - 1}")
    return value


def linear(segment: int, offset: int) -> int:
    return (segment << 4) + offset


def signed(word: int) -> int:
    return word - 0x10000 if word & 0x8000 else word


class _Half:
    def __init__(self, word: str, shift: int) -> None:
        self._word, self._shift = word, shift

    def __get__(self, regs: "Registers", owner: type | None = None) -> int:
        value: int = getattr(regs, self._word)
        return value >> self._shift & 0xFF

    def __set__(self, regs: "Registers", value: int) -> None:
        kept = getattr(regs, self._word) & 0xFF00 >> self._shift
        setattr(regs, self._word, kept | (value & 0xFF) << self._shift)


class Registers:
    """AX BX CX DX SI DI BP ES DS, the halves AH to DL, and the flags `zero` and `carry`."""

    __slots__ = (*WORDS, "zero", "carry")

    ah, al = _Half("ax", 8), _Half("ax", 0)
    bh, bl = _Half("bx", 8), _Half("bx", 0)
    ch, cl = _Half("cx", 8), _Half("cx", 0)
    dh, dl = _Half("dx", 8), _Half("dx", 0)

    def __init__(self, **values: int) -> None:
        self.ax = self.bx = self.cx = self.dx = self.si = self.di = self.bp = 0
        self.es = self.ds = 0
        self.zero = self.carry = False
        for name, value in values.items():
            bits = _WIDTHS.get(name)
            if bits is None:
                raise TypeError(f"there is no register {name!r}")
            if type(value) is not int or value >> bits:
                value = fit(value, bits, name)
            setattr(self, name, value)

    def __repr__(self) -> str:
        words = ", ".join(f"{name}=0x{getattr(self, name):04X}" for name in WORDS)
        return f"Registers({words})"


def log_unknown(number: int, regs: Registers) -> None:
    """Log a call of a function that is not there. As on a PC, the call does nothing."""
    import logging  # It is slow to import, and a text door seldom needs it.

    logging.getLogger("hal").debug("INT %02Xh has no function for %r", number, regs)
