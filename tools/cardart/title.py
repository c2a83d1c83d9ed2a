"""The title picture, put together from the parts in title/."""

from pathlib import Path

from games.kit.local.cardfile import Picture
from games.kit.local.palette import Paint
from tools.cardart.canvas import filled, paste, tiled
from tools.cardart.grids import Grids, read_grid

_WIDTH, _HEIGHT = 640, 350
_SCENE_HEIGHT = 308  # The game writes the credits in the black below.

_STARS = {
    "bright": ((14, 40), (196, 10), (452, 14), (620, 70), (566, 6)),
    "faint": ((26, 8), (130, 18), (262, 20), (302, 6), (404, 4), (520, 20), (626, 26), (10, 76)),
}

# From back to front.
_PARTS = (
    ("sun", 196, 182),
    ("hills", 280, 96),
    ("casino", 366, 104),
    ("quay", 328, 226),
    ("yacht", 318, 256),
    ("palms", 0, 94),
    ("fan", 0, 202),
    ("lettering", 41, 10),
    ("subtitle", 120, 88),
)


def build_title(art: Path) -> Picture:
    parts = art / "title"
    title = filled(_WIDTH, _HEIGHT, Paint.BLACK)
    scene = title[:_SCENE_HEIGHT]
    paste(scene, tiled(read_grid(parts / "sky.txt"), _WIDTH, _SCENE_HEIGHT), 0, 0)
    stars = Grids(parts / "stars.txt")
    for name, places in _STARS.items():
        for x, y in places:
            paste(scene, stars[name], x, y)
    for name, x, y in _PARTS:
        paste(scene, read_grid(parts / f"{name}.txt"), x, y)
    return title
