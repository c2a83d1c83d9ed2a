"""What a test costs: a minute of a DOS door that waits for a key, by the driver."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from retro.testing import start
from tools.benchmark.figures import Figure
from tools.benchmark.processes import new_folder

# INT 14h: open port 0, send a prompt, and then ask for its status until a key has come.
_POLLS = bytes.fromhex("31d2 b404 cd14 b83e01 cd14 b403 cd14 f6c401 74f7 c3")


def measure(scratch: Path) -> Iterator[Figure]:
    (door := new_folder(scratch) / "POLLS.COM").write_bytes(_POLLS)

    def minute() -> float:
        began = time.perf_counter()
        with start("run", "--door", door) as game:
            game.wait(60)
            game.press("space")
            game.wait_for_exit()
        return time.perf_counter() - began

    seconds = median(minute() for _ in range(5))
    yield Figure("Driver: a minute of a waiting DOS door", seconds, "s", ("real time", 60), most=1)
