"""Playing a game in this process, on the virtual clock, from a generator."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from games.kit.local.canvas import CELL_HEIGHT, CELL_WIDTH
from games.montecarlo.layouts import GRAPHICS
from games.montecarlo.rules import SIDE, Game
from hal import Machine, Quit
from hal.host import Host
from tools.benchmark.figures import BenchmarkError

Script = Iterator[float]  # It acts, then yields the seconds for which the program is to run.


class _Performer(Host):
    def __init__(self, pc: Machine, script: Script) -> None:
        self._pc, self._script, self._due, self.has_finished = pc, script, 0.0, False

    def present(self) -> None:
        if self._pc.now >= self._due:
            if (seconds := next(self._script, None)) is None:
                self.has_finished = True
                raise Quit("the script has ended")
            self._due = self._pc.now + seconds

    def longest_sleep(self) -> float:
        return max(self._due - self._pc.now, 1e-6)


def perform(pc: Machine, program: Callable[[], object], script: Script) -> None:
    """Run the program until the script ends."""
    pc.scheduler.attach(performer := _Performer(pc, script))
    with suppress(Quit):
        program()
    if not performer.has_finished:
        raise BenchmarkError("the game ended before its script")


def played_greedily(number: int) -> Game:
    """The deal, played to its end by taking the first pair while there is one."""
    game = Game.start(number)
    while (pairs := game.table.pairs) or game.table.can_deal:
        game = game.after(pairs[0] if pairs else None)
    return game


def middle_of(target: int | str) -> tuple[int, int]:
    """The middle pixel of a place on the tableau, or of the side panel's button for an action."""
    if isinstance(target, int):
        box = GRAPHICS.box_of(target % SIDE, target // SIDE)
    else:
        box = GRAPHICS.buttons[target]
    return (
        (2 * box.column + box.width) * CELL_WIDTH // 2,
        (2 * box.row + box.height) * CELL_HEIGHT // 2,
    )
