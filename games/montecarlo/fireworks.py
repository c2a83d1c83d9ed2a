"""The show after a win: fireworks over the harbour, and cards that fly up to spell YOU WIN!

This says what is where in each frame, and each view paints it. Everything stands on whole cells,
so a line that has carried a picture once can use it again.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from games.montecarlo.layouts import CARD_COLUMNS
from games.montecarlo.scene import Celebration

LETTERS = dict(zip("YOUWIN!", "HSDCHSD", strict=True))  # each with its card's suit
BURST_FRAMES = 24
HORIZON_ROW = 19
FRAMES, FRAME_SECONDS = 100, 0.05

_RISE_FRAMES = 7
_AGES = 0, 1, 2, 4, 6, 8, 11, 14, 17, 20, 22  # A burst slows down, so it needs few pictures.
_LETTER_COLUMNS = 2, 12, 22, 37, 47, 57, 67
_FLIGHT_FRAMES, _BETWEEN_LETTERS, _FIRST_LETTER = 8, 3, 2
_WAVES = 44, 68  # the frames at which a wave starts to run along the letters
_CASINO_DOOR = 57, 15


class LetterCard(NamedTuple):
    letter: str  # empty while the card is face down
    column: int
    row: int


class Firework(NamedTuple):
    kind: str  # a suit, whose shape it bursts in, or "gold" or "blue" for a ball
    column: int
    row: int
    age: int  # in frames since it burst; below 0 it is still rising


class Spark(NamedTuple):
    x: int  # in pixels from the middle of the burst
    y: int
    trail: int  # 0 is the spark itself, and higher numbers are where it has been


# Kind, column, row, and the frame of the burst. The last two are still in bloom beside the dialog.
_PROGRAMME = (
    ("gold", 14, 11, 8),
    ("blue", 36, 10, 20),
    ("H", 16, 11, 33),
    ("S", 37, 10, 44),
    ("D", 12, 11, 57),
    ("C", 35, 10, 68),
    ("gold", 18, 11, 76),
    ("blue", 72, 8, 88),
    ("H", 7, 11, 90),
)
_SLOW_PROGRAMME = (("H", 7, 11, 40), ("H", 72, 11, 40))


def letter_cards(now: Celebration) -> Iterator[LetterCard]:
    """They fly from the casino's door and turn over. On a slow line they just appear."""
    for n, (letter, column) in enumerate(zip(LETTERS, _LETTER_COLUMNS, strict=True)):
        flown = (now.frame - _FIRST_LETTER - n * _BETWEEN_LETTERS) / _FLIGHT_FRAMES
        if not now.is_lavish:
            if flown > 0:
                yield LetterCard(letter, column, 0)
        elif flown > 1:
            is_up = now.frame >= FRAMES - 4 or any(0 <= now.frame - at - n < 3 for at in _WAVES)
            yield LetterCard(letter, column, 0 if is_up else 1)
        elif flown > 0:
            across, up = column - _CASINO_DOOR[0], _CASINO_DOOR[1] - 1
            x, y = _CASINO_DOOR[0] + across * flown, 1 + up * (1 - flown) ** 2
            yield LetterCard("", min(round(x), 80 - CARD_COLUMNS), round(y))


def in_the_sky(now: Celebration) -> Iterator[Firework]:
    if not now.is_lavish:
        for kind, column, row, burst in _SLOW_PROGRAMME:
            if now.frame >= burst:
                yield Firework(kind, column, row, 10)
        return
    for kind, column, row, burst in _PROGRAMME:
        age = now.frame - burst
        if -_RISE_FRAMES <= age < 0:
            yield Firework(
                kind, column, row + (HORIZON_ROW - row) * -age // (_RISE_FRAMES + 1), age
            )
        elif 0 <= age < BURST_FRAMES:
            yield Firework(kind, column, row, max(step for step in _AGES if step <= age))


@cache
def sparks(kind: str, age: int) -> list[Spark]:
    """The faintest come first. As the burst dies, more and more of them go out."""
    found = []
    for trail in range(6 if kind in ("gold", "blue") else 3, -1, -1):
        time = (age + 1) * (1 - trail * 0.075)
        reach, fall = (1 - math.exp(-time / 3.5)) * (1 - trail * 0.03), 0.035 * time**2
        for n, (x, y) in enumerate(_shape(kind)):
            if (n * 7 + trail * 3 + age) % 10 >= age - 14:
                # A pixel is 1.37 times as high as it is wide.
                found.append(Spark(round(x * reach), round(y * reach / 1.37 + fall), trail))
    return found


def _ring(count: int, radius: float, x: float = 0, y: float = 0) -> list[tuple[float, float]]:
    turns = (2 * math.pi * n / count for n in range(count))
    return [(x + radius * math.sin(turn), y - radius * math.cos(turn)) for turn in turns]


@cache
def _shape(kind: str) -> list[tuple[float, float]]:
    """Where the sparks end up, in pixel widths from the middle."""
    stem = [(side * x, y) for x, y in ((4, 44), (9, 54), (17, 64), (6, 64)) for side in (-1, 1)]
    # Two round lobes, and straight sides that run down to the point.
    lobe = [(x, y) for x, y in _ring(16, 26, 26, -22) if y < -21 or (x > 40 and y < -5)]
    half = [*lobe, *((43 - 43 * n / 7, -2 + 52 * n / 7) for n in range(8))]
    heart = [(side * x, y) for x, y in half for side in (-1, 1)]
    if kind == "H":
        return heart
    if kind == "S":
        return [(x, -y - 10) for x, y in heart] + stem
    if kind == "D":
        sides = [(46 * n / 8, 62 * (1 - n / 8)) for n in range(9)]
        return [(a * x, b * y) for x, y in sides for a in (-1, 1) for b in (-1, 1)]
    if kind == "C":
        leaves = (0, -32), (-29, 14), (29, 14)
        edges = (dot for leaf in leaves for dot in _ring(16, 26, *leaf))
        return [dot for dot in edges if math.hypot(*dot) > 20] + stem
    return (
        _ring(24, 84) + _ring(14, 54) + _ring(7, 26)
        if kind == "gold"
        else _ring(20, 60) + _ring(9, 32)
    )
