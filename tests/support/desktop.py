"""A private X server, worked by xdotool and seen by screenshots."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab

from hal.hosts.window_settings import Choices, remember
from tests.support.programs import environment, eventually, need, running


def picture_in(path):
    return np.array(Image.open(path).convert("RGB"))


class Desktop:
    def __init__(self, display, home):
        self.display = display
        self.env = environment(DISPLAY=display, LANG="C.UTF-8", XDG_DATA_HOME=home)

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def window(self, title):
        search = "search", "--onlyvisible", "--name", title
        return XWindow(self, eventually(lambda: self.xdotool(*search).split())[0])

    def pixels(self):
        return np.array(ImageGrab.grab(xdisplay=self.display).convert("RGB"))


class XWindow:
    def __init__(self, desktop, number):
        self._desktop, self.number = desktop, number
        desktop.xdotool("windowfocus", number)

    @property
    def geometry(self):
        lines = self._desktop.xdotool("getwindowgeometry", "--shell", self.number).split()
        values = dict(line.split("=") for line in lines)
        return tuple(int(values[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def pixels(self):
        x, y, width, height = self.geometry
        return self._desktop.pixels()[y : y + height, x : x + width]

    def native(self, width=640, height=350):
        """The middle of each emulated pixel, where the picture starts at the top left, at 4:3."""
        shown = self.pixels()
        across = shown.shape[1]
        rows = ((np.arange(height) + 0.5) * across * 3 / 4 / height).astype(int)
        columns = ((np.arange(width) + 0.5) * across / width).astype(int)
        return shown[rows][:, columns]

    def point(self, x, y):
        """At a pixel of the window."""
        self._desktop.xdotool("mousemove", "--window", self.number, int(x), int(y))

    def click(self, x, y, button=1):
        """At a pixel of the 640x350 picture."""
        width = self.geometry[2]
        self.point((x + 0.5) * width / 640, (y + 0.5) * width * 3 / 4 / 350)
        self._desktop.xdotool("click", button)

    def press(self, *keys):
        self._desktop.xdotool("key", *keys)

    def type(self, text):
        self._desktop.xdotool("type", text)


@contextmanager
def desktop(size="1400x1100"):
    need("Xvfb", "xdotool")
    reader, writer = os.pipe()
    command = "Xvfb", "-displayfd", writer, "-nolisten", "tcp", "-noreset", "-screen", 0
    with running(*command, f"{size}x24", pass_fds=[writer], stderr=subprocess.DEVNULL):
        os.close(writer)
        with os.fdopen(reader) as number:
            display = ":" + number.readline().strip()
        with tempfile.TemporaryDirectory() as home:  # where a window remembers its place
            # Tests compare a window's pixels with the frame, which only this monitor leaves alone.
            for name in "WINDOW.CFG", "TERMINAL.CFG":
                remember(Path(home, "retro-hal", name), None, Choices(monitor="sharp"))
            yield Desktop(display, home)


@contextmanager
def window_manager(desktop):
    need("openbox")
    with running("openbox", env=desktop.env, stderr=subprocess.DEVNULL):
        eventually(lambda: desktop.xdotool("get_num_desktops"))
        yield
