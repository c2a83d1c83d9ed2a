"""A private X server whose pixels can be read, and whose mouse worked, in well under 1 ms."""

import ctypes
import struct
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tools.benchmark.figures import BenchmarkError
from tools.benchmark.processes import PATIENCE, new_folder
from tools.dosbox.launch import installed

WINDOW_WIDTH, WINDOW_HEIGHT = 1280, 960  # what the game chooses on this desktop
_WIDTH, _HEIGHT = 1280, 1024
_XWD_COLOUR_SIZE = 12
_LOOK_SECONDS = 0.0002


class XServer:
    def __init__(self, display: str, framebuffer: Path) -> None:
        self.display = display
        xwd = np.memmap(framebuffer, np.uint8, "r")
        header_size, colours = struct.unpack_from(">I72xI", xwd.data)
        pixels = np.asarray(xwd[header_size + colours * _XWD_COLOUR_SIZE :]).view(np.uint32)
        # Every third row and second column still meets each of the EGA's dots, or the next.
        self._dots = pixels.reshape(_HEIGHT, _WIDTH)[:WINDOW_HEIGHT:3, ::2]
        self._ignored = np.s_[0:0, 0:0]
        try:
            self._xlib, self._xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        except OSError as error:
            raise BenchmarkError(f"{error}; installing xdotool brings it") from None
        self._xlib.XOpenDisplay.restype = ctypes.c_void_p
        self._connection = ctypes.c_void_p(self._xlib.XOpenDisplay(display.encode()))

    def close(self) -> None:
        self._xlib.XCloseDisplay(self._connection)

    def point(self, x: int, y: int) -> None:
        """At a dot of the 640x350 picture."""
        place = x * WINDOW_WIDTH // 640, y * WINDOW_HEIGHT // 350
        self._xtest.XTestFakeMotionEvent(self._connection, 0, *place, ctypes.c_ulong(0))
        self._xlib.XFlush(self._connection)

    def button(self, number: int, down: bool) -> None:
        self._xtest.XTestFakeButtonEvent(self._connection, number, down, ctypes.c_ulong(0))
        self._xlib.XFlush(self._connection)

    def await_picture(self, there: bool = True) -> None:
        """Until more than half of the window's area is not black; or until all of it is."""
        deadline = time.perf_counter() + PATIENCE
        while not (self._lit() > 0.5 if there else self._lit() == 0):
            if time.perf_counter() > deadline:
                raise BenchmarkError(f"the window did not {'appear' if there else 'go'}")
            time.sleep(5 * _LOOK_SECONDS)

    def look(self) -> NDArray[np.uint32]:
        dots = self._dots.copy()
        dots[self._ignored] = 0
        return dots

    def ignore(self, x: int, y: int, width: int, height: int) -> None:
        """Leave this part of the 640x350 picture out of every look."""
        top, bottom = (line * len(self._dots) // 350 for line in (y, y + height))
        self._ignored = np.s_[top : bottom + 1, x : x + width]

    def last_change(self, seen: NDArray[np.uint32], quiet: float) -> float | None:
        """When the screen came to rest after it differed from `seen`; None if it never did."""
        moment, began = None, time.perf_counter()
        while time.perf_counter() < (moment or began) + quiet:
            if not np.array_equal(now := self.look(), seen):
                moment, seen = time.perf_counter(), now
            time.sleep(_LOOK_SECONDS)
        return moment

    def _lit(self) -> float:
        return float((self._dots[::8, ::8] & 0xFFFFFF != 0).mean())


@contextmanager
def x_server(scratch: Path) -> Iterator[XServer]:
    folder = new_folder(scratch)
    options = f"-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 {_WIDTH}x{_HEIGHT}x24"
    command = [installed("Xvfb"), *options.split(), "-fbdir", str(folder)]
    with ExitStack() as cleanup:
        xvfb = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        cleanup.enter_context(xvfb)
        cleanup.callback(xvfb.terminate)
        if not (xvfb.stdout and (number := xvfb.stdout.readline().strip())):
            raise BenchmarkError("Xvfb did not start")
        server = XServer(f":{int(number)}", folder / "Xvfb_screen0")
        cleanup.callback(server.close)
        yield server
