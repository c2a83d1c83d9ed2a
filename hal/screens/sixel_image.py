"""DEC sixel images: their encoding, their colour registers, and the parts that need one."""

import re
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

_BIT_OF_ROW = (1 << np.arange(6, dtype=np.uint8))[:, None]
_REPEATS = re.compile(rb"(.)\1{3,}")
_REGISTERS = 16  # a VT340 has no more, and an EGA shows no more colours at once

Colours = NDArray[np.uint8]  # each 0-63: two bits of red, of green and of blue
Mask = NDArray[np.bool_]


def _colours_in(colours: Colours) -> list[int]:
    found: list[int] = np.bincount(colours.ravel(), minlength=64).nonzero()[0].tolist()
    return found


def assign_registers(before: Mapping[int, int], frame: Colours) -> dict[int, int]:
    """Give each colour of the frame a register, and let it keep the one that it had.

    In SyncTERM and on a VT340 the registers are a live palette: to redefine one recolours all
    that was drawn with it. So a register is reused only when its colour has left the screen, and
    only when no fresh one is left.
    """
    registers, used = dict(before), _colours_in(frame)
    for colour in used:
        if colour not in registers:
            gone = [it for it in registers if it not in used]
            is_full = len(registers) >= _REGISTERS
            registers[colour] = registers.pop(gone[0]) if is_full and gone else len(registers)
    return registers


def _runs(sixels: NDArray[np.uint8]) -> bytes:
    text = (sixels + 0x3F).tobytes().rstrip(b"?")
    return _REPEATS.sub(lambda run: b"!%d%s" % (len(run[0]), run[1]), text)


def encode(colours: Colours, painted: Mask, registers: Mapping[int, int]) -> bytes:
    """An image that starts at the cursor, and is transparent except where `painted` is true."""
    height = int(np.flatnonzero(painted.any(axis=1))[-1]) + 1
    width = int(np.flatnonzero(painted.any(axis=0))[-1]) + 1
    out = [b'\x1bP9;1q"1;1;%d;%d' % (width, height)]
    for colour in _colours_in(colours[painted]):  # xterm forgets the registers after each image
        percent = (round((colour >> shift & 3) * 100 / 3) for shift in (4, 2, 0))
        out.append(b"#%d;2;%d;%d;%d" % (registers[colour], *percent))
    bands = []
    for top in range(0, height, 6):
        band, todo = colours[top : top + 6], painted[top : top + 6]
        counts = np.bincount(band[todo], minlength=64)
        passes: list[bytes] = []
        # The commonest colour floods all that is to be painted, and the others go on top.
        for colour in sorted(counts.nonzero()[0].tolist(), key=lambda it: -counts[it]):
            dots = todo & (band == colour) if passes else todo
            sixels = (dots * _BIT_OF_ROW[: len(band)]).sum(axis=0, dtype=np.uint8)
            passes.append(b"#%d%s" % (registers[colour], _runs(sixels)))
        bands.append(b"$".join(passes))
    return b"".join([*out, b"-".join(bands), b"\x1b\\"])


def changed_boxes(changed: Mask, cell: tuple[int, int]) -> Iterator[tuple[slice, slice]]:
    """The rows and columns of a few boxes of whole text cells that hold every changed pixel."""
    across, down = cell
    cells = np.logical_or.reduceat(changed, np.arange(0, changed.shape[0], down), axis=0)
    cells = np.logical_or.reduceat(cells, np.arange(0, changed.shape[1], across), axis=1)
    for left, right in _stretches(cells.any(axis=0)):
        for top, bottom in _stretches(cells[:, left:right].any(axis=1)):
            for start, end in _stretches(cells[top:bottom, left:right].any(axis=0)):
                columns = slice((left + start) * across, (left + end) * across)
                yield slice(top * down, bottom * down), columns


def _stretches(flags: Mask | np.bool_) -> Iterator[tuple[int, int]]:
    """Where each run of true values starts and ends."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)
