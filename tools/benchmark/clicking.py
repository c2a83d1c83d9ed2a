"""A player who clicks at `retro term`, at the far end of the benchmark's cable."""

from hal import Machine, Mouse
from hal.screens.tiles.blocks import BlockStore
from tools.benchmark.figures import BenchmarkError
from tools.benchmark.script import Script, middle_of
from tools.cable import Cable, noisy

_STEP, _QUIET, _PATIENCE = 0.01, 0.5, 300  # seconds


class ClickedCable(Cable):
    def __init__(
        self, baud: int | None, noise: float, seed: int, store: BlockStore | None = None
    ) -> None:
        super().__init__(Machine(), baud, noisy(noise, seed) if noise else bytes)
        self.start_mirror().open_terminal(store)
        self.complete_at = 0.0  # when the terminal's picture last changed

    def click(self, target: int | str) -> Script:
        for buttons in 1, 0:
            self.far_pc.post(Mouse(*middle_of(target), buttons))
            yield from self.run(0.1 * buttons)

    def run(self, seconds: float) -> Script:
        for _ in range(round(seconds / _STEP)):
            pictures = self.terminal.tiles.pictures
            yield _STEP
            if self.terminal.tiles.pictures != pictures:
                self.complete_at = self.pc.now

    def settle(self) -> Script:
        """Until both ends have been at rest for a while, and show the same picture."""
        for _ in range(round(_PATIENCE / _QUIET)):
            before = self.pc.ega.changes, self.near.bytes_sent
            yield from self.run(_QUIET)
            busy = self.terminal.tiles.is_busy or not self.mirror.screen.settled
            if not busy and before == (self.pc.ega.changes, self.near.bytes_sent) and self.is_exact:
                return
        raise BenchmarkError("the terminal's picture did not become exact")
