"""A mirrored program with RTERM at the far end, on one virtual clock."""

import numpy as np

from hal import Machine
from tools.benchmark.figures import BenchmarkError
from tools.benchmark.script import Script, middle_of
from tools.cable import Cable, Relay
from tools.dos.bare_pc import BarePc

_START_UP, _PATIENCE = 0.5, 300  # seconds
_QUIET = 0.4  # short enough to fit between two ticks of a game's clock


class BareCable(Cable):
    def __init__(self, pc: Machine, rterm: BarePc, relay: Relay = bytes) -> None:
        super().__init__(pc, rterm.baud, relay)
        self.rterm = rterm
        rterm.now = pc.now - _START_UP
        rterm.run_until(pc.now)
        self.start_mirror()

    def poll(self) -> None:
        self.rterm.run_until(self.pc.now)
        self.rterm.arriving += self.far.read(1 << 20)
        if self.rterm.sent:
            self.far.write(bytes(self.rterm.sent))
            self.rterm.sent.clear()

    @property
    def is_exact(self) -> bool:
        there = self.rterm.picture()
        return there is not None and np.array_equal(self.pc.frame(pointer=False).rgb(), there)

    def click(self, target: int | str) -> Script:
        for buttons in 1, 0:
            self.rterm.mouse(*middle_of(target), buttons)
        yield _QUIET

    def settle(self) -> Script:
        """Until both ends have been at rest for a while, and show the same picture."""
        for _ in range(round(_PATIENCE / _QUIET)):
            before = self.pc.ega.changes, self.near.bytes_sent, self.rterm.drawn_at
            yield _QUIET
            after = self.pc.ega.changes, self.near.bytes_sent, self.rterm.drawn_at
            if before == after and self.mirror.screen.settled and self.is_exact:
                return
        raise BenchmarkError("RTERM's picture did not become exact")
