"""The pictures of a win: the title's harbour by night, and seven cards that spell YOU WIN!"""

from pathlib import Path

import numpy as np

from games.kit.cards import Generator
from games.kit.local.cardfile import TRANSPARENT, Picture
from games.kit.local.palette import Paint
from games.montecarlo.fireworks import LETTERS
from tools.cardart.canvas import filled, inked, paste, turned
from tools.cardart.faces import blank_card
from tools.cardart.grids import Grids, read_grid

_WIDTH, _HEIGHT, _HORIZON = 640, 350, 266
# The glow over the sea, as scan lines above the horizon. Whole lines cost little to send.
_GLOW = {
    Paint.NAVY: (*range(1, 50), 51, 52, 53, 55, 56, 58, 59, 61, 63, 65, 68, 71, 75, 80, 87, 96),
    Paint.BLUE: (1, 2, 3, 5, 6, 8, 11, 15, 21),
}
_SWELL = (0, 1, 2, 4, 5, 7, 10, 14, 19, 25, 32, 40, 49, 59, 70, 82)  # navy lines below it
_STARS = ((20, 20), (612, 34), (92, 104), (548, 90), (300, 118), (180, 146), (628, 118), (4, 76))
_TOWN_LIGHTS = 70


def build_night(art: Path) -> dict[str, Picture]:
    sea = _sea(art)
    letters = {letter: _letter_card(art, letter, suit) for letter, suit in LETTERS.items()}
    return {"sea": sea, "harbour": _harbour(art), **letters}


def _sea(art: Path) -> Picture:
    sea = filled(_WIDTH, _HEIGHT, Paint.BLACK)
    for colour, lines in _GLOW.items():
        sea[[_HORIZON - line for line in lines]] = colour
    sea[[_HORIZON + line for line in _SWELL]] = Paint.NAVY
    star = Grids(art / "title" / "stars.txt")["faint"]
    for x, y in _STARS:
        paste(sea, star, x, y)
    return sea


def _harbour(art: Path) -> Picture:
    """It is drawn in front of the fireworks, so its sky is transparent."""
    harbour, parts = filled(_WIDTH, _HEIGHT, TRANSPARENT), art / "title"
    hills = read_grid(parts / "hills.txt")
    hills[hills != Paint.BLACK] = TRANSPARENT
    chance = Generator(1991)
    for _ in range(_TOWN_LIGHTS):
        x, y = 8 * chance.below(hills.shape[1] // 8) + 2, 7 * chance.below(hills.shape[0] // 7) + 3
        if (hills[y - 3 : y + 1, x : x + 2] == Paint.BLACK).all():
            hills[y, x : x + 2] = Paint.GOLD
    paste(harbour, hills, 280, _HORIZON - hills.shape[0])
    # These lie 42 lines lower than in the title, which is three whole tiles of the `tiles` screen.
    for name, x, y in ("casino", 366, 146), ("quay", 328, 268), ("yacht", 118, 284):
        paste(harbour, read_grid(parts / f"{name}.txt"), x, y)
    return harbour


def _letter_card(art: Path, letter: str, suit: str) -> Picture:
    card, shape = blank_card(art), Grids(art / "win-letters.txt")[letter]
    for view in (card, turned(card)):
        paste(view, Grids(art / "suits.txt")[suit], 3, 3)
    y, x = np.subtract(card.shape, shape.shape) // 2
    paste(card, inked(shape, Paint.GOLD), x + 1, y + 1)
    paste(card, inked(shape, Paint.RED if suit in "DH" else Paint.BLACK), x - 1, y - 1)
    return card
