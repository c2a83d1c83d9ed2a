"""The pytest plug-in, in a project of someone else's."""

import subprocess
import sys

import numpy as np
from PIL import Image

from tests.support.programs import environment

THEIR_TEST = """
import os
from games.kit.local import Canvas

def main(pc):
    canvas = Canvas(pc)
    canvas.text(8, 14, "Hello", 15)
    canvas.fill(100, 100, int(os.environ["WIDTH"]), 10, 4)
    canvas.show()
    pc.wait(9)

def test_it(start, golden_picture, golden_screen):
    game = start(main)
    assert game.text == golden_screen
    assert game.frame() == golden_picture
"""


def test_a_golden_picture_is_saved_and_a_failure_leaves_three_pictures(tmp_path):
    def pytest(width, *options):
        command = sys.executable, "-m", "pytest", "-p", "retro.testing.plugin", *options
        env = environment(WIDTH=str(width))
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    (tmp_path / "test_theirs.py").write_text(THEIR_TEST)
    assert pytest(20, "--snapshot-update").returncode == 0
    assert [it.read_text() for it in tmp_path.rglob("*.txt")] == ["\n Hello"]
    failed = pytest(23)

    assert failed.returncode == 1 and "30 pixels differ" in failed.stdout
    got, expected, difference = (
        np.array(Image.open(tmp_path / f"golden-failures/test_theirs.test_it.{name}.png"))
        for name in ("got", "expected", "difference")
    )
    assert np.array_equal((got != expected).any(axis=2), (difference == (255, 0, 255)).all(axis=2))
    assert (got != expected)[100:110, 120:123].any(axis=2).all()
