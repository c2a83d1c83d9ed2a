"""Ops as RPROBE takes them, and the same ops with what it saw as their expected values."""

import struct
from collections.abc import Sequence

from hal.chips.timer import CLOCK_HZ
from hal.conformance.vectors import FLAGS, Op
from hal.registers import WORDS, Registers

BUFFER_SIZE = 0xFFFF  # holds the ops, and behind them what they see
END = b"\0"
_OUT, _IN, _WRITE, _READ, _COPY, _INT, _WAIT = range(1, 8)
_LONGEST_MOVE = 0x8000  # so that an offset never wraps
_SEEABLE = (*WORDS, "flags")
_FLAG_BITS = {"carry": 0x01, "zero": 0x40}


def is_possible(op: Op) -> bool:
    if op[0] == "int":
        return not op[2].get("routine")
    return op[0] in ("out", "in", "write", "read", "copy", "wait")


def given(inputs: dict[str, int]) -> Registers:
    return Registers(**{name: value for name, value in inputs.items() if name != "routine"})


def encode(op: Op) -> bytes:
    match op:
        case "out", port, value:
            return struct.pack("<BHB", _OUT, port, value)
        case "in", port, _, _:
            return struct.pack("<BH", _IN, port)
        case "write", address, data:
            return b"".join(
                _move(_WRITE, count, address + at) + data[at : at + count]
                for at, count in _pieces(len(data))
            )
        case "read", address, data:
            return b"".join(_move(_READ, count, address + at) for at, count in _pieces(len(data)))
        case "copy", to, source, size:
            return b"".join(
                _move(_COPY, count, source + at, to + at) for at, count in _pieces(size)
            )
        case "int", number, inputs, outputs:
            regs = given(inputs)
            values = {name: value for name in WORDS if (value := getattr(regs, name))}
            words = _bits([*values]), *values.values(), _bits(_words_seen(outputs))
            return struct.pack(f"<BB{len(words)}H", _INT, number, *words)
        case "wait", seconds:
            return struct.pack("<BI", _WAIT, round(seconds * CLOCK_HZ))
    raise ValueError(f"RPROBE has no op {op[0]}")


def size_seen(op: Op) -> int:
    if op[0] == "int":
        return 2 * len(_words_seen(op[3]))
    return len(op[2]) if op[0] == "read" else int(op[0] == "in")


def fits(ops: Sequence[Op]) -> bool:
    return sum(len(encode(op)) + size_seen(op) for op in ops) + len(END) <= BUFFER_SIZE


def with_seen(op: Op, seen: bytes) -> Op:
    match op:
        case "in", port, _, mask:
            return "in", port, seen[0] & mask, mask
        case "read", address, _:
            return "read", address, seen
        case "int", number, inputs, outputs:
            names = _words_seen(outputs)
            words = dict(zip(names, struct.unpack(f"<{len(names)}H", seen), strict=True))
            flags = words.pop("flags", 0)
            regs = Registers(**words)
            for name, bit in _FLAG_BITS.items():
                setattr(regs, name, bool(flags & bit))
            found = {
                name: (getattr(regs, name) & mask, mask) for name, (_, mask) in outputs.items()
            }
            return "int", number, inputs, found
    return op


def _pieces(size: int) -> list[tuple[int, int]]:
    return [(at, min(_LONGEST_MOVE, size - at)) for at in range(0, size, _LONGEST_MOVE)]


def _move(kind: int, count: int, *addresses: int) -> bytes:
    pointers = (struct.pack("<HH", address & 15, address >> 4) for address in addresses)
    return struct.pack("<BH", kind, count) + b"".join(pointers)


def _words_seen(outputs: dict[str, object]) -> list[str]:
    """The words that hold the named registers, halves and flags, in RPROBE's order."""
    words = {
        "flags" if name in FLAGS else name if name in WORDS else f"{name[0]}x" for name in outputs
    }
    return [name for name in _SEEABLE if name in words]


def _bits(names: list[str]) -> int:
    return sum(1 << _SEEABLE.index(name) for name in names)
