"""One picture, as the monitor shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Frame:
    """`indices` is (height, width) of colours 0-15; `palette` is (16, 3) of red, green, blue.

    `border` is the red, green and blue of the screen around the picture.
    """

    __slots__ = ("border", "indices", "palette")

    def __init__(
        self,
        indices: NDArray[np.uint8],
        palette: NDArray[np.uint8],
        border: tuple[int, int, int] = (0, 0, 0),
    ) -> None:
        self.border = border
        self.indices = indices
        self.palette = palette

    def rgb(self) -> NDArray[np.uint8]:
        """The picture as (height, width, 3), at its native size."""
        return self.palette.take(self.indices, axis=0)
