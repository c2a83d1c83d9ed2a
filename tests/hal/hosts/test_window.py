"""A real window on a real X server, worked by xdotool."""

import json
import subprocess
import sys
import time

import numpy as np
import pytest

from tests.support.desktop import window_manager
from tests.support.programs import eventually, need, running

# Shows one-pixel stripes, and prints each key and each change of the mouse.
REPORTER = """
import json, os
from retro import run

def main(pc):
    pc.interrupt(0x10, ax=0x10)
    pc.write(0xA0000, (b"\\xaa" * 80 + b"\\x55" * 80) * 175)
    pc.interrupt(0x33, ax=0)
    pc.outb(0x61, 3)
    pc.interrupt(0x10, ax=0x1001, bh=int(os.environ.get("BORDER", 0)))
    last = None
    while True:
        if not pc.interrupt(0x16, ah=0x11).zero:
            print(json.dumps(pc.interrupt(0x16, ah=0x10).ax), flush=True)
        mouse = pc.interrupt(0x33, ax=3)
        if last != (last := [mouse.cx, mouse.dx, mouse.bx]):
            print(json.dumps(last), flush=True)

run(main, title="Reporter")
"""
CHESSBOARD = 255 * ((np.indices((350, 640)).sum(axis=0) + 1) % 2)


class Reporter:
    def __init__(self, desktop, child):
        self.child, self.window = child, desktop.window("Reporter")
        eventually(lambda: self.window.pixels().any())

    def expect(self, wanted):
        """Every report up to the one wanted."""
        seen = []
        while not seen or seen[-1] != wanted:
            seen.append(json.loads(self.child.stdout.readline()))
        return seen


def reporter_on(desktop, *options, **env):
    env = {name: it for name, it in {**desktop.env, **env}.items() if it is not None}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return running(sys.executable, "-c", REPORTER, *options, env=env, **pipes)


@pytest.fixture
def reporter(desktop):
    with reporter_on(desktop) as child:
        yield Reporter(desktop, child)


def test_pixels_are_even_and_sharp_at_four_to_three(reporter):
    assert reporter.window.geometry[2:] == (1280, 960)
    assert (reporter.window.native()[..., 0] == CHESSBOARD).all()

    column = reporter.window.pixels()[:, 0, 0].astype(float)
    mixed = (column > 0) & (column < 255)
    assert not (mixed[1:] & mixed[:-1]).any()
    starts = (np.arange(0, 350, 2) - 0.5).clip(0) * 960 / 350
    light_of_each_stripe = np.add.reduceat(column, starts.astype(int)) / 255
    assert light_of_each_stripe == pytest.approx(960 / 350, abs=0.07)


def test_the_pointer_is_absolute_and_reaches_every_edge(reporter):
    for point, position in {
        (0, 0): [0, 0],
        (1279, 0): [639, 0],
        (1279, 959): [639, 349],
        (0, 959): [0, 349],
        (200, 480): [100, 175],
    }.items():
        reporter.window.point(*point)
        assert reporter.expect([*position, 0])


def test_the_pointer_is_never_captured(desktop, reporter):
    reporter.window.click(320, 175)
    reporter.expect([320, 175, 1])
    desktop.xdotool("mousemove", 2, 3)

    assert desktop.xdotool("getmouselocation").startswith("x:2 y:3 ")


def test_a_burst_of_clicks_on_three_buttons_loses_none(desktop, reporter):
    reporter.window.point(20, 1)
    desktop.xdotool(*[word for button in "132" * 5 for word in ("click", "--delay", "0", button)])
    reporter.window.point(0, 0)

    states = [buttons for _, _, buttons in reporter.expect([0, 0, 0]) if buttons]
    assert states == [1, 2, 4] * 5


def test_keys_come_with_their_scan_codes(reporter):
    reporter.window.press(
        "a", "shift+a", "Return", "Up", "F10", "ctrl+c", "alt+x", "space", "Escape"
    )

    keys = [report for report in reporter.expect(0x011B) if isinstance(report, int)]
    assert keys == [0x1E61, 0x1E41, 0x1C0D, 0x48E0, 0x4400, 0x2E03, 0x2D00, 0x3920, 0x011B]


def test_typed_characters_follow_the_keyboard_layout(desktop):
    need("setxkbmap")
    desktop.xdotool("key", "shift")  # the server takes the layout of the first keyboard used
    subprocess.run(["setxkbmap", "de"], env=desktop.env, check=True)
    with reporter_on(desktop) as child:
        reporter = Reporter(desktop, child)
        reporter.window.press(29, 47, "at", "Escape")  # the keys of Y and ; on a US keyboard
        keys = [report & 0xFF for report in reporter.expect(0x011B) if isinstance(report, int)]

    assert bytes(keys).decode("cp437") == "zö@\x1b"


def test_a_resized_window_keeps_four_to_three_and_the_pointer_true(desktop, reporter):
    desktop.xdotool("windowsize", reporter.window.number, 2, 2)
    reporter.window.press("a")
    reporter.expect(0x1E61)
    desktop.xdotool("windowsize", reporter.window.number, 1000, 480)

    def is_letterboxed():
        lit = np.flatnonzero(reporter.window.pixels().any(axis=(0, 2)))
        return lit.size and (lit[0], lit[-1]) == (180, 819)

    eventually(is_letterboxed)
    reporter.window.point(180 + 100, 240)
    assert reporter.expect([100, 175, 0])
    reporter.window.point(990, 479)
    assert reporter.expect([639, 349, 0])


def test_full_screen_and_back_is_the_same_place_and_so_is_the_next_start(desktop):
    with window_manager(desktop):
        with reporter_on(desktop) as child:
            window = Reporter(desktop, child).window
            desktop.xdotool("windowsize", "--sync", window.number, 800, 600)
            desktop.xdotool("windowmove", "--sync", window.number, 150, 100)
            placed = window.geometry
            for key in "alt+Return", "F11":
                desktop.xdotool("key", key)
                eventually(lambda: desktop.pixels().any(axis=(0, 2)).all())
                desktop.xdotool("key", key)
                eventually(lambda: window.geometry == placed)
            desktop.xdotool("key", "alt+F4")

            assert child.wait(20) == 0
            assert not {str(0x1C00), str(0x8500)} & set(child.stdout.read().decode().split())
        with reporter_on(desktop, "--fullscreen"):
            eventually(lambda: desktop.pixels().any(axis=(0, 2)).all())
            desktop.xdotool("key", "F11")
            eventually(lambda: desktop.window("Reporter").geometry == placed)


def test_a_click_that_brings_the_focus_or_falls_in_a_bar_presses_nothing(desktop):
    need("xterm")
    with window_manager(desktop), reporter_on(desktop) as child:
        reporter = Reporter(desktop, child)
        desktop.xdotool("windowsize", "--sync", reporter.window.number, 1000, 480)
        eventually(lambda: not reporter.window.pixels()[100:400, 20:170].any())
        with running("xterm", "-T", "Other", "-geometry", "9x2+0+900", env=desktop.env):
            other = desktop.window("Other").number
            eventually(lambda: desktop.xdotool("getactivewindow").strip() == other)
            for x, button in (500, 1), (50, 1), (500, 3):
                reporter.window.point(x, 240)
                desktop.xdotool("click", button)
                reporter.window.press("a")
                reports = reporter.expect(0x1E61)
                assert any(report[2] for report in reports[:-1]) == (button == 3)


def test_the_border_has_its_colour(desktop):
    with reporter_on(desktop, BORDER="1") as child:
        window = Reporter(desktop, child).window

        eventually(lambda: (window.pixels()[[0, 480, -1], [640, 0, -1]] == (0, 0, 0xAA)).all())


def test_on_wayland_it_goes_full_screen_and_back_and_sleeps(desktop, tmp_path):
    need("weston")
    wayland = {"XDG_RUNTIME_DIR": str(tmp_path), "WAYLAND_DISPLAY": "w"}
    options = "--backend=x11-backend.so", "--use-pixman", "--width=900", "--height=700"
    env = {**desktop.env, "XDG_RUNTIME_DIR": str(tmp_path)}

    def width():
        """Of the window, which has a blue border."""
        return (desktop.pixels() == (0, 0, 0xAA)).all(axis=2).any(axis=0).sum()

    with running("weston", *options, "--socket=w", env=env, stderr=subprocess.DEVNULL):
        eventually(lambda: (tmp_path / "w").exists() and desktop.pixels().any())
        with reporter_on(desktop, DISPLAY=None, BORDER="1", **wayland) as child:
            windowed = eventually(width)
            desktop.xdotool("getmouselocation", "windowfocus")
            desktop.xdotool("key", "alt+Return")
            eventually(lambda: width() > 890)
            desktop.xdotool("key", "F11")
            eventually(lambda: 0 < width() < 890)

            assert child.poll() is None and windowed < 890
        script = "from hal.hosts.window import Window; exit(Window()._descriptor is None)"
        env = {name: it for name, it in (desktop.env | wayland).items() if name != "DISPLAY"}
        assert subprocess.run([sys.executable, "-c", script], env=env).returncode == 0


# Prints each byte of the keyboard, and the sum of the mouse's motion.
RAW_REPORTER = """
from retro import run

def main(pc):
    bios = pc.hook(9, lambda regs: (print(pc.inb(0x60), flush=True), bios(regs)))
    pc.interrupt(0x33, ax=0)
    pc.write(0xB8000, b"A\\x1f")
    mickeys = 0
    while True:
        if moved := pc.interrupt(0x33, ax=0x0B).cx:
            mickeys += moved - (moved >> 15 << 16)
            print(f"[{mickeys}]", flush=True)

run(main, title="Reporter")
"""


@pytest.fixture
def raw(desktop):
    with running(
        sys.executable, "-c", RAW_REPORTER, env=desktop.env, stdout=subprocess.PIPE
    ) as child:
        yield Reporter(desktop, child)


def test_keys_go_down_and_up_and_all_come_up_when_the_focus_goes(desktop, raw):
    need("xterm")
    desktop.xdotool("keydown", "a", "keydown", "Up", "keyup", "Up")
    assert [byte for byte in raw.expect(0xC8) if byte in range(256)][-4:] == [
        0xE0,
        0x48,
        0xE0,
        0xC8,
    ]

    with running("xterm", "-T", "Other", env=desktop.env):
        desktop.window("Other")
        assert raw.expect(0x9E)


def test_the_keypad_has_its_own_codes(reporter):
    reporter.window.press("KP_Add", "KP_Multiply", "KP_Subtract", "KP_Enter", "Escape")

    keys = [report for report in reporter.expect(0x011B) if isinstance(report, int)]
    assert keys == [0x4E2B, 0x372A, 0x4A2D, 0xE00D, 0x011B]


def test_a_program_that_steers_by_motion_gets_it_without_end_until_ctrl_f10(desktop, raw):
    raw.window.point(600, 400)
    eventually(lambda: desktop.xdotool("search", "--name", "frees the mouse"))
    desktop.xdotool(*["mousemove_relative", 100, 0, "sleep", 0.01] * 50, "key", "a")

    assert max(report for report in raw.expect(0x1E) if isinstance(report, list))[0] > 2 * 640
    desktop.xdotool("key", "ctrl+F10")
    eventually(lambda: not desktop.xdotool("search", "--name", "frees the mouse"))


def test_with_no_audio_device_it_plays_on_in_silence(desktop):
    with reporter_on(desktop, SDL_AUDIODRIVER="none-such") as child:
        reporter = Reporter(desktop, child)
        reporter.window.press("a")
        reporter.expect(0x1E61)
        child.terminate()

        assert (child.wait(20), child.stderr.read()) == (0, b"")


def test_a_tone_reaches_the_sound_card_at_its_pitch(desktop, tmp_path):
    sound = tmp_path / "sound.raw"
    with reporter_on(desktop, SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(sound)):
        eventually(lambda: sound.exists() and sound.stat().st_size > 200_000)
    samples = np.fromfile(sound, np.int16)[-44_100:].astype(float)

    assert abs(np.fft.rfft(samples)).argmax() == pytest.approx(1_193_182 / 1331, rel=0.02)


def test_a_new_programs_pointer_is_where_the_mouse_is(desktop):
    script = """
from hal import Machine
from hal.clock import RealClock
from hal.hosts.view import WindowView
from hal.hosts.window import Window

window, clock = Window(monitor="sharp"), RealClock()
for mode in 0x10, 0x0D, 0x03:
    pc = Machine(clock=clock)
    window.show(WindowView(pc), "Reporter")
    pc.interrupt(0x10, ax=mode)
    pc.interrupt(0x33, ax=0)
    pc.interrupt(0x33, ax=1)
    pc.wait(0.1)
    pc.interrupt(0x16, ah=0)
    mouse = pc.interrupt(0x33, ax=3)
    print([mouse.cx, mouse.dx], flush=True)
"""
    with running(sys.executable, "-c", script, env=desktop.env, stdout=subprocess.PIPE) as child:
        reporter = Reporter(desktop, child)
        reporter.window.point(320, 722)
        for place in [160, 263], [160, 150], [160, 144]:
            time.sleep(0.5)
            reporter.window.press("a")

            assert json.loads(child.stdout.readline()) == place


def test_the_border_of_a_tube_is_a_rim_with_scan_lines(desktop):
    with reporter_on(desktop, "--monitor", "crt", BORDER="1") as child:
        window = Reporter(desktop, child).window
        desktop.xdotool("windowsize", window.number, 1400, 960)
        eventually(lambda: window.geometry[2] == 1400 and not window.pixels()[:, :40].any())
        eventually(lambda: window.pixels()[:, 70, 2].all())
        rim = window.pixels()[:, 70]

        assert not rim[:, :2].any() and rim[:, 2].min() < 0xA0 < 0xB0 < rim[:, 2].max()
