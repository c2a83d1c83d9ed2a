"""Screenshots and recordings from the panel, in the user's pictures folder."""

import re
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image
from platformdirs import user_pictures_path

from hal.ega.changes import changed_boxes
from hal.ega.frame import Frame
from hal.hosts import tube
from hal.hosts.monitors import Look
from hal.hosts.scaler import enlarged

FILM_SIZE = 1280, 960
_FRAME_HUNDREDTHS = 4  # a GIF counts in hundredths of a second, and this is 25 frames a second
_LONGEST_HUNDREDTHS = 0xFFFF
_LONGEST_NAME = 40


def save_screenshot(title: str, frame: Frame, size: tuple[int, int], look: Look) -> Path:
    """As the monitor shows it."""
    with _new_file(title, "png") as file:
        Image.fromarray(enlarged(frame, size, look)).save(file, "PNG", compress_level=3)
    return Path(file.name)


class Recording:
    """A GIF that is written as it goes, each frame as the box that has changed.

    It has the phosphor's colour, but no scan lines or glow, which would make it huge.
    """

    def __init__(self, title: str) -> None:
        self._file = _new_file(title, "gif")
        self.path = Path(self._file.name)
        self._file.writelines(
            GifImagePlugin.getheader(Image.new("P", FILM_SIZE), info={"loop": 0})[0]
        )
        self._taken: Frame | None = None
        self._offered: tuple[Frame, Look] | None = None
        self._unwritten: tuple[Image.Image, tuple[int, int]] | None = None  # its time is not known
        self._taken_at = 0  # in hundredths

    def add(self, frame: Frame, look: Look, now: float) -> None:
        """Say what is shown at each turn, whether or not it has changed."""
        is_due = not self._taken or round(100 * now) - self._taken_at >= _FRAME_HUNDREDTHS
        if is_due and self._offered != (frame, look):
            self._offered = frame, look
            palette = tube.tinted(look, frame.palette).round().astype(np.uint8)
            self._take(Frame(frame.indices, palette), now)

    def finish(self, now: float) -> None:
        with self._file:
            self._write(now)
            self._file.write(b";")

    def _take(self, frame: Frame, now: float) -> None:
        if not (boxes := changed_boxes(self._taken, frame)):
            return
        self._write(now)
        height, width = frame.indices.shape
        lines = (2 * np.arange(FILM_SIZE[1]) + 1) * height // (2 * FILM_SIZE[1])
        pixels = (2 * np.arange(FILM_SIZE[0]) + 1) * width // (2 * FILM_SIZE[0])
        top, bottom = np.searchsorted(lines, (boxes[0][0].start, boxes[-1][0].stop)).tolist()
        across = min(it.start for _, it in boxes), max(it.stop for _, it in boxes)
        left, right = np.searchsorted(pixels, across).tolist()
        # A frame may be wider than the film, and then a change can fall between two columns.
        left = min(left, FILM_SIZE[0] - 1)
        part = frame.indices[:, pixels[left : max(right, left + 1)]].take(lines[top:bottom], axis=0)
        image = Image.fromarray(part)
        image.putpalette(frame.palette.tobytes())
        self._taken, self._taken_at = frame, round(100 * now)
        self._unwritten = image, (left, top)

    def _write(self, now: float) -> None:
        if self._unwritten:
            lasted = max(round(100 * now) - self._taken_at, _FRAME_HUNDREDTHS)
            milliseconds = 10 * min(lasted, _LONGEST_HUNDREDTHS)
            self._file.writelines(
                GifImagePlugin.getdata(
                    *self._unwritten, duration=milliseconds, disposal=1, include_color_table=True
                )
            )


def _new_file(title: str, suffix: str) -> BinaryIO:
    """It is named after the program, and takes the first number that is free."""
    folder = user_pictures_path() / "retro-hal"
    folder.mkdir(parents=True, exist_ok=True)
    name = "-".join(re.findall(r"\w+", title.lower()))[:_LONGEST_NAME] or "screen"
    paths = (folder / f"{name}-{number:03}.{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists()).open("xb")
