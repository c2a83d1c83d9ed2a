"""What a test costs: a whole game of Monte Carlo by the driver, from its start to its exit."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from games.montecarlo.rules import Game
from games.montecarlo.solver import STEPS_IN_A_GAME, solve
from retro.testing import start
from tools.benchmark.figures import Figure
from tools.benchmark.script import middle_of

_DEAL = 1


def measure(scratch: Path, rounds: int = 5) -> Iterator[Figure]:
    moves = solve(Game.start(_DEAL).table, STEPS_IN_A_GAME).moves

    def play() -> tuple[float, float]:
        """By mouse, in graphics, with the whole show after the win."""
        began = time.process_time()
        with start("mc", "--deal", _DEAL) as game:
            for move in moves:
                for target in move or ["deal"]:
                    game.click(*middle_of(target))
            game.wait_for("Every card is gone!")
            game.press("q")
            game.wait_for_exit()
        return time.process_time() - began, game.pc.now

    seconds, played = map(median, zip(*(play() for _ in range(rounds)), strict=True))
    name = "Driver: a whole game of Monte Carlo"
    yield Figure(name, seconds, "s", ("the machine's time", played), most=2)
