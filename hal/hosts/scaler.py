"""Enlarging a picture so that its pixels are sharp and all the same size.

Each output pixel takes the colours under it by area, so only the one that straddles the edge
between two source pixels is a mixture.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint32]
Box = tuple[slice, slice]  # rows, columns

_ALTERNATE_BYTES = np.uint32(0x00FF00FF)
_STEPS = 16
_BAND_GAP = 8  # changes this many rows apart are redrawn separately
_STRIP = 64  # output rows at a time, so that the work stays in the processor's cache


class Axis:
    def __init__(self, source: int, target: int) -> None:
        starts = np.arange(target) * source
        self._first = starts // target
        spill = np.clip(starts + source - (self._first + 1) * target, 0, source)
        self._weight = ((spill * _STEPS + source // 2) // source).astype(np.uint32)
        self._second = np.minimum(self._first + (self._weight > 0), source - 1)

    def affected(self, changed: slice) -> slice:
        """The output pixels that these source pixels show in."""
        low = int(np.searchsorted(self._second, changed.start))
        return slice(low, int(np.searchsorted(self._first, changed.stop)))

    def needed(self, span: slice) -> slice:
        return slice(int(self._first[span.start]), int(self._second[span.stop - 1]) + 1)

    def stretch(self, pixels: Pixels, span: slice, axis: int) -> Pixels:
        """The output pixels in `span`. `pixels` holds only the source pixels in `needed(span)`."""
        origin = self._first[span.start]
        out: Pixels = pixels.take(self._first[span] - origin, axis)
        (mixed,) = self._weight[span].nonzero()
        if mixed.size:
            near, far = (pixels.take(at[span][mixed] - origin, axis) for at in self._sources)
            weight = self._weight[span][mixed]
            if axis:
                out[:, mixed] = _mix(near, far, weight)
            else:
                out[mixed] = _mix(near, far, weight[:, None])
        return out

    @property
    def _sources(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return self._first, self._second


def _mix(near: Pixels, far: Pixels, weight: Pixels) -> Pixels:
    """Blend two of a pixel's four bytes at once. The bytes between them take the carries."""
    rest = _STEPS - weight
    low = (near & _ALTERNATE_BYTES) * rest + (far & _ALTERNATE_BYTES) * weight
    high = (near >> 8 & _ALTERNATE_BYTES) * rest + (far >> 8 & _ALTERNATE_BYTES) * weight
    mixed: Pixels = low >> 4 & _ALTERNATE_BYTES | (high >> 4 & _ALTERNATE_BYTES) << 8
    return mixed


class Scaler:
    """Remembers the last picture, and gives only what has changed."""

    def __init__(self, source: tuple[int, ...], width: int, height: int) -> None:
        self.source = source
        self._down, self._across = Axis(source[0], height), Axis(source[1], width)
        self._shown: tuple[NDArray[np.uint8], Pixels] | None = None

    def changes(self, indices: NDArray[np.uint8], colours: Pixels) -> Iterator[tuple[Box, Pixels]]:
        for rows, columns in self._changed_boxes(indices, colours):
            rows, columns = self._down.affected(rows), self._across.affected(columns)
            if columns.start >= columns.stop:
                continue
            for top in range(rows.start, rows.stop, _STRIP):
                strip = slice(top, min(top + _STRIP, rows.stop))
                part = indices[self._down.needed(strip), self._across.needed(columns)]
                wide = self._across.stretch(colours.take(part), columns, axis=1)
                yield (strip, columns), self._down.stretch(wide, strip, axis=0)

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
