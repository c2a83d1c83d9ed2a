"""Pictures: arrays of colours 0-15, (height, width), made from text or from a PCX or PNG file.

numpy is imported where it is used, so that a program in text mode never loads it.
"""

from __future__ import annotations

import os
import warnings
from typing import TYPE_CHECKING, TypeAlias

from games.kit.local import pcx

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Pixels: TypeAlias = "NDArray[np.uint8]"

TRANSPARENT = 255
MOST_PIXELS = 2048 * 2048
_DOTS = {".": TRANSPARENT} | {f"{n:{case}}": n for n in range(16) for case in "xX"}
_WEIGHTS = 3, 4, 2  # how much the eye minds an error in red, green and blue


class PictureError(ValueError):
    """A picture file cannot be used. The message names the file and the cause."""


def sprite(art: str) -> Pixels:
    """A picture from rows of text. A hex digit is a colour, and a full stop is transparent."""
    import numpy as np

    if not isinstance(art, str):
        raise TypeError("a sprite's art must be one str, with a row on each line")
    rows = art.split()
    if len(set(map(len, rows))) != 1:
        raise ValueError("a sprite needs one or more rows, all of the same length")
    if wrong := set("".join(rows)) - _DOTS.keys():
        raise ValueError(f"{min(wrong)!r} is not a colour; use 0-9, A-F, or . for transparent")
    return np.array([[_DOTS[dot] for dot in row] for row in rows], np.uint8)


def read_rgba(path: str | os.PathLike[str]) -> NDArray[np.uint8]:
    """The file's picture as (height, width, 4)."""
    import numpy as np
    from PIL import Image, UnidentifiedImageError

    name = os.fspath(path)
    try:
        with open(name, "rb") as file, warnings.catch_warnings(action="ignore"):
            header = pcx.header_of(file.read(pcx.HEADER_SIZE))
            image = header or Image.open(file, formats=["PCX", "PNG"])
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            if isinstance(image, pcx.Header):
                return pcx.read_rgba(image, file)
            if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
                return np.asarray(image.point(lambda grey: grey / 256).convert("RGBA"))
            return np.asarray(image.convert("RGBA"))
    except Image.DecompressionBombError:
        cause = f"it has more than {MOST_PIXELS:,} pixels"
    except UnidentifiedImageError:
        cause = "it is not a PCX or PNG picture"
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        is_unreadable = isinstance(error, OSError) and error.filename
        cause = (
            getattr(error, "strerror", "") if is_unreadable else "it is damaged, or of a rare kind"
        )
    raise PictureError(f"cannot use {name}: {cause}")


def fitted(rgba: NDArray[np.uint8], palette: NDArray[np.uint8]) -> Pixels:
    """Each pixel as the nearest of the palette's colours, which is (count, 3)."""
    import numpy as np

    colours, where = np.unique(np.ascontiguousarray(rgba).view(np.uint32), return_inverse=True)
    found = colours.view(np.uint8).reshape(-1, 4).astype(np.int32)
    errors = np.stack([(found[:, :3] - colour) ** 2 @ _WEIGHTS for colour in palette])
    nearest = np.where(found[:, 3] < 128, TRANSPARENT, errors.argmin(axis=0))
    picture: Pixels = nearest.astype(np.uint8)[where].reshape(rgba.shape[:2])
    return picture
