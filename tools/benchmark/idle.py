"""CPU while Monte Carlo waits for the player, beside DOSBox during the same seconds."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from games.montecarlo import play, store
from games.montecarlo.rules import Game
from tools.benchmark.figures import Figure
from tools.benchmark.peer import dosbox_polling
from tools.benchmark.processes import RETRO, cpu_seconds, new_folder, python
from tools.benchmark.xserver import x_server

_SETTLE_SECONDS, _SECONDS = 3, 10


def measure(scratch: Path) -> Iterator[Figure]:
    # A game that resumes is silent, where a new one sounds as it deals.
    resumed, dealt = new_folder(scratch), new_folder(scratch)
    with store.open_store(resumed) as file:
        store.PlayerRecord(file, play.DEFAULT_PLAYER).keep(store.new_ticket(), Game.start(1))
    with ExitStack() as running:
        peer_server = running.enter_context(x_server(scratch))
        children = [running.enter_context(dosbox_polling(scratch, peer_server.display))]
        for data in resumed, dealt:
            server = running.enter_context(x_server(scratch))
            game = python(
                scratch, *RETRO, "mc", "--deal", 1, "--data", data, display=server.display
            )
            children.append(running.enter_context(game))
            server.await_picture()
            server.point(320, 175)
            server.last_change(server.look(), quiet=0.5)
        time.sleep(_SETTLE_SECONDS)
        before = [cpu_seconds(child.pid) for child in children]
        time.sleep(_SECONDS)
        peer, *ours = (
            100 * (cpu_seconds(child.pid) - used) / _SECONDS
            for child, used in zip(children, before, strict=True)
        )
    for when, share in zip(("before any sound", "after a sound"), ours, strict=True):
        name = f"CPU while Monte Carlo waits, {when}"
        yield Figure(name, share, "% of a core", ("DOSBox", peer), most_ratio=1 / 5)
