"""Golden pictures and screens, as extensions of syrupy."""

import io
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from hal import Frame

_MARK = 255, 0, 255  # far brighter than the dimmed picture around it


class GoldenScreen(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


class GoldenPicture(SingleFileSnapshotExtension):
    """It compares pixels, because one picture can be packed in many ways."""

    file_extension = "png"
    failures: ClassVar[Path]  # where this test leaves its pictures, less the end of their names

    def serialize(self, data: Any, **options: Any) -> bytes:
        if not isinstance(data, Frame):
            raise TypeError(f"a golden picture is compared with a Frame, not {data!r}")
        data.save(file := io.BytesIO())
        return file.getvalue()

    def matches(self, *, serialized_data: Any, snapshot_data: Any) -> bool:
        got, expected = _pixels(serialized_data), _pixels(snapshot_data)
        if np.array_equal(got, expected):
            return True
        self.failures.parent.mkdir(parents=True, exist_ok=True)
        pictures = {"got": got, "expected": expected, "difference": _difference(got, expected)[0]}
        for name, pixels in pictures.items():
            Image.fromarray(pixels).save(f"{self.failures}.{name}.png")
        return False

    def diff_lines(self, serialized_data: Any, snapshot_data: Any) -> Any:
        if not snapshot_data:
            return ["There is no golden picture yet; make it with pytest --snapshot-update"]
        count = _difference(_pixels(serialized_data), _pixels(snapshot_data))[1]
        return [f"{count:,} pixels differ; see {self.failures}.got, .expected and .difference.png"]


def _pixels(png: bytes) -> NDArray[np.uint8]:
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def _difference(
    got: NDArray[np.uint8], expected: NDArray[np.uint8]
) -> tuple[NDArray[np.uint8], int]:
    """The picture dimmed, with each pixel that differs marked; and how many those are."""
    height, width = np.minimum(got.shape, expected.shape)[:2]
    differs = np.ones(np.maximum(got.shape, expected.shape)[:2], bool)
    differs[:height, :width] = (got[:height, :width] != expected[:height, :width]).any(axis=2)
    picture = np.zeros((*differs.shape, 3), np.uint8)
    picture[:height, :width] = got[:height, :width] // 4
    picture[differs] = _MARK
    return picture, int(differs.sum())
