"""A recording, played back by Pillow's and ImageMagick's decoders."""

import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence

from hal import Machine
from hal.hosts import capture
from hal.hosts.monitors import SHARP
from tests.support.programs import need


@pytest.fixture
def film(tmp_path, monkeypatch):
    """Its file, and what each frame should show."""
    monkeypatch.setattr(capture, "user_pictures_path", lambda: tmp_path)
    pc, recording, shown = Machine(), capture.Recording("../A: b?"), []
    for step, (mode, x, y) in enumerate(
        [(0x90, 0, 0), (0x90, 639, 349), (0x90, 5, 9), (0x0D, 8, 8)]
    ):
        pc.interrupt(0x10, ax=mode)
        pc.interrupt(0x10, ax=0x0C09 + step, cx=x, dx=y)
        shown.append(Image.fromarray(pc.frame().rgb()).resize(capture.FILM_SIZE, Image.NEAREST))
        for _ in range(10 * (step + 1)):
            recording.add(pc.frame(), SHARP, pc.now)
            pc.wait(0.01)
    recording.finish(pc.now)
    assert recording.path == tmp_path / "retro-hal/a-b-001.gif"
    return recording.path, shown


def test_each_change_is_a_frame_that_lasts_as_long_as_it_was_shown(film):
    with Image.open(film[0]) as played:
        frames = [(it.info["duration"], it.convert("RGB")) for it in ImageSequence.Iterator(played)]

    assert [duration for duration, _ in frames] == [100, 200, 300, 400]
    assert all(
        np.array_equal(ours, shown) for (_, ours), shown in zip(frames, film[1], strict=True)
    )


@pytest.mark.posix("ImageMagick")
def test_imagemagick_shows_the_same(film):
    need("convert")
    command = "convert", film[0], "-coalesce", "-depth", "8", "rgb:-"

    pixels = subprocess.run(command, capture_output=True, check=True).stdout
    assert pixels == b"".join(it.tobytes() for it in film[1])
