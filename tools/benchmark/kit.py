"""Sprites and lines by the best public means, beside the release, whose best was the BIOS."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tools.benchmark.figures import FRAME_MS, Figure
from tools.benchmark.release import beside_release, printed_number

_SPRITES_A_FRAME = 400
# It prints the CPU time of one shape in µs, with that shape's share of showing the frame.
_PROGRAM = """
import time
import numpy as np
from hal import Machine

pc = Machine()
ball = np.where(np.hypot(*np.mgrid[-7.5:8, -7.5:8]) < 8, 12, 255).astype(np.uint8)
try:
    from games.kit.local import Canvas
except ImportError:
    pc.interrupt(0x10, ax=0x10)
    dots, frames, count = np.argwhere(ball != 255).tolist(), 1, 40
    def clear(): pass
    show = clear
    def sprite(x, y):
        for down, across in dots:
            pc.interrupt(0x10, ax=0x0C0C, cx=x + across, dx=y + down)
    def line(x, y):
        for x in range(640):
            pc.interrupt(0x10, ax=0x0C0C, cx=x, dx=y + (349 - 2 * y) * x // 639)
else:
    canvas, frames, count = Canvas(pc), 20, {count}
    clear, show = canvas.clear, canvas.show
    def sprite(x, y): canvas.blit(ball, x, y)
    def line(x, y): canvas.line(0, y, 639, 349 - y, 1 + x % 15)

began = time.process_time()
for frame in range(frames):
    clear()
    for number in range(count):
        {shape}((number * 37 + frame) % 624, (number * 53 + frame) % 334)
    show()
print((time.process_time() - began) / frames / count * 1e6)
"""


def measure(scratch: Path) -> Iterator[Figure]:
    def microseconds(shape: str, tree: Path) -> float:
        return printed_number(scratch, tree, _PROGRAM.format(shape=shape, count=_SPRITES_A_FRAME))

    ours, release = beside_release(scratch, partial(microseconds, "sprite"), 3, "0.1.0")
    name = f"A masked 16x16 sprite; the target is {_SPRITES_A_FRAME} a frame"
    yield Figure(name, ours, "µs", release, most=1000 * FRAME_MS / _SPRITES_A_FRAME)
    ours, release = beside_release(scratch, partial(microseconds, "line"), 3, "0.1.0")
    yield Figure("A line across the screen", ours, "µs", release, most_ratio=1 / 20)
