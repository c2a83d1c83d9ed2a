"""What the probed PC has, and the ops that make it like a new machine around each case."""

from collections.abc import Sequence
from typing import NamedTuple

from hal.chips.uart import COM1, DLAB
from hal.conformance.probe.coding import given
from hal.conformance.probe.remote import Remote
from hal.conformance.vectors import Op

SCRATCH = range(0x50000, 0x60000)  # where cases keep their buffers
COM1_PORTS = range(COM1, COM1 + 8)
_IER, _FIFO, _LCR, _MCR, _LSR, _MSR = COM1_PORTS[1:7]
_MOUSE_VECTOR = 0x33 * 4
_SERVE_IRQS: Op = ("wait", 0.001)  # or a tick from before the case would count in its first wait
_TEXT_MODE: Op = ("int", 0x10, {"ax": 3}, {})


class ProbedHardware(NamedTuple):
    uart: int  # the port address of the UART that RPROBE talks through
    has_scratch: bool
    # Ops that put these two back after a case. There are none if cases may not use the device.
    mouse_as_found: tuple[Op, ...]
    com1_as_found: tuple[Op, ...]


def survey(remote: Remote) -> ProbedHardware:
    has_scratch = SCRATCH[0] in remote.free_memory and SCRATCH[-1] in remote.free_memory
    return ProbedHardware(remote.uart, has_scratch, _mouse_as_found(remote), _com1_as_found(remote))


def before(ops: Sequence[Op], equipment: ProbedHardware) -> list[Op]:
    """Ops that reset what a case uses. RPROBE itself resets the keyboard and system board."""
    steps = [] if _clears_screen(ops[0]) else [_TEXT_MODE]
    if equipment.has_scratch and any(map(uses_scratch, ops)):
        steps += [("write", SCRATCH[0], b"\0"), ("copy", SCRATCH[1], SCRATCH[0], len(SCRATCH) - 1)]
    if any(map(_uses_com1, ops)):
        steps += _set_com1(divisor=1, lcr=0x03, mcr=0, fifo=0)
    return [*steps, _SERVE_IRQS]


def after(ops: Sequence[Op], equipment: ProbedHardware) -> list[Op]:
    steps = [*equipment.mouse_as_found] * any(op[:2] == ("int", 0x33) for op in ops)
    return steps + [*equipment.com1_as_found] * any(map(_uses_com1, ops))


def _mouse_as_found(remote: Remote) -> tuple[Op, ...]:
    vector = remote.run([("read", _MOUSE_VECTOR, bytes(4))])[0][2]
    if not any(vector) or _call_mouse(remote, 0x00, "ax") != {"ax": 0xFFFF}:
        return ()
    sensitivity = _call_mouse(remote, 0x1B, "bx", "cx", "dx")  # a reset does not put it back
    return ("int", 0x33, {"ax": 0x00}, {}), ("int", 0x33, {"ax": 0x1A, **sensitivity}, {})


def _call_mouse(remote: Remote, function: int, *names: str) -> dict[str, int]:
    (answered,) = remote.run([("int", 0x33, {"ax": function}, dict.fromkeys(names, (0, 0xFFFF)))])
    return {name: value for name, (value, _) in answered[3].items()}


def _com1_as_found(remote: Remote) -> tuple[Op, ...]:
    if remote.uart >> 8 == COM1 >> 8:  # COM3 shares COM1's interrupt
        return ()
    ier, iir, lcr, mcr = _read_ports(remote, [_look(port) for port in (_IER, _FIFO, _LCR, _MCR)])
    if ier or iir & 0x30:  # a driver is using it, or there is none
        return ()
    ops = [("out", _LCR, DLAB | lcr), _look(COM1), _look(_IER), ("out", _LCR, lcr)]
    low, high = _read_ports(remote, ops)
    return tuple(_set_com1(high << 8 | low, lcr, mcr, fifo=iir >> 7))


def _set_com1(divisor: int, lcr: int, mcr: int, fifo: int) -> list[Op]:
    settings = [(_LCR, DLAB), (COM1, divisor & 0xFF), (_IER, divisor >> 8), (_LCR, 0x03), (_IER, 0)]
    settings += [(_FIFO, 0x07), (_FIFO, fifo), (_MCR, mcr)]
    # Reading these ends whatever the chip was still asking for.
    readings = [_look(port) for port in (_LSR, COM1, _FIFO, _MSR)]
    return [*(("out", *setting) for setting in settings), *readings, ("out", _LCR, lcr)]


def _look(port: int) -> Op:
    return "in", port, 0, 0xFF


def _read_ports(remote: Remote, ops: list[Op]) -> list[int]:
    return [op[2] for op in remote.run(ops) if op[0] == "in"]


def _clears_screen(op: Op) -> bool:
    return op[:2] == ("int", 0x10) and given(op[2]).ax < 0x80


def _uses_com1(op: Op) -> bool:
    return op[0] in ("in", "out") and op[1] in COM1_PORTS


def uses_scratch(op: Op) -> bool:
    match op:
        case "read" | "write", address, _:
            return address in SCRATCH
        case "copy", to, source, _:
            return to in SCRATCH or source in SCRATCH
        case "int", _, inputs, _:
            return inputs.get("es", 0) << 4 in SCRATCH
    return False
