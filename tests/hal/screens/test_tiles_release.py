"""The host and the terminal of each release, from the git history, each meet today's."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest

from hal import Machine
from tests.support.lines import pty_pair
from tests.support.programs import RETRO, ROOT, environment, eventually, running
from tools.benchmark.release import release_tree

# It runs on both trees. It draws a new picture for each key and click, and beeps.
PROGRAM = """
import random

def draw(pc, seed):
    pc.outw(0x3C4, (seed % 15 + 1) << 8 | 2)
    pc.write(0xA0000, random.Random(seed).randbytes(1200))

def main(pc):
    pc.interrupt(0x10, ax=0x10)
    pc.interrupt(0x33, ax=0)
    draw(pc, 0)
    draw(pc, pc.interrupt(0x16, ah=0).ax)
    for port, value in (0x43, 0xB6), (0x42, 0), (0x42, 9), (0x61, 3):
        pc.outb(port, value)
    while not (press := pc.interrupt(0x33, ax=5, bx=0)).bx:
        pc.wait(0.01)
    pc.outb(0x61, 0)
    draw(pc, press.cx // 80)
    pc.interrupt(0x16, ah=0)

if __name__ == "__main__":
    from retro import run
    run(main)
"""


@pytest.fixture(scope="module", params=["0.1.0", "0.2.0"])
def release(tmp_path_factory, request):
    tree = release_tree(tmp_path_factory.mktemp("release"), request.param)
    return tree or pytest.skip("needs the git history")


@pytest.mark.parametrize("older", ["host", "terminal"])
def test_pictures_keys_and_clicks_pass(release, desktop, tmp_path, older):
    trees = {"host": str(ROOT), "terminal": str(ROOT), older: str(release)}
    (tmp_path / "pictures.py").write_text(PROGRAM)
    exec(PROGRAM, program := {"__name__": "pictures"})
    twin = Machine()
    twin.interrupt(0x10, ax=0x10)

    def shows(seed):
        program["draw"](twin, seed)
        eventually(lambda: np.array_equal(window.native(), twin.frame().rgb()))

    places = {"cwd": tmp_path}
    terminal_env = desktop.env | {"PYTHONPATH": trees["terminal"]}
    with (
        pty_pair(tmp_path) as (near, far),
        running(*RETRO, "term", far, env=terminal_env, **places),
    ):
        window = desktop.window("retro term")
        window.point(5, window.geometry[3] - 5)
        command = sys.executable, "pictures.py", "--line", near, "--data", tmp_path
        with running(*command, env=environment(PYTHONPATH=trees["host"]), **places) as host:
            shows(0)
            window.press("shift+a")
            shows(0x1E41)
            window.click(280, 200)
            shows(3)
            window.press("q")

            assert host.wait(30) == 0
            if older == "host":  # today's `retro term` keeps what any host shows it
                eventually(lambda: any(Path(os.environ["RETRO_CACHE"]).glob("tiles-1/*")))
