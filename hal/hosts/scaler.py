"""Enlarging a picture so that its pixels are sharp and all the same size.

Each output pixel takes the colours under it by area, so only the one that straddles the edge
between two source pixels is a mixture.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint32]
Box = tuple[slice, slice]  # rows, columns

_ALTERNATE_BYTES = np.uint32(0x00FF00FF)
_STEPS = 16
_BAND_GAP = 8  # changes this many rows apart are redrawn separately
_STRIP = 96  # output rows at a time, so that the work stays in the processor's cache


class Axis:
    """For each output pixel: the two source pixels under it, and the second one's share."""

    def __init__(self, source: int, target: int) -> None:
        starts = np.arange(target) * source
        self.first = starts // target
        spill = np.clip(starts + source - (self.first + 1) * target, 0, source)
        self.weight = ((spill * _STEPS + source // 2) // source).astype(np.uint32)
        self.second = np.minimum(self.first + (self.weight > 0), source - 1)
        self.whole_times = target // source if target % source == 0 else 0
        # Neighbours that are made alike form a run, and only its first is worked out.
        is_new = np.diff(self.first * 2 * _STEPS + self.weight, prepend=-1) != 0
        self.run, self.run_starts = is_new.cumsum() - 1, is_new.nonzero()[0]

    def affected(self, changed: slice) -> slice:
        """The output pixels that these source pixels show in."""
        low = int(np.searchsorted(self.second, changed.start))
        return slice(low, int(np.searchsorted(self.first, changed.stop)))

    def needed(self, span: slice) -> slice:
        return slice(int(self.first[span.start]), int(self.second[span.stop - 1]) + 1)

    def widened(self, pixels: Pixels, span: slice) -> Pixels:
        """The rows of `pixels` begin at `needed(span)`."""
        first, second = (at[span] - self.first[span.start] for at in (self.first, self.second))
        wide: Pixels = pixels.take(first, axis=1)
        (mixed,) = self.weight[span].nonzero()
        far = pixels.take(second[mixed], axis=1)
        wide[:, mixed] = _mix(wide.take(mixed, axis=1), far, self.weight[span][mixed])
        return wide


@lru_cache(maxsize=4)
def _blends(palette: bytes, times: int) -> Pixels:
    """Every mixture of two colours, `times` over. Its row is weight * 256 + near * 16 + far."""
    colours = np.resize(np.frombuffer(palette, np.uint32), 16)
    weights = np.arange(_STEPS + 1, dtype=np.uint32)[:, None, None]
    return _mix(colours[:, None], colours, weights).reshape(-1, 1).repeat(times, axis=1)


def _mix(near: Pixels, far: Pixels, weight: Pixels) -> Pixels:
    """Blend two of a pixel's four bytes at once. The bytes between them take the carries."""
    rest = _STEPS - weight
    low = (near & _ALTERNATE_BYTES) * rest + (far & _ALTERNATE_BYTES) * weight
    high = (near >> 8 & _ALTERNATE_BYTES) * rest + (far >> 8 & _ALTERNATE_BYTES) * weight
    mixed: Pixels = low >> 4 & _ALTERNATE_BYTES | (high >> 4 & _ALTERNATE_BYTES) << 8
    return mixed


class Scaler:
    """Remembers the last picture, and paints only what has changed."""

    def __init__(self, source: tuple[int, ...], width: int, height: int) -> None:
        self.source = source
        self._down, self._across = Axis(source[0], height), Axis(source[1], width)
        self._shown: tuple[NDArray[np.uint8], Pixels] | None = None

    def paint(self, indices: NDArray[np.uint8], colours: Pixels, target: Pixels) -> list[Box]:
        """Bring `target` up to date, and return the parts of it that were painted."""
        painted = []
        for rows, columns in self._changed_boxes(indices, colours):
            rows, columns = self._down.affected(rows), self._across.affected(columns)
            if columns.start >= columns.stop or rows.start >= rows.stop:
                continue
            for top in range(rows.start, rows.stop, _STRIP):
                strip = slice(top, min(top + _STRIP, rows.stop))
                self._enlarge(indices, colours, strip, columns, target[strip, columns])
            painted.append((rows, columns))
        return painted

    def _enlarge(
        self, indices: NDArray[np.uint8], colours: Pixels, rows: slice, columns: slice, out: Pixels
    ) -> None:
        down, across = self._down, self._across
        runs, part = down.run[rows], indices[:, across.needed(columns)]
        starts = down.run_starts[runs[0] : runs[-1] + 1]
        pairs = part[down.first[starts]] * np.uint8(16) | part[down.second[starts]]
        codes = pairs + down.weight[starts, None].astype(np.uint16) * np.uint16(256)
        blends = _blends(colours.tobytes(), across.whole_times or 1)
        pixels = blends.take(codes, axis=0, mode="clip").reshape(len(starts), -1)
        if not across.whole_times:
            pixels = across.widened(pixels, columns)
        pixels.take(runs - runs[0], axis=0, out=out, mode="clip")  # "clip" writes with no copy

    def _changed_boxes(self, indices: NDArray[np.uint8], colours: Pixels) -> Iterator[Box]:
        before, self._shown = self._shown, (indices, colours)
        if before is None or not np.array_equal(before[1], colours):
            yield slice(0, indices.shape[0]), slice(0, indices.shape[1])
            return
        changed = before[0] != indices
        (rows,) = changed.any(axis=1).nonzero()
        if rows.size:
            for band in np.split(rows, (np.diff(rows) > _BAND_GAP).nonzero()[0] + 1):
                span = slice(int(band[0]), int(band[-1]) + 1)
                (columns,) = changed[span].any(axis=0).nonzero()
                yield span, slice(int(columns[0]), int(columns[-1]) + 1)
