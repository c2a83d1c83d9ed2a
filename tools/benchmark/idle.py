"""CPU while Monte Carlo waits for the player, beside DOSBox and the release in the same seconds."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from games.montecarlo import play, store
from games.montecarlo.rules import Game
from tools.benchmark.figures import BenchmarkError, Figure
from tools.benchmark.peer import dosbox_polling
from tools.benchmark.processes import PATIENCE, RETRO, ROOT, cpu_seconds, new_folder, python
from tools.benchmark.release import RELEASE, release_tree
from tools.benchmark.xserver import XServer, x_server
from tools.dosbox.launch import installed

_SETTLE_SECONDS, _SECONDS = 3, 10


def measure(scratch: Path) -> Iterator[Figure]:
    # A game that resumes is silent, where a new one sounds as it deals.
    resumed, dealt = new_folder(scratch), new_folder(scratch)
    with store.open_store(resumed) as file:
        store.PlayerRecord(file, play.DEFAULT_PLAYER).keep(store.new_ticket(), Game.start(1))
    with ExitStack() as running:
        peer_server = running.enter_context(x_server(scratch))
        children = [running.enter_context(dosbox_polling(scratch, peer_server.display))]
        games = [(resumed, ROOT), (dealt, ROOT)]
        games += [(new_folder(scratch), tree) for tree in filter(None, [release_tree(scratch)])]
        wayland = running.enter_context(_weston(scratch, running.enter_context(x_server(scratch))))
        command = *RETRO, "mc", "--deal", 1, "--data"
        children.append(
            running.enter_context(
                python(scratch, *command, new_folder(scratch), display="", tree=ROOT, **wayland)
            )
        )
        for data, tree in games:
            server = running.enter_context(x_server(scratch))
            game = python(scratch, *command, data, display=server.display, tree=tree)
            children.append(running.enter_context(game))
            server.await_picture()
            server.point(320, 175)
            server.last_change(server.look(), quiet=0.5)
        time.sleep(_SETTLE_SECONDS)
        if any(child.poll() is not None for child in children):
            raise BenchmarkError("a program ended before it was measured")
        before = [cpu_seconds(child.pid) for child in children]
        time.sleep(_SECONDS)
        peer, on_wayland, silent, sounded, *release = (
            100 * (cpu_seconds(child.pid) - used) / _SECONDS
            for child, used in zip(children, before, strict=True)
        )
    name, unit = "CPU while Monte Carlo waits", "% of a core"
    for when, share in ("before any sound", silent), ("after a sound", sounded):
        yield Figure(f"{name}, {when}", share, unit, ("DOSBox", peer), most_ratio=1 / 5)
    # Two runs of one program differ by up to a fifth.
    yield Figure(f"{name}, on Wayland", on_wayland, unit, ("X11", sounded), most_ratio=1.2)
    for share in release:
        yield Figure(f"{name}, beside the release", sounded, unit, (RELEASE, share), most_ratio=1.2)


@contextmanager
def _weston(scratch: Path, server: XServer) -> Iterator[dict[str, str]]:
    """A Wayland desktop on that X server, as the variables that lead to it."""
    folder = new_folder(scratch)
    variables = {"XDG_RUNTIME_DIR": str(folder), "WAYLAND_DISPLAY": "wayland"}
    command = (
        installed("weston"),
        "--backend=x11-backend.so",
        "--use-pixman",
        "--socket=wayland",
        "--width=1280",
        "--height=1024",
    )
    with subprocess.Popen(
        command,
        env={"DISPLAY": server.display, "XDG_RUNTIME_DIR": str(folder)},
        stderr=subprocess.DEVNULL,
    ) as weston:
        try:
            deadline = time.monotonic() + PATIENCE
            while not (folder / "wayland").exists():
                if time.monotonic() > deadline:
                    raise BenchmarkError("weston did not start")
                time.sleep(0.05)
            server.await_picture()
            yield variables | {"SDL_VIDEODRIVER": "wayland"}
        finally:
            weston.terminate()
