"""Which pixels a line, an ellipse and a flood fill cover."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Places = NDArray[np.int64]

Span = tuple[int, int, int]  # row, first column, last column


def line(along: tuple[int, int], across: tuple[int, int], size: int) -> tuple[Places, Places]:
    """Bresenham's pixels. `along` is the longer axis, of which only 0 to `size` is wanted."""
    import numpy as np

    (first, last), (start, end) = (
        (along, across) if along[0] <= along[1] else (along[::-1], across[::-1])
    )
    steps = np.arange(max(first, 0), min(last + 1, size), dtype=np.int64)
    length = max(last - first, 1)
    return steps, start + (2 * (steps - first) * (end - start) + length) // (2 * length)


def ellipse(across: int, down: int, rows: range, filled: bool) -> Iterator[Span]:
    """Those of `rows` that an ellipse with these two radii covers. Its middle is 0, 0."""

    def reach(row: int) -> int:
        if abs(row) > down:
            return -1
        return min(int((across + 0.5) * (1 - (row / (down + 0.5)) ** 2) ** 0.5), across)

    for row in range(max(rows.start, -down), min(rows.stop, down + 1)):
        outer = reach(row)
        inner = 0 if filled else min(reach(abs(row) + 1) + 1, outer)
        yield row, -outer, -inner
        yield row, inner, outer


def flood(open_to_it: NDArray[np.bool_], x: int, y: int) -> Iterator[Span]:
    """The area that is joined to x, y by sides, and not by corners alone."""
    rows = [bytearray(row.tobytes()) for row in open_to_it]
    seeds = [(x, y)]
    while seeds:
        x, y = seeds.pop()
        if not rows[y][x]:
            continue
        first, end = rows[y].rfind(0, 0, x) + 1, rows[y].find(0, x) % (len(rows[y]) + 1)
        rows[y][first:end] = bytes(end - first)
        yield y, first, end - 1
        for near in {max(y - 1, 0), min(y + 1, len(rows) - 1)}:
            at = first
            while at >= 0 and (at := rows[near].find(1, at, end)) >= 0:
                seeds.append((at, near))
                at = rows[near].find(0, at, end)
