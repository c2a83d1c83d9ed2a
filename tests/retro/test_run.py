"""`retro.run` where there is no command line."""

import subprocess
import sys
from types import ModuleType

from games.kit.local import Canvas
from retro import run
from tests.support.programs import environment


def test_in_the_repl_it_returns_and_can_be_called_again(tmp_path):
    typed = "from retro import run\n" + "run(lambda pc: print('ran'))\n" * 2 + "print('alive')\n"
    env = environment(SDL_VIDEODRIVER="dummy", XDG_DATA_HOME=str(tmp_path))

    done = subprocess.run(
        [sys.executable, "-i"], input=typed, env=env, capture_output=True, text=True
    )

    assert done.stdout.split() == ["ran", "ran", "alive"]


def test_a_notebook_with_no_display_gets_the_frame(monkeypatch):
    def main(pc):
        (canvas := Canvas(pc)).clear(4)
        canvas.show()
        pc.interrupt(0x16, ah=0)

    monkeypatch.setitem(sys.modules, "ipykernel", ModuleType("ipykernel"))
    monkeypatch.setattr(sys, "argv", ["ipykernel_launcher.py", "-f", "kernel.json"])
    monkeypatch.setenv("SDL_VIDEODRIVER", "none")

    assert (run(main).indices == 4).all()
