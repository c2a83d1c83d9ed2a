"""Finds the boundary between two instructions at which a waiting IRQ may be taken."""

from hal.dos.memory import Memory

_MOST_STEPS = 200
_POP_SS, _LOAD_SEGMENT, _STI = 0x17, 0x8E, 0xFB
_COUNTED = (b"\xf2", b"\xf3", b"\xe2\xfe")  # REP, and a LOOP to itself


def run_length(memory: Memory, address: int, cx: int, attempt: int) -> int:
    """How far to run while interrupts are disabled, before looking at the flag again.

    Single steps find even STI, NOP, CLI. They are slow, so after a while the runs grow.
    """
    if memory.read(address, 2).startswith(_COUNTED):
        return max(cx, 1)
    return 1 if attempt < _MOST_STEPS else (attempt - _MOST_STEPS) * 2 + 1


def is_in_shadow(memory: Memory, address: int) -> bool:
    """Whether STI or a load of SS may have come last. Then one more instruction runs first."""
    code = memory.read(address - 4, 4)
    loads_ss = any(code[n] == _LOAD_SEGMENT and code[n + 1] & 0x38 == 0x10 for n in range(3))
    return loads_ss or code[3] in (_POP_SS, _STI)
