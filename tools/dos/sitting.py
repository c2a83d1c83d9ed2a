"""A player at RTERM in DOSBox, with `retro mc` at the other end of the cable.

The right pictures come from a second Monte Carlo, which is given the same clicks on the virtual
clock. The tests and the benchmark both use this.
"""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageGrab

from games.kit.call import Call
from games.montecarlo import play
from games.montecarlo.art import pixels_of
from games.montecarlo.layouts import GRAPHICS
from hal import Machine, Mouse
from tools.benchmark.script import Script, middle_of, perform
from tools.cable import Relay
from tools.dos.far_pc import XT_CYCLES, Cable, far_pc
from tools.dosbox.launch import EmulatorError, installed

Pixels = NDArray[np.uint8]
Target = int | str  # a place on the tableau, or a button's action

_ROOT = Path(__file__).parents[2]
_PATIENCE, _LOOK_EVERY, _SETTLE = 60, 0.04, 4.0  # seconds
# DOSBox shows a VGA in 16-bit colour, which makes the four levels of an EGA up to 7 too dark.
_EGA_LEVELS = np.array([n + -n % 0x55 * (-n % 0x55 <= 7) for n in range(256)], np.uint8)


class Step(NamedTuple):
    target: Target | None  # None for the first table
    pictures: list[Pixels]  # once it has settled; any of them is right


def _with_pointer(pc: Machine) -> Iterator[Pixels]:
    """DOSBox scales its mouse's place and rounds it down, so the pointer may be one pixel short."""
    for left, up in product((0, 1), repeat=2):
        frame = pc.frame(pointer=False)
        if pointer := pc.mouse.pointer:
            pointer._replace(x=pointer.x - left, y=pointer.y - up).lay_over(frame)
        yield frame.rgb()


def rehearse(folder: Path, deal: int, targets: Sequence[Target], baud: int) -> list[Step]:
    """What a window would show at first, and after each click."""
    folder.mkdir(exist_ok=True)
    pc, steps = Machine(), []

    def script() -> Script:
        for target in (None, *targets):
            if target is not None:
                pc.post(Mouse(*middle_of(target), 1), Mouse(*middle_of(target), 0))
            yield _SETTLE
            steps.append(Step(target, list(_with_pointer(pc))))

    Call(data=folder, baud=baud).connect(pc)
    perform(pc, lambda: play.main(pc, play.Switches(deal=deal)), script())
    return steps


class Monitor:
    """DOSBox's window, which stands at the top left of an X display."""

    def __init__(self, display: str) -> None:
        self._display = display

    def xdotool(self, *words: object) -> None:
        command = [installed("xdotool"), *map(str, words)]
        subprocess.run(command, env=os.environ | {"DISPLAY": self._display}, check=True)

    def pixels(self, width: int = 640, height: int = 350) -> Pixels:
        grabbed = ImageGrab.grab((0, 0, width, height), xdisplay=self._display)
        return _EGA_LEVELS.take(np.array(grabbed.convert("RGB")))

    def wait_for(self, *pictures: Pixels, but_for: tuple[int, ...] = (0, 0, 0, 0)) -> float:
        """The time at which the window was first seen to show exactly one of the pictures.

        `but_for` is the left, top, width and height of a part that may differ.
        """
        x, y, width, height = but_for
        unjudged = np.s_[y : y + height, x : x + width]
        deadline = time.monotonic() + _PATIENCE
        while (now := time.monotonic()) < deadline:
            shown = self.pixels(*pictures[0].shape[1::-1])
            shown[unjudged] = pictures[0][unjudged]
            if any(np.array_equal(shown, picture) for picture in pictures):
                return now
            time.sleep(_LOOK_EVERY)
        wrong = (shown != pictures[0]).any(axis=2)
        y, x = np.argwhere(wrong)[0]
        raise EmulatorError(f"{wrong.sum()} of DOSBox's pixels stay wrong, the first at {x}, {y}")


class Sitting:
    def __init__(self, monitor: Monitor, cable: Cable, game: "subprocess.Popen[bytes]") -> None:
        self.monitor, self.cable, self.game = monitor, cable, game

    def take(self, step: Step) -> tuple[float, int]:
        """Click, and return the seconds and the bytes until the picture is exact.

        The first table is timed from the game's first byte, so the terminal probe is included.
        """
        began, before = None, 0
        if step.target is not None:
            self.monitor.xdotool("mousemove", *middle_of(step.target))
            before = self.cable.bytes_down
            self.monitor.xdotool("mousedown", 1, "mouseup", 1)
            began = time.monotonic()
        assert GRAPHICS.clock  # The rehearsal's clock showed another time.
        seen_at = self.monitor.wait_for(*step.pictures, but_for=pixels_of(GRAPHICS.clock))
        began = began or self.cable.first_byte_at
        assert began
        return seen_at - began, self.cable.bytes_down - before


@contextmanager
def sitting(
    folder: Path,
    display: str,
    deal: int,
    baud: int = 9600,
    cycles: int = XT_CYCLES,
    relay: Relay = bytes,
    machine: str = "ega",
) -> Iterator[Sitting]:
    monitor = Monitor(display)
    monitor.xdotool("mousemove", 700, 500)  # outside the window, so the pointer stays where it is
    with far_pc(
        folder, f"RTERM COM1 {baud}", display=display, cycles=cycles, machine=machine
    ) as far:
        far.settimeout(_PATIENCE)
        far.recv(4, socket.MSG_WAITALL)  # "terminal ready"
        with closing(Cable(far, relay)) as cable:
            end = cable.program_end.fileno()
            options = "--line", f"fd:{end}", "--baud", baud, "--deal", deal, "--data", folder
            command = [sys.executable, "-m", "retro", "mc", *map(str, options)]
            with subprocess.Popen(command, cwd=_ROOT, pass_fds=[end]) as game:
                try:
                    yield Sitting(monitor, cable, game)
                finally:
                    game.kill()
