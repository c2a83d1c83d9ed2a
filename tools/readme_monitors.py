"""Save the README's picture of the four monitors: python -m tools.readme_monitors

It is narrow enough to be shown pixel for pixel, as a browser that shrinks it blurs the scan lines.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hal.ega.frame import Frame
from hal.hosts import lettering
from hal.hosts.monitors import MONITORS
from hal.hosts.scaler import enlarged
from retro.testing import start
from tools.readme_pictures import FOLDER

_FULL_SCREEN = 1400, 1050  # as at 1920x1080
_WIDTH, _GAP = 828, 6


def _part(frame: Frame, monitor: str, left: int, top: int, *size: int) -> NDArray[np.uint8]:
    whole = enlarged(frame, _FULL_SCREEN, MONITORS[monitor])
    part = whole[top : top + size[1], left : left + size[0]]
    label = np.pad(lettering.dots(monitor), ((1, 1), (4, 4))).repeat(2, 0).repeat(2, 1)
    part[-label.shape[0] :, : label.shape[1]] = 255 * label[..., None]
    return part


def picture() -> Image.Image:
    with start("mc", "--deal", 1) as game:
        game.wait(10)
        frame = game.pc.frame(pointer=False)
    third = (_WIDTH - 2 * _GAP) // 3
    sheet = Image.new("RGB", (_WIDTH, 420 + _GAP + 210))
    sheet.paste(Image.fromarray(_part(frame, "crt", _FULL_SCREEN[0] - _WIDTH, 0, _WIDTH, 420)))
    for number, monitor in enumerate(("sharp", "amber", "green")):
        part = _part(frame, monitor, 696, 210, third, 210)
        sheet.paste(Image.fromarray(part), (number * (third + _GAP), 420 + _GAP))
    return sheet


if __name__ == "__main__":
    picture().save(FOLDER / "monitors.png", optimize=True)
