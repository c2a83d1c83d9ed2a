"""Nodes that run the same program take turns at its files, as they did on a PC with one CPU.

Doors look whether a file is there, and then make it or add to it, with no lock. Under a multitasker
that was nearly always safe, because nobody else ran in between. With a core for each node it is
not, and SHARE does not help. So a burst of file calls keeps the program's other nodes waiting.
"""

import math
from contextlib import suppress
from pathlib import Path

from hal.device import TimedDevice
from hal.dos.cpu import Cpu
from hal.dos.disk import sharing
from hal.dos.errors import Clash
from hal.machine import Machine

# A burst is over when the program sleeps, or makes no file call in so many instructions.
_SLEEP_SECONDS, _GAP_INSTRUCTIONS = 0.004, 30_000
_LONGEST_TURN = 1.0  # then a long job, such as a door's maintenance, goes on beside the others
_LONGEST_WAIT = 3.0  # for a node that has been suspended in its turn


class FileTurns(TimedDevice):
    def __init__(self, pc: Machine, cpu: Cpu) -> None:
        self._pc, self._cpu = pc, cpu
        self._held: sharing.Opening | None = None
        self._began: float | None = None  # when this burst did
        self._last_call = 0, 0.0  # the instructions and the sleep until then

    def note_file_call(self, program: Path | None) -> None:
        """At the start of a burst, wait until no other node of `program` is in one."""
        if self._began is None and program:
            deadline = self._pc.now + _LONGEST_WAIT
            while not self._take(program) and self._pc.now < deadline:
                self._pc.wait(_SLEEP_SECONDS)
            self._began = self._pc.now
        self._last_call = self._progress()

    def advance(self) -> None:
        if self._began is None:
            return
        (instructions, slept), before = self._progress(), self._last_call
        if instructions - before[0] > _GAP_INSTRUCTIONS or slept - before[1] > _SLEEP_SECONDS / 2:
            self.end_program()
        elif self._pc.now - self._began > _LONGEST_TURN:
            self._give_up()

    def longest_sleep(self) -> float:
        return math.inf if self._began is None else _SLEEP_SECONDS

    def end_program(self) -> None:
        self._began = None
        self._give_up()

    def _progress(self) -> tuple[int, float]:
        return self._cpu.pace.instructions(), self._pc.now - self._cpu.seconds_run()

    def _take(self, program: Path) -> bool:
        """The turn is a mark on the program's own file. If that has gone, there are no turns."""
        try:
            with sharing.gate(program.parent), suppress(OSError):
                self._held = self._held or sharing.Opening(program, sharing.TURN)
        except Clash:
            return False
        return True

    def _give_up(self) -> None:
        if self._held:
            self._held.close()
            self._held = None
