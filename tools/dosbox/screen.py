"""Capture an emulator's picture: DOSBox's from a private X server, QEMU's from its monitor."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab

from tools.dosbox.launch import PATIENCE, EmulatorError, installed

_SETTLE_SECONDS = 0.7  # DOSBox takes some frames to follow a change of mode


@contextmanager
def private_display() -> Iterator[str]:
    options = "-displayfd 1 -nolisten tcp -noreset -screen 0 800x600x24"
    command = [installed("Xvfb"), *options.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield f":{server.stdout.readline().decode().strip()}"
        finally:
            server.terminate()


def of_dosbox(display: str | None) -> Image.Image:
    """Capture the window until two captures in a row are the same."""
    command = [installed("xdotool"), "search", "--name", "DOSBox", "getwindowgeometry", "--shell"]
    environment, last = os.environ | {"DISPLAY": display or ""}, None
    for _ in range(10):
        time.sleep(_SETTLE_SECONDS)
        answer = subprocess.run(command, env=environment, capture_output=True, text=True).stdout
        if found := dict(line.split("=") for line in answer.split()):
            x, y, width, height = (int(found[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))
            picture = ImageGrab.grab((x, y, x + width, y + height), xdisplay=display)
            if picture == last:
                return picture
            last = picture
    raise EmulatorError("DOSBox's picture does not hold still; hide the cursor and stop the blink")


def of_qemu(qemu: "subprocess.Popen[bytes]", folder: Path) -> Image.Image:
    shot = folder / "shot.ppm"
    # The first dump only makes QEMU notice the mode.
    qemu.communicate(f"screendump {shot}\nscreendump {shot}\nquit\n".encode(), PATIENCE)
    with Image.open(shot) as picture:
        return picture.copy()


def native(picture: Image.Image, shape: tuple[int, ...]) -> bytes:
    """Undo the doubling of dots and lines, and the rounding of a 6-bit DAC."""
    height, width, _ = shape
    if picture.height % height or picture.width % width:
        raise EmulatorError(f"the picture is {picture.width}x{picture.height}; mend the shape")
    dots = np.array(picture.convert("RGB"))[:: picture.height // height, :: picture.width // width]
    return bytes((np.rint(dots / 0x55) * 0x55).astype(np.uint8).tobytes())
