"""The PC that runs RPROBE. It does any op that it is given; guard.py says which are safe."""

import struct
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate

from hal.chips.uart import CLOCK_BAUD
from hal.conformance.probe import coding
from hal.conformance.probe.link import LONGEST_PIECE, ProbeError, ProbeLink, crc
from hal.conformance.vectors import Op
from hal.lines.line import Line

VERSION = 1
HANG_SECONDS = 15.0  # beyond its waits, a case may take this long
_CALL_SECONDS = 0.02  # and this long for each call, because an XT's BIOS draws slowly
_SLOW_MOTION = 5  # an emulator's clock may run this many times too slowly
_ATTEMPTS = 8
_HELLO, _STATUS = struct.Struct("<5H"), struct.Struct("<HBH")
_FINISHED, _STOPPED = 0, 1


class Hang(Exception):
    """The op at this place did not end, and has been stopped."""

    def __init__(self, place: int) -> None:
        self.place = place


class Remote:
    def __init__(self, line: Line, patience: float) -> None:
        self._link = ProbeLink(line)
        self.greet(patience)

    def greet(self, patience: float) -> None:
        """Wait for RPROBE, and learn its port and which memory nothing uses."""
        reply = self._link.ask(b"H", patience=patience)
        if len(reply) != _HELLO.size or _HELLO.unpack(reply)[0] != VERSION:
            raise ProbeError("that RPROBE is of another version; get ours from retro dos-tools")
        _, uart, divisor, first_free, top = _HELLO.unpack(reply)
        self.uart: int = uart
        self.free_memory = range(first_free << 4, top << 4)
        self._link.baud = CLOCK_BAUD // max(divisor, 1)

    def quit(self) -> None:
        # If the reply is lost, RPROBE is no longer there to repeat it.
        with suppress(ProbeError):
            self._link.ask(b"Q", patience=0)

    def run(self, ops: Sequence[Op]) -> list[Op]:
        """Carry the ops out, and return them with what the PC saw as their expected values."""
        coded = [coding.encode(op) for op in ops]
        program = b"".join(coded) + coding.END
        seconds = HANG_SECONDS + sum(
            _SLOW_MOTION * op[1] if op[0] == "wait" else _CALL_SECONDS * (op[0] == "int")
            for op in ops
        )
        if (offset := self._execute(program, seconds)) is not None:
            ends = list(accumulate(map(len, coded)))
            raise Hang(min(bisect_right(ends, offset), len(ops) - 1))
        sizes = [coding.size_seen(op) for op in ops]
        seen = self._fetch(len(program), sum(sizes))
        return [
            coding.with_seen(op, seen[end - size : end])
            for op, size, end in zip(ops, sizes, accumulate(sizes), strict=True)
        ]

    def _execute(self, program: bytes, seconds: float) -> int | None:
        """The offset at which the program hung, or None if it came to its end."""
        link = self._link
        for _ in range(_ATTEMPTS):
            for at in range(0, len(program), LONGEST_PIECE):
                link.ask(b"L", struct.pack("<H", at) + program[at : at + LONGEST_PIECE])
            reply = link.ask_once(b"R", struct.pack("<HH", len(program), crc(program)), seconds)
            number, is_overdue = link.number, reply is None
            reply = reply or link.ask(b"S")  # this also stops the case
            if len(reply) != _STATUS.size:
                continue
            last_run, outcome, offset = _STATUS.unpack(reply)
            if last_run == number and outcome == _FINISHED:
                return None
            if last_run == number and outcome == _STOPPED and is_overdue:
                return int(offset)
            # The request was lost, the ops were damaged, or noise on the line stopped them.
        raise ProbeError("the line is too noisy to run a case; try a lower speed at both ends")

    def _fetch(self, start: int, size: int) -> bytes:
        seen = b""
        for at in range(0, size, LONGEST_PIECE):
            count = min(LONGEST_PIECE, size - at)
            seen += self._link.ask(b"F", struct.pack("<HH", start + at, count), count)
        if len(seen) != size:
            raise ProbeError("RPROBE's answers make no sense; copy it to that PC again")
        return seen
