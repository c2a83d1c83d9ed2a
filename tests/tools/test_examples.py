"""The examples, each in a window, on a line or as a door."""

import random
import sys
from contextlib import ExitStack

import numpy as np
import pytest

from tests.games.kit import dropfiles
from tests.support.lines import pty_pair
from tests.support.programs import RETRO, ROOT, eventually, running
from tests.support.terminal import PtyTerminal

EXAMPLES = ROOT / "retro/examples"
YELLOW, BLUE = (255, 255, 85), (0, 0, 170)


def example(name, *options, **process):
    return running(sys.executable, EXAMPLES / f"{name}.py", *options, **process)


@pytest.mark.parametrize("name", ["scroll", "paint", "door"])
def test_each_is_at_most_30_lines(name):
    assert len((EXAMPLES / f"{name}.py").read_text().splitlines()) <= 30


def test_scroll_moves_above_the_split_and_not_below(desktop):
    with example("scroll", env=desktop.env) as program:
        window = desktop.window("Scroll")
        eventually(lambda: window.native()[308:].any())
        pictures = [window.native() for _ in range(8)]
        window.press("space")
        assert program.wait(20) == 0

    assert len({picture[:308].tobytes() for picture in pictures}) > 1
    assert len({picture[308:].tobytes() for picture in pictures}) == 1
    assert len(np.unique(pictures[0][:308].reshape(-1, 3), axis=0)) == 14


def paint_in(window):
    eventually(lambda: (window.native()[10, 60] == BLUE).all())
    for x, y in ((100, 100), (60, 10), (300, 200), (600, 300)):
        window.click(x, y)
    eventually(lambda: (window.native()[200, 300] == BLUE).all())
    assert (window.native()[100, 100] == YELLOW).all()
    window.press("space")


def test_paint_in_a_window_sounds_as_it_paints(desktop, tmp_path):
    sound = tmp_path / "sound.raw"
    env = {**desktop.env, "SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(sound)}
    with example("paint", env=env) as program:
        window = desktop.window("Paint")
        window.point(400, 800)
        desktop.xdotool("mousedown", 1)
        eventually(lambda: sound.exists() and any(sound.read_bytes()))
        desktop.xdotool("mouseup", 1)
        paint_in(window)

        assert program.wait(20) == 0


def test_paint_down_a_cable(desktop, tmp_path):
    with (
        pty_pair(tmp_path) as (near, far),
        running(*RETRO, "term", far, env=desktop.env),
        example("paint", "--line", near, "--baud", 9600) as program,
    ):
        paint_in(desktop.window("retro term"))

        assert program.wait(20) == 0


def test_the_door_reads_a_drop_file_and_its_journal_replays(tmp_path):
    dropfiles.copy("mystic-door32-linux", tmp_path / "node", None)
    journal, secret = tmp_path / "journal", random.Random(5).randint(1, 100)
    with PtyTerminal() as caller:
        options = f"/P{tmp_path}/node", "--seed", 5, "--data", tmp_path, "--record", journal
        with example("door", *options, stdin=caller.slave, stdout=caller.slave) as door:
            caller.expect("Hello, moth.")
            caller.send(f"0\r{secret}\r ")
            assert caller.exit_status(door) == 0
    assert "Higher." in caller.text
    assert "That is it!" in caller.text

    with PtyTerminal() as viewer:
        options = "--replay", journal, "--line", viewer.path, "--charset", "cp437"
        with example("door", *options) as replay:
            assert viewer.exit_status(replay) == 0
    # The door asked first whether the terminal draws the suits.
    assert viewer.received.startswith(b"\x1b[0") and caller.received.endswith(viewer.received)


def ship_at(window):
    """The column of its yellow exhaust, which is on a row of the city that has no windows."""
    exhaust = np.flatnonzero((window.native(320, 200)[189] == YELLOW).all(axis=1))
    return exhaust[0] if len(exhaust) == 2 else None


@pytest.mark.parametrize("by_cable", [False, True], ids=["in a window", "down a cable"])
def test_meteors_is_steered_by_a_held_key(desktop, tmp_path, by_cable):
    assert len((EXAMPLES / "meteors.py").read_text().splitlines()) < 150
    with ExitStack() as stack:
        options = ()
        if by_cable:
            near, far = stack.enter_context(pty_pair(tmp_path))
            stack.enter_context(running(*RETRO, "term", far, env=desktop.env))
            options = "--line", near, "--baud", 38400
        program = stack.enter_context(example("meteors", "--seed", 1, *options, env=desktop.env))
        window = desktop.window("retro term" if by_cable else "Meteors")
        eventually(lambda: ship_at(window) == 158)
        desktop.xdotool("keydown", "Left")
        eventually(lambda: ship_at(window) == 5)
        desktop.xdotool("keyup", "Left")
        window.press("Escape")

        assert program.wait(20) == 0
