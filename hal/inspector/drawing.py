"""Text in the PC's own font, and sheets of captioned pictures."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hal.bios import fonts
from hal.cp437 import CP437

Size = tuple[int, int]

COLUMN, ROW = 8, 14  # the size of a character
PAPER, BAR, INK, WHITE = "#1c2230", "#38435c", "#c8ccd4", "#ffffff"
CYAN, YELLOW, RED = "#55ffff", "#ffff55", "#ff7777"
_GAP = 4
_CODES = {character: code for code, character in enumerate(CP437)}


@cache
def _font() -> NDArray[np.uint8]:
    return np.frombuffer(fonts.load(ROW), np.uint8).reshape(256, ROW)


def write(image: Image.Image, x: int, y: int, text: str, colour: str = INK) -> None:
    if text:
        glyphs = _font()[[_CODES.get(character, ord("?")) for character in text]]
        image.paste(
            colour, (x, y), Image.frombytes("1", (len(text) * COLUMN, ROW), glyphs.T.tobytes())
        )


def scale_to_fit(size: Size, room: Size) -> float:
    return min(room[0] / size[0], room[1] / size[1], 1)


def scaled(image: Image.Image, scale: float) -> Image.Image:
    """Pixels are averaged, so that a lone one still shows in a small picture."""
    width, height = (max(int(side * scale), 1) for side in image.size)
    return image.resize((width, height), Image.Resampling.BOX)


def sheet(
    heading: str, panels: Sequence[tuple[str, Image.Image]], across: int, within: Size | None
) -> Image.Image:
    """Pictures of one size in a grid, each under its caption. `within` shrinks the pictures."""
    down, top = -(-len(panels) // across), ROW + _GAP
    caption_height = ROW * max(len(caption.splitlines()) for caption, _ in panels)
    if within:
        room = (
            (within[0] + _GAP) // across - _GAP,
            (within[1] - top) // down - caption_height - _GAP,
        )
        scale = scale_to_fit(panels[0][1].size, room)
        panels = [(caption, scaled(picture, scale)) for caption, picture in panels]
    longest = max(len(line) for caption, _ in panels for line in caption.splitlines())
    width = max(panels[0][1].width, longest * COLUMN + 2) + _GAP
    height = panels[0][1].height + caption_height + _GAP
    size = max(across * width - _GAP, len(heading) * COLUMN + 2), top + down * height
    image = Image.new("RGB", size, PAPER)
    write(image, 2, 2, heading, CYAN)
    for number, (caption, picture) in enumerate(panels):
        x, y = number % across * width, top + number // across * height
        for row, line in enumerate(caption.splitlines()):
            write(image, x + 2, y + row * ROW, line, INK if row else WHITE)
        image.paste(picture, (x, y + caption_height))
    return image
