"""Carry out a case on a new machine, and report the first result that differs.

The machine may be somebody else's, so only the public methods of `Machine` are used.
"""

import hashlib
from collections.abc import Callable
from types import SimpleNamespace

from hal import Machine, Mouse, Quit, Registers, null_modem
from hal.clock import RealClock
from hal.conformance.vectors import LONGEST_CASE, Case, Op
from hal.lines.line import Line

PITCH_TOLERANCE = 0.001
MOST_REAL_SECONDS = 120  # A case is a program, and could otherwise compute for days.
_RATE = 44_100
_SILENCE = 1e-4

NewMachine = Callable[[Line], Machine]


class Mismatch(Exception):
    pass


class Overdue(BaseException):
    """Raised inside a case to stop it. The machine's own `except Exception` lets it through."""


def first_mismatch(case: Case, new_machine: NewMachine = Machine) -> str | None:
    where, stopwatch = "making the machine", RealClock()
    try:
        bench = Bench(case.baud, new_machine)
        for place, op in enumerate(case.ops):
            where = f"op {place}, {op[0]}"
            if stopwatch.now() > MOST_REAL_SECONDS:
                raise Mismatch(f"still running after {MOST_REAL_SECONDS} real seconds")
            bench.perform(op)
        if case.rgb_sha256:
            where = "last frame"
            picture = bench.pc.frame().rgb()
            _expect("shape", picture.shape, case.shape)
            _expect("SHA-256", hashlib.sha256(picture.tobytes()).hexdigest(), case.rgb_sha256)
    except (Mismatch, Overdue) as mismatch:
        return f"{where}: {mismatch}"
    except (Exception, Quit, SystemExit) as error:  # a crash fails only this case
        return f"{where}: raised {error!r}"
    return None


def first_difference(case: Case, answered: Case) -> str | None:
    """The same report, where `answered` holds what another PC gave as its expected values."""
    for place, (op, seen) in enumerate(zip(case.ops, answered.ops, strict=True)):
        try:
            if op[0] == "in":
                _expect_port(op[1], seen[2], op[2])
            elif op[0] == "read":
                _expect_bytes(f"{op[1]:X}h", seen[2], op[2])
            elif op[0] == "int":
                values = SimpleNamespace(**{name: value for name, (value, _) in seen[3].items()})
                _expect_registers(_call(op[1], op[2]), values, op[3])
        except Mismatch as mismatch:
            return f"op {place}, {op[0]}: {mismatch}"
    return None


def pitch(pc: Machine, seconds: float = 0.5) -> float:
    """The strongest frequency in what the speaker has just played; 0 for silence."""
    import numpy as np

    samples = pc.sound(seconds, _RATE)
    if np.abs(samples).max() < _SILENCE:
        return 0.0
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 4 * len(samples)))
    peak = int(spectrum[1:-1].argmax()) + 1
    # A parabola through the three highest bins finds the summit between them.
    below, top, above = np.log(spectrum[peak - 1 : peak + 2])
    summit = peak + (below - above) / (2 * (below - 2 * top + above))
    return float(summit / (4 * seconds))


class Bench:
    """A machine with a null-modem cable, whose far end the ops work."""

    def __init__(self, baud: int | None, new_machine: NewMachine) -> None:
        near, self._far = null_modem(baud)
        self.pc = pc = new_machine(near)
        self._seconds = 0.0
        self._calls: list[Registers] = []
        self._ops: dict[str, Callable[..., object]] = {
            # Each method is looked up late, so a machine that lacks one fails only its cases.
            "out": lambda port, value: pc.outb(port, value),
            "in": self._in,
            "write": lambda at, data: pc.write(at, data),
            "read": lambda at, data: _expect_bytes(f"{at:X}h", pc.read(at, len(data)), data),
            "int": self._interrupt,
            "copy": lambda to, source, count: pc.copy(to, source, count),
            "wait": self._wait,
            "key": lambda key: pc.post(key),
            "mouse": lambda *state: pc.post(Mouse(*state)),
            "called": self._called,
            "pixels": self._pixels,
            "pitch": self._pitch,
            "far-write": self._far.write,
            "far-read": lambda data: _expect_bytes("the far end", self._far.read(1 << 20), data),
            "far-set": self._set_signal,
            "far-sees": self._expect_signal,
            "ends": self._ends,
        }

    def perform(self, op: Op) -> None:
        self._ops[op[0]](*op[1:])

    def _wait(self, seconds: float) -> None:
        self._seconds += seconds
        if self._seconds > LONGEST_CASE:
            raise Mismatch(f"still waiting after {LONGEST_CASE} emulated seconds")
        self.pc.wait(seconds)

    def _in(self, port: int, value: int, mask: int) -> None:
        _expect_port(port, self.pc.inb(port) & mask, value)

    def _interrupt(
        self, number: int, inputs: dict[str, int], outputs: dict[str, tuple[int, int]]
    ) -> None:
        inputs = dict(inputs)
        if inputs.pop("routine", 0):
            inputs["es"], inputs["dx"] = self.pc.far_pointer(self._note_call)
        regs = self.pc.interrupt(number, **inputs)
        _expect_registers(_call(number, inputs), regs, outputs)

    def _note_call(self, regs: Registers) -> None:
        self._calls.append(regs)

    def _called(self, expected: list[dict[str, tuple[int, int]]]) -> None:
        calls, self._calls = self._calls, []
        _expect("the number of calls", len(calls), len(expected))
        for regs, outputs in zip(calls, expected, strict=True):
            _expect_registers("the routine's", regs, outputs)

    def _pixels(self, x: int, y: int, rgb: bytes) -> None:
        row = self.pc.frame().rgb()[y : y + 1, x:].tobytes()
        _expect_bytes(f"the pixels from ({x}, {y})", row[: len(rgb)], rgb)

    def _pitch(self, hertz: float) -> None:
        heard = pitch(self.pc)
        if abs(heard - hertz) > hertz * PITCH_TOLERANCE:
            raise Mismatch(f"heard {heard:.2f} Hz, expected {hertz} Hz")

    def _set_signal(self, name: str, level: int) -> None:
        (self._far.set_dtr if name == "dtr" else self._far.set_rts)(bool(level))

    def _expect_signal(self, name: str, level: int) -> None:
        _expect(name.upper(), int(self._far.carrier if name == "dcd" else self._far.cts), level)

    def _ends(self, name: str, op: Op) -> None:
        try:
            self.perform(op)
        except Quit as end:
            _expect("the end", type(end).__name__, name)
        else:
            raise Mismatch(f"the program went on, expected {name}")


def _expect(what: str, got: object, expected: object) -> None:
    if got != expected:
        raise Mismatch(f"{what} gave {got}, expected {expected}")


def _expect_port(port: int, got: int, expected: int) -> None:
    _expect(f"port {port:X}h", f"{got:02X}h", f"{expected:02X}h")


def _expect_bytes(what: str, got: bytes, expected: bytes) -> None:
    if got != expected:
        pairs = enumerate(zip(got, expected, strict=False))
        at = next((at for at, (a, b) in pairs if a != b), min(len(got), len(expected)))
        shown = (data[at : at + 16].hex() or "nothing" for data in (got, expected))
        _expect(f"{what}, from byte {at},", *shown)


def _call(number: int, inputs: dict[str, int]) -> str:
    return f"INT {number:02X}h AX={Registers(**inputs).ax:04X}h"


def _expect_registers(what: str, regs: object, outputs: dict[str, tuple[int, int]]) -> None:
    for name, (value, mask) in outputs.items():
        _expect(f"{what} {name.upper()}", f"{getattr(regs, name) & mask:04X}h", f"{value:04X}h")
