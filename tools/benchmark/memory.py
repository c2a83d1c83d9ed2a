"""Resident memory of one process that plays game after game in the EGA view."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from games.kit.call import Call
from games.montecarlo import play, store
from games.montecarlo.rules import SIDE
from hal import Key, Machine
from tools.benchmark.figures import BenchmarkError, Figure
from tools.benchmark.processes import megabytes, new_folder, python
from tools.benchmark.script import Script, perform, played_greedily

_MODULE = "tools.benchmark.memory"


def measure(scratch: Path, few: int = 100, many: int = 1000) -> Iterator[Figure]:
    # Compiling leaves free memory behind, in which a leak could hide: a first run does that.
    for games in 1, many:
        with python(scratch, "-m", _MODULE, new_folder(scratch), games) as child:
            sizes = [float(line) for line in child.communicate()[0].split()]
        if child.returncode:
            raise BenchmarkError("the games were not played to their ends")
    name, earlier = f"Memory after {many:,} games", (f"after {few}", sizes[few - 1])
    yield Figure(name, sizes[-1], "MB", earlier, most_ratio=1.1)


def _games(pc: Machine, numbers: range) -> Script:
    """By keys, typed ahead, which hurries the animations. Prints the size after each game."""
    for number in numbers:
        if number != numbers[0]:
            pc.post(*map(Key.of, ["#", *str(number), "enter"]))
        for move in played_greedily(number).moves:
            keys = "".join(f"{place // SIDE + 1}{place % SIDE + 1}" for place in move or ())
            pc.post(*map(Key.of, keys or "d"))
        pc.post(Key.of("escape"))
        while pc.scheduler.events:
            yield 1
        yield 5
        pc.frame()
        print(megabytes(os.getpid(), "VmRSS"))
    pc.post(Key.of("n"))  # a lost game counts once it is left
    yield 1


def _play(data: Path, count: int) -> None:
    pc, numbers = Machine(), range(1, count + 1)
    Call(data=data).connect(pc)
    perform(pc, lambda: play.main(pc, play.Switches(deal=numbers[0])), _games(pc, numbers))
    with store.open_store(data) as file:
        scores = store.PlayerRecord(file, play.DEFAULT_PLAYER).statistics().scores
    if scores != [score for n in numbers if (score := played_greedily(n).table.score)]:
        sys.exit("the scores on file are not those of the games")


if __name__ == "__main__":
    _play(Path(sys.argv[1]), int(sys.argv[2]))
