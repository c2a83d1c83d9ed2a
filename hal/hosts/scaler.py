"""Enlarging a frame as a monitor shows it, at any size, and again only where it changes.

Each output pixel takes the colours under it by area, so only the one that straddles the edge
between two of the frame's pixels is a mixture, and they all look the same size.
"""

import numpy as np
from numpy.typing import NDArray

from hal.ega.changes import Box, changed_boxes
from hal.ega.frame import Frame
from hal.hosts import tube
from hal.hosts.monitors import Look
from hal.hosts.tube import GLOW_REACH, Levels, Pixels

_ALTERNATE_BYTES = np.uint32(0x00FF00FF)
_SHARES = 16  # a mixture is made in sixteenths
_PHASES = 128  # so many places in a scan line are told apart
_PAIRS, _WIDEST_ENTRY = 16 * 16, 16
_STRIP = 1 << 16  # output pixels at a time, so that the work stays in the processor's cache


class _Axis:
    """For each output pixel: the source pixel in which it ends, where, and that one's share."""

    def __init__(self, source: int, target: int) -> None:
        self._source, self._target, self.times = source, target, target / source
        self.pixel, rest = np.divmod(np.arange(1, target + 1) * source - 1, target)
        self.phase = (rest + 1) / target
        self.share = np.round(np.minimum(self.phase * self.times, 1) * _SHARES).astype(np.uint32)

    def showing(self, span: slice, reach: int) -> slice:
        """The output pixels of these source pixels, and of those within `reach`."""
        low, high = max(span.start - reach, 0), min(span.stop + reach, self._source)
        return slice(low * self._target // self._source, high * self._target // self._source)


class Scaler:
    """A row's colours are looked up in a table, by its kind and the two lines that it touches."""

    def __init__(
        self,
        source: tuple[int, ...],
        size: tuple[int, int],
        look: Look,
        shifts: tuple[int, ...] = (0, 8, 16),
    ) -> None:
        """`shifts` gives the bits of an output pixel at which red, green and blue begin."""
        self._look, self._shifts = look, shifts
        self._down = down = _Axis(source[0], size[1])
        self._across = across = _Axis(source[1], size[0])
        # With whole times, each entry of the table is already as wide as its pixel.
        self._is_whole = across.times.is_integer() and across.times <= _WIDEST_ENTRY
        self._entry_width = int(across.times) if self._is_whole else 1
        self._scan_lines = look.scan_lines(source[0])
        phases = down.phase if down.times.is_integer() else np.round(down.phase * _PHASES) / _PHASES
        gaps = tube.gap_shape(phases, down.times) * bool(self._scan_lines.depth)
        kinds, kind = np.unique(np.stack([down.share, gaps], axis=1), axis=0, return_inverse=True)
        self._kind, (self._shares, self._gaps) = kind.ravel(), kinds.T.astype(np.float32)
        # Neighbouring rows that are alike form a run, and only its first is worked out.
        is_new = np.diff(down.pixel * len(kinds) + self._kind, prepend=-1) != 0
        self._run, self._line_of_run = is_new.cumsum() - 1, down.pixel[is_new]
        self._table_of_run = (self._kind[is_new, None] * _PAIRS).astype(np.uint16)
        self._shown: Frame | None = None

    def paint(self, frame: Frame, target: Pixels) -> list[Box]:
        """Bring `target` up to date, and return the parts of it that were painted."""
        before, self._shown = self._shown, frame
        if before is None or before.palette.tobytes() != frame.palette.tobytes():
            self._make_tables(frame.palette)
        painted, reach = [], 1 + GLOW_REACH * bool(self._look.glow)
        for lines, pixels in changed_boxes(before, frame):
            rows, columns = self._down.showing(lines, reach), self._across.showing(pixels, reach)
            if rows.start < rows.stop and columns.start < columns.stop:
                self._enlarge(frame.indices, rows, columns, target[rows, columns])
                painted.append((rows, columns))
        return painted

    def plain(self, colour: tuple[int, int, int], rows: range) -> Pixels:
        """One colour as it shows in each of these rows, which may lie outside the picture."""
        levels = tube.tinted(self._look, np.array(colour, np.uint8))
        by_kind = self._packed(tube.scanned(levels, self._scan_lines, self._gaps))
        return by_kind.take(self._kind.take(np.mod(rows, len(self._kind))))

    def _packed(self, levels: Levels) -> Pixels:
        """The fourth byte is 255, which is opaque where it is alpha."""
        pixels = np.full((*levels.shape[:-1], 4), 255, np.uint8)
        for channel, shift in enumerate(self._shifts):
            pixels[..., shift // 8] = levels[..., channel] + 0.5
        return pixels.view("<u4")[..., 0].astype(np.uint32, copy=False)

    def _make_tables(self, palette: NDArray[np.uint8]) -> None:
        colours = tube.tinted(self._look, np.resize(palette, (16, 3)))
        own = self._packed(tube.scanned(colours, self._scan_lines, self._gaps))
        shares = self._shares.astype(np.uint32)[:, None, None]
        pairs = _mix(own[:, :, None], own[:, None, :], shares)  # by kind, line above, own line
        self._table = pairs.reshape(-1, 1).repeat(self._entry_width, axis=1)
        self._glow_colours = self._packed(colours * self._look.glow) & tube.FAINT

    def _enlarge(
        self, indices: NDArray[np.uint8], rows: slice, columns: slice, out: Pixels
    ) -> None:
        """The part of the frame that is used begins a line early, and a pixel early if need be."""
        run, pixels = self._run[rows], self._across.pixel[columns]
        top, bottom = self._down.pixel.item(rows.start), self._down.pixel.item(rows.stop - 1) + 1
        left, right = pixels.item(0) - (not self._is_whole), pixels.item(-1) + 1
        around = _with_margin(indices, (slice(top - 1, bottom), slice(left, right)))
        part = around[GLOW_REACH:-GLOW_REACH, GLOW_REACH:-GLOW_REACH]
        pairs = (part[:-1] * 16 | part[1:]).astype(np.uint16)
        if self._look.glow:
            glow = tube.glow(self._glow_colours.take(around))[1:].repeat(self._entry_width, axis=1)
        if not self._is_whole:
            widening = _Widening(pixels - left, self._across.share[columns])
        rows_a_strip = max(_STRIP // len(pixels), 1)
        for first in range(0, len(run), rows_a_strip):
            strip = run[first : first + rows_a_strip]
            runs = slice(strip.item(0), strip.item(-1) + 1)
            lines = self._line_of_run[runs] - top
            codes = pairs.take(lines, axis=0)
            codes += self._table_of_run[runs]
            target = out[first : first + rows_a_strip]
            is_final = self._is_whole and len(codes) == len(strip)
            place = target.reshape(*codes.shape, -1) if is_final else None
            # With "clip", numpy neither checks the indices nor makes a copy.
            made = self._table.take(codes, axis=0, out=place, mode="clip").reshape(len(codes), -1)
            if self._look.glow:
                tube.add_glow(made, glow.take(lines, axis=0))
            if not is_final:
                made = made if self._is_whole else widening.of(made)
                made.take(strip - runs.start, axis=0, out=target, mode="clip")


class _Widening:
    """Stretches rows by a number of times that is not whole."""

    def __init__(self, pixels: NDArray[np.intp], shares: NDArray[np.uint32]) -> None:
        """For each output column: its pixel, from 1, and that one's share."""
        count, is_mixed = int(pixels[-1]), shares < _SHARES
        self._shares = np.zeros(count, np.uint32)
        self._shares[pixels[is_mixed] - 1] = shares[is_mixed]
        self._choice = pixels + count * is_mixed

    def of(self, rows: Pixels) -> Pixels:
        choices = np.hstack([rows, _mix(rows[:, :-1], rows[:, 1:], self._shares)])
        return choices.take(self._choice, axis=1, mode="clip")


def _mix(before: Pixels, own: Pixels, share: Pixels) -> Pixels:
    """Blend two of a pixel's four bytes at once. The bytes between them take the carries."""
    rest = _SHARES - share
    low = (before & _ALTERNATE_BYTES) * rest + (own & _ALTERNATE_BYTES) * share
    high = (before >> 8 & _ALTERNATE_BYTES) * rest + (own >> 8 & _ALTERNATE_BYTES) * share
    mixed: Pixels = low >> 4 & _ALTERNATE_BYTES | (high >> 4 & _ALTERNATE_BYTES) << 8
    return mixed


def _with_margin(indices: NDArray[np.uint8], box: Box) -> NDArray[np.uint8]:
    """A box and what glows into it. Beyond the picture, its edges are repeated."""
    for axis, span in enumerate(box):
        start, stop = span.start - GLOW_REACH, span.stop + GLOW_REACH
        if start < 0 or stop > indices.shape[axis]:
            indices = indices.take(np.arange(start, stop), axis=axis, mode="clip")
        else:
            indices = indices[:, start:stop] if axis else indices[start:stop]
    return indices


def enlarged(frame: Frame, size: tuple[int, int], look: Look) -> NDArray[np.uint8]:
    """The frame as (height, width, 3) of red, green and blue."""
    pixels = np.zeros(size[::-1], np.uint32)
    Scaler(frame.indices.shape, size, look).paint(frame, pixels)
    return pixels.astype("<u4").view(np.uint8).reshape(*pixels.shape, 4)[..., :3]
