"""DOS's searches, whose time must grow only in step with the number of files."""

import time
from collections.abc import Iterator
from pathlib import Path

from hal.dos.disk.drive import Drive
from hal.dos.disk.searches import Searches
from tools.benchmark.figures import Figure
from tools.benchmark.processes import new_folder


def measure(scratch: Path) -> Iterator[Figure]:
    few, many = (_microseconds_a_file(new_folder(scratch), count) for count in (500, 5000))
    yield Figure("FindNext among 5,000 files, CPU", many, "µs", ("among 500", few), most_ratio=1.5)


def _microseconds_a_file(folder: Path, count: int) -> float:
    for number in range(count):
        (folder / f"{number}.PLR").touch()

    def search() -> float:
        began = time.process_time()
        assert len(Searches(Drive(folder)).all(("*.PLR",))) == count
        return time.process_time() - began

    return min(search() for _ in range(3)) / count * 1e6
