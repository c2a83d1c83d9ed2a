"""What part of a frame has changed. A host keeps the frame that it last showed, and asks here."""

import numpy as np

from hal.ega.frame import Frame

Box = tuple[slice, slice]  # rows and columns, so `frame.indices[box]` is what it holds

_BAND_GAP = 8  # changes that are more rows apart than this get a box each


def changed_boxes(before: Frame | None, after: Frame) -> list[Box]:
    """Boxes that hold every pixel that differs, from the top down. The border is left out.

    With no frame before, or one of another size or palette, the one box is the whole frame.
    """
    height, width = after.indices.shape
    if (
        before is None
        or before.indices.shape != (height, width)
        or before.palette.tobytes() != after.palette.tobytes()
    ):
        return [(slice(0, height), slice(0, width))]
    changed = before.indices != after.indices
    bands: list[list[int]] = []  # the first row and the last
    for row in changed.any(axis=1).nonzero()[0].tolist():
        if bands and row - bands[-1][1] <= _BAND_GAP:
            bands[-1][1] = row
        else:
            bands.append([row, row])
    boxes = []
    for first, last in bands:
        columns = np.flatnonzero(changed[first : last + 1].any(axis=0))
        boxes.append((slice(first, last + 1), slice(int(columns[0]), int(columns[-1]) + 1)))
    return boxes
