"""From a real X button event to the last pixel that it changes, in a 1280x960 window."""

import random
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from games.montecarlo.art import pixels_of
from games.montecarlo.layouts import GRAPHICS
from games.montecarlo.rules import Game
from tools.benchmark.figures import FRAME_MS, BenchmarkError, Figure
from tools.benchmark.processes import RETRO, ROOT, new_folder, python
from tools.benchmark.release import RELEASE, release_tree
from tools.benchmark.script import middle_of
from tools.benchmark.xserver import XServer, x_server

_ROUNDS = 20
_DEAL = 1
_LEFT, _RIGHT = 1, 3
_QUIET_SECONDS = 0.08
_SETTLE_SECONDS = 9  # The cards are dealt, and the window's first hint has gone.


def measure(scratch: Path) -> Iterator[Figure]:
    ours, tree = _delays(scratch, ROOT), release_tree(scratch)
    theirs = _delays(scratch, tree) if tree else None
    for action, times in ours.items():
        for name, of in ("median", median), ("worst", max):
            peer = (RELEASE, of(theirs[action])) if theirs else None
            yield Figure(f"Click to pixels, {action}: {name}", of(times), "ms", peer, most=FRAME_MS)


def _delays(scratch: Path, tree: Path) -> dict[str, list[float]]:
    """The cards and Help lie in the same places in the release."""
    first, second = Game.start(_DEAL).table.pairs[0]
    delays = defaultdict(list)
    command = *RETRO, "mc", "--deal", _DEAL, "--data", new_folder(scratch)
    with x_server(scratch) as server, python(scratch, *command, display=server.display, tree=tree):
        server.await_picture()
        if GRAPHICS.clock:  # Its ticks are no answer to a click.
            server.ignore(*pixels_of(GRAPHICS.clock))
        time.sleep(_SETTLE_SECONDS)
        for _ in range(_ROUNDS):
            # A first card lights as the button goes down; all else happens as it comes up.
            delays["selecting a card"].append(_click(server, first, counts_down=True))
            delays["removing a pair"].append(_click(server, second))
            _click(server, second, _RIGHT)  # undo
            delays["opening Help"].append(_click(server, "help"))
            _click(server, "help", _RIGHT)
    return delays


def _click(
    server: XServer, target: int | str, button: int = _LEFT, counts_down: bool = False
) -> float:
    """Milliseconds until the screen has its last change."""
    server.point(*middle_of(target))
    for down in True, False:
        time.sleep(0.04 + random.random() / 50)  # so that it falls anywhere between two polls
        seen, began = server.look(), time.perf_counter()
        server.button(button, down)
        if down == counts_down:
            if (rested := server.last_change(seen, _QUIET_SECONDS)) is None:
                rested = server.last_change(seen, 1.0)
            if rested is None:
                raise BenchmarkError(f"a click on {target} changed nothing")
            delay = 1000 * (rested - began)
    return delay
