"""One picture, as the monitor shows it."""

from __future__ import annotations

import io
import os
from typing import TYPE_CHECKING, BinaryIO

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

    def save(self, path: str | os.PathLike[str] | BinaryIO) -> None:
        """Write the picture as a PNG at its native size, whatever the file is called."""
        from PIL import Image

        Image.fromarray(self.rgb()).save(path, "PNG")

    def __repr__(self) -> str:
        height, width = self.indices.shape
        return f"<Frame {width}x{height}>"

    def _repr_png_(self) -> bytes:
        """A notebook calls this to show the frame."""
        self.save(file := io.BytesIO())
        return file.getvalue()
