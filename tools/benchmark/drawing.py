"""The two halves of a frame: the table into the EGA's planes, and the planes out to a picture."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

from games.kit.local.canvas import HEIGHT, WIDTH
from games.montecarlo.art import load_art
from games.montecarlo.ega_view import EgaView
from games.montecarlo.rules import Game
from games.montecarlo.scene import Scene
from games.montecarlo.store import Options
from hal import Machine
from tools.benchmark.figures import FRAME_MS, BenchmarkError, Figure

_ROUNDS = 300
_DOTS = np.unpackbits(np.arange(256, dtype=np.uint8)).view(np.uint64)
_DOTS_BY_PLANE = [_DOTS << np.uint64(plane) for plane in range(4)]


def measure(scratch: Path) -> Iterator[Figure]:
    pc = Machine()
    view = EgaView(pc, load_art(scratch)[0], lcd=False)
    title, table = Scene(Options(), "Player", is_title=True), Scene(Options(), "Player")
    table.lay(Game.start(1).table)

    def spoil() -> None:
        """So that nothing drawn before can be kept, and every scan line is written again."""
        view.draw(title)
        table.number += 1

    _, redraw = _milliseconds(spoil, lambda: view.draw(table))

    planes = [np.frombuffer(plane, np.uint8)[: WIDTH * HEIGHT // 8] for plane in pc.ega.planes]
    floors = (lambda: _by_table(planes)), (lambda: _by_unpacking(planes))
    if any(floor().tobytes() != pc.frame().indices.tobytes() for floor in floors):
        raise BenchmarkError("the floor does not give the same picture")
    ours, *bare = _milliseconds(pc.frame, *floors)
    yield Figure("Scan-out of 640x350 to indices", ours, "ms", ("numpy", min(bare)), most_ratio=2)
    yield Figure("Redrawing the whole table through the bus", redraw, "ms", most=FRAME_MS)


def _milliseconds(*actions: Callable[[], object]) -> list[float]:
    """The median of each. They take turns, so that all meet the same load."""
    times: list[list[float]] = [[] for _ in actions]
    for _ in range(_ROUNDS):
        for action, taken in zip(actions, times, strict=True):
            began = time.perf_counter()
            action()
            taken.append(time.perf_counter() - began)
    return [1000 * median(taken) for taken in times]


def _by_table(planes: list[NDArray[np.uint8]]) -> NDArray[np.uint64]:
    words, *others = (dots.take(plane) for dots, plane in zip(_DOTS_BY_PLANE, planes, strict=True))
    for other in others:
        words |= other
    return words


def _by_unpacking(planes: list[NDArray[np.uint8]]) -> NDArray[np.uint8]:
    indices = np.unpackbits(planes[3])
    for plane in planes[2::-1]:
        indices += indices
        indices |= np.unpackbits(plane)
    return indices
