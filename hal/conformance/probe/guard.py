"""Why a case must not run on the probed PC, judged from its ops alone.

Only what is known to be harmless is let through. A real PC has a monitor that the wrong sync can
burn, disks, and a DOS in its memory, and an unknown port or call could reach any of them.
"""

from hal.conformance.probe import calls, coding
from hal.conformance.probe.equipment import (
    COM1_PORTS,
    SCRATCH,
    ProbedHardware,
    before,
    uses_scratch,
)
from hal.conformance.probe.reasons import Reason
from hal.conformance.vectors import Case, Op

_NEEDS = {
    **dict.fromkeys(("key", "mouse"), Reason.INPUT),
    **dict.fromkeys(("pixels", "pitch"), Reason.SENSES),
    **dict.fromkeys(("far-write", "far-read", "far-set", "far-sees", "ends"), Reason.OWN_PORT),
    **dict.fromkeys(("int", "called"), Reason.HANDLER),
}
_MEGABYTE = 1 << 20
# Besides buffers and video memory: the shift flags, the cursors and the ticks, in the BIOS's data.
_WRITABLE = (
    SCRATCH,
    range(0xA0000, 0xC0000),
    range(0x417, 0x419),
    range(0x450, 0x460),
    range(0x46C, 0x471),
)
_EMPTY_KEY_BUFFER = ("copy", 0x41A, 0x41C, 2)

# For each index port, the registers that have no bearing on the sync or the dot clock.
_HARMLESS_REGISTERS = {
    0x3C4: {2, 3, 4},
    0x3CE: {*range(9)},
    0x3D4: {*range(0x08, 0x10), 0x13, 0x14, 0x18},
}
_VIDEO_PORTS = range(0x3B0, 0x3E0)
_PLAIN_OUTPUTS = {0x21, 0x42, 0x61, 0x3C0, 0x3C7, 0x3C8, 0x3C9}
_PLAIN_INPUTS = {
    0x20,
    0x21,
    0x40,
    0x42,
    0x60,
    0x61,
    0x64,
    *range(0x3C0, 0x3D0),
    0x3D4,
    0x3D5,
    0x3DA,
}
_ICW1, _POLL = 0x10, 0x0C
_LATCH_0, _READ_BACK = 0x00, 0xC0
_PUT_SCAN_CODE = 0xD2
_CONTROLLER_QUESTIONS = {0x20, 0xAB}  # the command byte; the test of the interface
_KEYBOARD_COMMANDS = {0xED, 0xEE, 0xF2, 0xF3, 0xF4, 0xFF}
_LAST_SCAN_CODE = 0xE1  # an old controller would pass a higher one to the keyboard as a command
_DRASTIC_KEYS = {0x37, 0x53, 0x54}  # Print Screen, the Del of Ctrl-Alt-Del, SysReq


def why_not(case: Case, equipment: ProbedHardware) -> tuple[Reason, str] | None:
    """The reason, and the op that gives it; None if the case may run."""
    guard = _Guard(equipment)
    for place, op in enumerate(case.ops):
        if reason := guard.judge(op):
            return reason, f"op {place}, {_shown(op)}"
    if case.rgb_sha256:
        return Reason.SENSES, "last frame"
    if not coding.fits([*before(case.ops, equipment), *case.ops]):
        return Reason.TOO_LARGE, f"{len(case.ops)} ops"
    return None


def _shown(op: Op) -> str:
    if op[0] == "int":
        return f"INT {op[1]:02X}h AX={coding.given(op[2]).ax:04X}h"
    return f"{op[0]} {op[1]:X}h" if op[0] in ("in", "out", "read", "write", "copy") else str(op[0])


class _Guard:
    """Follows the ops in order, because what a byte does depends on those before it."""

    def __init__(self, equipment: ProbedHardware) -> None:
        self._equipment = equipment
        self._indexes: dict[int, int] = {}
        self._puts_scan_code = False

    def judge(self, op: Op) -> Reason | None:
        if op[:2] == ("int", 0x14):
            return Reason.OWN_PORT
        if not coding.is_possible(op):
            return _NEEDS[op[0]]
        if uses_scratch(op) and not self._equipment.has_scratch:
            return Reason.NO_SCRATCH
        if op[0] in ("int", "wait"):
            self._indexes.clear()  # the BIOS or a mouse driver may select other registers
        match op:
            case "in" | "out", port, *_ if port & ~7 == self._equipment.uart:
                return Reason.OWN_PORT
            case "in" | "out", port, *_ if port in COM1_PORTS:
                return None if self._equipment.com1_as_found else Reason.NO_COM1
            case "in", port, _, _:
                return None if port in _PLAIN_INPUTS else Reason.UNKNOWN
            case "out", port, value:
                return self._video(port, value) if port in _VIDEO_PORTS else self._out(port, value)
            case "read", address, data:
                return Reason.MEMORY if address + max(len(data), 1) > _MEGABYTE else None
            case "write", address, data:
                return _written(address, len(data))
            case "copy", to, source, count if op != _EMPTY_KEY_BUFFER:
                return Reason.MEMORY if source + max(count, 1) > _MEGABYTE else _written(to, count)
            case "int", 0x33, _, _ if not self._equipment.mouse_as_found:
                return Reason.NO_MOUSE
            case "int", number, inputs, _:
                return calls.why_not(number, coding.given(inputs))
        return None

    def _video(self, port: int, value: int) -> Reason | None:
        if port in _HARMLESS_REGISTERS:
            self._indexes[port] = value
            return None
        is_harmless = self._indexes.get(port - 1) in _HARMLESS_REGISTERS.get(port - 1, ())
        return None if is_harmless or port in _PLAIN_OUTPUTS else Reason.MONITOR

    def _out(self, port: int, value: int) -> Reason | None:
        if port == 0x20:
            # ICW1 moves the vectors. A poll puts an IRQ in service, which holds RPROBE's back.
            return Reason.OWN_PORT if value & _ICW1 or value & _POLL == _POLL else None
        if port in (0x40, 0x41, 0x43):
            is_for_counter_2 = value >> 6 == 2 or value & 0xC7 == _READ_BACK
            is_harmless = port == 0x43 and (is_for_counter_2 or value == _LATCH_0)
            return None if is_harmless else Reason.TIMER
        if port == 0x64:
            self._puts_scan_code = value == _PUT_SCAN_CODE
            return None if self._puts_scan_code or value in _CONTROLLER_QUESTIONS else Reason.KEYS
        if port == 0x60:
            is_scan_code, self._puts_scan_code = self._puts_scan_code, False
            if is_scan_code:
                return Reason.KEYS if value in _DRASTIC_KEYS or value > _LAST_SCAN_CODE else None
            return None if value < 0x80 or value in _KEYBOARD_COMMANDS else Reason.KEYS
        return None if port in _PLAIN_OUTPUTS else Reason.UNKNOWN


def _written(address: int, count: int) -> Reason | None:
    is_inside = any(address in span and address + count <= span.stop for span in _WRITABLE)
    return None if is_inside else Reason.MEMORY
