"""Monte Carlo's machine and `retro term`'s, joined by a null-modem cable on one virtual clock."""

import random

import numpy as np

from hal import Line, Machine, Mouse, null_modem
from hal.hosts.mirror import Mirror
from hal.hosts.terminal import TerminalHost
from hal.lines.filter import Filter
from hal.screens.probe import Terminal
from tools.benchmark.figures import BenchmarkError
from tools.benchmark.script import Script, middle_of

TERMINAL = Terminal(True, "cp437", 25, mouse=True)

_STEP, _QUIET, _PATIENCE = 0.01, 0.5, 300  # seconds


class _Noisy(Filter):
    """Corrupts, drops or inserts that share of the bytes that are sent."""

    def __init__(self, inner: Line, share: float, chance: random.Random) -> None:
        super().__init__(inner)
        self._share, self._chance = share, chance

    def encode(self, data: bytes) -> bytes:
        sent, chance = bytearray(), self._chance
        for byte in data:
            if chance.random() < self._share:
                wrong = byte ^ chance.randrange(1, 256)
                sent.extend(chance.choice([[wrong], [], [wrong, byte]]))
            else:
                sent.append(byte)
        return bytes(sent)


class Link:
    def __init__(self, baud: int | None, noise: float, seed: int) -> None:
        chance = random.Random(seed)
        self.line, far = (_Noisy(end, noise, chance) if noise else end for end in null_modem(baud))
        self.pc = Machine()
        self._far_pc = Machine(far, mouse=False, clock=self.pc.clock)
        self._terminal = TerminalHost(self._far_pc, "cable")
        self._mirror = Mirror(self.pc, self.line, "tiles", TERMINAL)
        self.pc.scheduler.before_input.append(lambda: self._far_pc.scheduler.wait(0))
        self.complete_at = 0.0  # when the terminal's picture last changed

    def click(self, target: int | str) -> Script:
        for buttons in 1, 0:
            self._far_pc.post(Mouse(*middle_of(target), buttons))
            yield from self.run(0.1 * buttons)

    def run(self, seconds: float) -> Script:
        for _ in range(round(seconds / _STEP)):
            pictures = self._terminal.tiles.pictures
            yield _STEP
            if self._terminal.tiles.pictures != pictures:
                self.complete_at = self.pc.now

    def settle(self) -> Script:
        """Until both ends have been at rest for a while, and show the same picture."""
        for _ in range(round(_PATIENCE / _QUIET)):
            before = self.pc.ega.changes, self.line.bytes_sent
            yield from self.run(_QUIET)
            busy = self._terminal.tiles.is_busy or not self._mirror.screen.settled
            if not busy and before == (self.pc.ega.changes, self.line.bytes_sent):
                here, there = (end.frame(pointer=False) for end in (self.pc, self._terminal))
                if np.array_equal(here.indices, there.indices):
                    return
        raise BenchmarkError("the terminal's picture did not become exact")
