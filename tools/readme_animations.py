"""Film a little of a game for the README: python -m tools.readme_animations [NAME.gif ...]

To add a film, write a story and list it in FILMS. A story posts keys or mouse events, and then
yields the seconds for which the game is to run.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from games.montecarlo.rules import Game
from games.montecarlo.solver import STEPS_IN_A_GAME, solve
from hal import Key, Machine, Mouse
from retro.testing import start
from tools.benchmark.script import Script, middle_of
from tools.readme_pictures import FOLDER

MOST_BYTES = 500_000
FRAME_SECONDS = 0.08
WIDTH, HEIGHT = 640, 480  # the shape of the monitor


class Camera:
    def __init__(self, pc: Machine) -> None:
        self.pc = pc
        self.is_rolling = True  # A story turns this off to leave something out.
        self.frames: list[Image.Image] = []
        self._pointer = 320, 175

    def film(self, story: Script) -> Script:
        for seconds in story:
            for _ in range(max(round(seconds / FRAME_SECONDS), 1)):
                yield FRAME_SECONDS
                if self.is_rolling:
                    self.frames.append(_in_ega_colours(self.pc))

    def glide(self, x: int, y: int, buttons: int = 0, frames: int = 4) -> Script:
        """Move the mouse there as a hand would, slowing down at the end."""
        from_x, from_y = self._pointer
        for frame in range(frames - 1, -1, -1):
            left = (frame / frames) ** 2
            self._pointer = round(x + (from_x - x) * left), round(y + (from_y - y) * left)
            self.pc.post(Mouse(*self._pointer, buttons))
            yield FRAME_SECONDS

    def click(self, x: int, y: int) -> Script:
        yield from self.glide(x, y)
        for buttons in 1, 0:
            yield from self.glide(x, y, buttons, frames=1)


def _in_ega_colours(pc: Machine) -> Image.Image:
    """Every frame gets the same 64 colours, so that the file need hold only what changes."""
    frame = pc.frame()
    colours = frame.palette // 0x55 @ np.array([16, 4, 1], np.uint8)
    image = Image.fromarray(colours.take(frame.indices))
    image.putpalette([(n >> shift & 3) * 0x55 for n in range(64) for shift in (4, 2, 0)])
    return image


def monte_carlo(camera: Camera) -> Script:
    """The start of a game and its end, with one pair dragged."""
    moves = solve(Game.start(1).table, STEPS_IN_A_GAME).moves
    yield 1.8
    for count, move in enumerate(moves):
        camera.is_rolling = count <= moves.index(None) or count >= len(moves) - 2
        if move is None:
            yield from camera.click(*middle_of("deal"))
            yield 1.4
        elif count == 1:
            yield from camera.glide(*middle_of(move[0]))
            yield from camera.glide(*middle_of(move[0]), buttons=1, frames=1)
            yield from camera.glide(*middle_of(move[1]), buttons=1, frames=6)
            yield from camera.glide(*middle_of(move[1]), frames=1)
        else:
            for place in move:
                yield from camera.click(*middle_of(place))
    yield from camera.glide(630, 340)
    yield 7.5


def red_or_black(camera: Camera) -> Script:
    """Three coups at a brisk pace, the second with the key for Again; then the standings."""
    yield 1.6
    camera.is_rolling = False
    camera.pc.post(*map(Key.of, " d300\r"))
    yield 0.4
    camera.is_rolling = True
    for keys, seconds in ("p250\rb", 5.2), ("a", 5.2), ("p1000\rc", 7), ("s", 3):
        for key in keys:
            yield 0.3
            camera.pc.post(Key.of(key))
        yield seconds


# The file's name; the command and the story.
FILMS: dict[str, tuple[str, Callable[[Camera], Script]]] = {
    "monte-carlo.gif": ("mc --deal 1", monte_carlo),
    "red-or-black.gif": ("rob --seed 3", red_or_black),
}


def make(name: str, folder: Path = FOLDER) -> int:
    """Save a film, and return its size in bytes."""
    command, story = FILMS[name]
    with start(*command.split(), "--user", "Player") as game:
        camera = Camera(game.pc)
        for seconds in camera.film(story(camera)):
            game.wait(seconds)
    first, *rest = (it.resize((WIDTH, HEIGHT), Image.Resampling.NEAREST) for it in camera.frames)
    milliseconds = round(1000 * FRAME_SECONDS)
    first.save(folder / name, save_all=True, append_images=rest, duration=milliseconds, loop=0)
    return (folder / name).stat().st_size


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - FILMS.keys():
        sys.exit(f"there is no film {min(unknown)}; choose from {', '.join(FILMS)}")
    for film in sys.argv[1:] or FILMS:
        if (size := make(film)) > MOST_BYTES:
            sys.exit(f"{film} has {size:,} bytes; shorten its story to fit {MOST_BYTES:,}")
        print(f"{film}: {size:,} bytes")
