"""Drawing into the EGA's planes, and turning the planes into a picture."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

from games.kit.local.canvas import HEIGHT, WIDTH
from games.montecarlo.rules import Game
from games.montecarlo.screen import Screen
from hal import Machine
from tools.benchmark.figures import FRAME_MS, BenchmarkError, Figure
from tools.benchmark.release import beside_release, printed_number

_ROUNDS = 300
_DOTS = np.unpackbits(np.arange(256, dtype=np.uint8)).view(np.uint64)
_DOTS_BY_PLANE = [_DOTS << np.uint64(plane) for plane in range(4)]

# Each pixel is drawn as a DOS program would: set the bit mask, read to load the latches, write.
_PIXELS = """
import time
from hal import Machine

pc = Machine()
pc.interrupt(0x10, ax=0x0010)
pc.outw(0x3CE, 0x0205)
dots = [(x, y, bytes([(x + y) % 16])) for y in range(32) for x in range(640)]
began = time.process_time()
for x, y, colour in dots:
    address = 0xA0000 + 80 * y + (x >> 3)
    pc.outw(0x3CE, 0x8000 >> (x & 7) | 8)
    pc.read(address, 1)
    pc.write(address, colour)
seconds = time.process_time() - began
assert all(pc.interrupt(0x10, ah=0x0D, cx=x, dx=y).al == colour[0] for x, y, colour in dots[::97])
print(1e6 * seconds / len(dots))
"""


def measure(scratch: Path) -> Iterator[Figure]:
    pc = Machine()
    screen = Screen(pc, lcd=False)
    screen.scene.lay(Game.start(1).table)

    def spoil() -> None:
        """Show another scene, so that the next redraw must write every scan line again."""
        screen.scene.is_title = True
        screen.stage.show()
        screen.scene.is_title = False
        screen.scene.number += 1

    _, redraw = _milliseconds(spoil, screen.stage.show)

    pc.interrupt(0x33, ax=2)  # The floors draw no pointer.
    planes = [np.frombuffer(plane, np.uint8)[: WIDTH * HEIGHT // 8] for plane in pc.ega.planes]
    floors = (lambda: _by_table(planes)), (lambda: _by_unpacking(planes))
    if any(floor().tobytes() != pc.frame().indices.tobytes() for floor in floors):
        raise BenchmarkError("the floor does not give the same picture")
    ours, *bare = _milliseconds(pc.frame, *floors)
    yield Figure("Scan-out of 640x350 to indices", ours, "ms", ("numpy", min(bare)), most_ratio=2)
    yield Figure("Redrawing the whole table through the bus", redraw, "ms", most=FRAME_MS)

    ours, release = beside_release(
        scratch, lambda tree: printed_number(scratch, tree, _PIXELS), release="0.1.0"
    )
    yield Figure("A pixel through ports and latches", ours, "µs", release, most_ratio=1 / 3)


def _milliseconds(*actions: Callable[[], object]) -> list[float]:
    """The median time of each action. They take turns, so that all meet the same load."""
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
