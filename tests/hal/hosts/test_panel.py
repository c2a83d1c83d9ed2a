"""The panel in a real window, worked by xdotool as a player would work it."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image, ImageSequence

from hal.hosts.window_settings import recall
from tests.support.desktop import window_manager
from tests.support.programs import RETRO, eventually, need, running

# Fills the screen with a colour that each key changes. It prints the key and the machine's time.
PROGRAM = """
import json
from retro import run

def main(pc):
    pc.interrupt(0x10, ax=0x10)
    pc.interrupt(0x33, ax=0)
    while True:
        pc.write(0xA0000, b"\\xff" * 28000)
        key = pc.interrupt(0x16, ah=0x10).ax & 0xFF
        pc.interrupt(0x10, ax=0x1000, bl=15, bh=key & 7)
        print(json.dumps([chr(key), pc.now, pc.interrupt(0x33, ax=5, bx=0).bx]), flush=True)

run(main, title="Colours")
"""
BLUE, WHITE = (0, 0, 0xAA), (0xFF, 0xFF, 0xFF)


class Player:
    def __init__(self, desktop, child, folder, title):
        self.child, self.folder, self.window = child, folder, desktop.window(title)
        eventually(lambda: self.window.pixels().any())

    def type(self, key):
        """The next key that the program gets, its time, and how many clicks it has had."""
        self.window.press(key)
        return json.loads(self.child.stdout.readline())

    def overlay_height(self):
        """Of the panel or its tab, which are blue."""
        return (self.window.pixels()[:, 500:780] == BLUE).all(axis=2).any(axis=1).sum()

    def sees(self, what):
        least, most = {"nothing": (0, 0), "tab": (20, 60), "panel": (200, 500)}[what]
        return eventually(lambda: least <= self.overlay_height() <= most)

    @property
    def choices(self):
        return recall(self.folder / "data/WINDOW.CFG")[1]


@contextmanager
def playing(desktop, folder, *options, command=(sys.executable, "-c", PROGRAM), title="Colours"):
    env = desktop.env | {"XDG_PICTURES_DIR": str(folder / "pictures"), "HOME": str(folder)}
    command = *command, "--data", folder / "data", *options
    with running(*command, env=env, stdout=subprocess.PIPE) as child:
        yield Player(desktop, child, folder, title)


@pytest.fixture
def player(desktop, tmp_path):
    with playing(desktop, tmp_path, "--monitor", "sharp") as player:
        yield player


def test_a_newcomer_is_shown_the_way_and_his_monitor_is_remembered(desktop, tmp_path):
    with playing(desktop, tmp_path) as player:
        player.window.point(640, 5)
        player.sees("tab")
        assert len(set(player.window.pixels()[400:420, 100, 0])) > 2  # scan lines
        desktop.xdotool("click", 1)
        player.sees("panel")
        player.window.point(650, 130)  # amber
        desktop.xdotool("click", 1)
        eventually(lambda: player.choices.monitor == "amber")
        player.window.click(20, 300)
        player.sees("nothing")

        assert player.type("g")[::2] == ["g", 0]
    with playing(desktop, tmp_path) as player:
        red, green, blue = player.window.pixels()[480, 640]

        assert red > green > blue and not player.overlay_height()


def test_the_first_start_shows_the_tab_unasked(desktop, tmp_path):
    with playing(desktop, tmp_path) as player:
        player.sees("tab")


@pytest.mark.parametrize("layout", ["us", "ru"])
def test_either_key_opens_it_and_the_program_gets_none_of_its_keys(desktop, tmp_path, layout):
    need("setxkbmap")
    desktop.xdotool("key", "shift")  # the server takes the layout of the first keyboard used
    subprocess.run(["setxkbmap", layout], env=desktop.env, check=True)
    with playing(desktop, tmp_path, "--monitor", "sharp") as player:
        before = player.window.pixels()
        player.window.press("Menu")
        player.sees("panel")
        player.window.press("Up", "Return", "Right", "Right", "space", "Escape", "ctrl+alt+Return")
        player.window.press("Right", "Right", "Right", "space")  # Close

        assert player.type("7")[0] == "7"
        assert (player.choices.volume, player.choices.is_muted) == (7, True)
        assert player.window.geometry[2:] == before.shape[1::-1]
        player.sees("nothing")


def test_pause_stops_the_machines_clock_and_a_key_starts_it_again(player):
    began, before = time.monotonic(), player.type("g")[1]
    player.window.press("Menu", "Return", "Escape")
    player.sees("tab")
    time.sleep(1)
    player.window.press("x")
    key, after, _ = player.type("g")

    assert key == "g" and after - before < time.monotonic() - began - 1


def test_a_paused_program_can_be_ended(player):
    player.window.press("Menu", "Return", "Escape")
    player.sees("tab")
    player.child.terminate()

    assert player.child.wait(20) == 0


def test_the_clock_stands_still_while_the_window_is_minimised(desktop, tmp_path):
    with window_manager(desktop), playing(desktop, tmp_path, "--monitor", "sharp") as player:
        began, before = time.monotonic(), player.type("g")[1]
        desktop.xdotool("windowminimize", "--sync", player.window.number)
        time.sleep(2)
        desktop.xdotool("windowactivate", "--sync", player.window.number)
        key, after, _ = player.type("g")

        assert key == "g" and after - before < time.monotonic() - began - 1


def test_a_screenshot_and_a_recording_hold_the_picture_and_not_the_panel(player):
    player.window.press("Menu", "Down", "Return", "Return", "Right", "Return", "Escape")
    for key, colour in ("b", (0, 0xAA, 0)), ("d", (0xAA, 0, 0)):
        player.type(key)
        eventually(lambda colour=colour: tuple(player.window.pixels()[900, 0]) == colour)
        time.sleep(0.3)
    player.child.terminate()  # a recording that is still running is finished
    player.child.wait(20)
    files = {it.name: it for it in player.folder.glob("[Pp]ictures/retro-hal/*")}

    assert sorted(files) == ["colours-001.gif", "colours-001.png", "colours-002.png"]
    with Image.open(files["colours-002.png"]) as shot, Image.open(files["colours-001.gif"]) as film:
        assert shot.getcolors() == [(1280 * 960, WHITE)]
        frames = [it.convert("RGB").getcolors() for it in ImageSequence.Iterator(film)]
    assert frames == [[(1280 * 960, it)] for it in (WHITE, (0, 0xAA, 0), (0xAA, 0, 0))]


def test_a_picture_that_cannot_be_saved_does_not_end_the_program(player):
    for name in "pictures", "Pictures":
        (player.folder / name).touch()
    player.window.press("Menu", "Down", "Return", "Right", "Return", "Escape")

    assert player.type("g")[0] == "g"


def test_the_inspector_takes_the_pictures_place_and_gives_it_back(player):
    player.window.press("Menu", "Right", "Right", "Return")
    eventually(lambda: (player.window.pixels() != 255).mean() > 0.5)
    player.window.press("2", "space", "s", "w")

    assert player.type("g")[0] == "g"
    eventually(lambda: np.ptp(player.window.pixels()) == 0)


def test_a_dos_program_is_made_faster(desktop, tmp_path):
    pytest.importorskip("unicorn")
    # Fills the screen with white, waits for a key, counts to 40,000,000 and ends.
    count = "b81000cd10 6800a007 31ff b8ffff b9b036 f3ab 30e4cd16 bb6202 e2fe 4b 75fb c3"
    (tmp_path / "COUNT.COM").write_bytes(bytes.fromhex(count))
    command, options = (
        (*RETRO, "run"),
        ("--monitor", "sharp", "--speed", 0.05, tmp_path / "COUNT.COM"),
    )
    with playing(desktop, tmp_path, *options, command=command, title="COUNT") as player:
        player.window.press("a", "Menu", "Down", "Right", *["Return"] * 14, "Escape")

        assert player.child.wait(60) == 0  # at the speed it began with, it would take 400 seconds
