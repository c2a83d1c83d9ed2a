"""The show after a win, in mode 10h."""

from functools import cache

from games.kit.local import TRANSPARENT, Canvas, Paint
from games.kit.local.canvas import CELL_HEIGHT, CELL_WIDTH, Pixels
from games.kit.local.card_art import load_night
from games.montecarlo import fireworks
from games.montecarlo.fireworks import Firework
from games.montecarlo.scene import Celebration

_BURST_WIDTH, _BURST_HEIGHT, _BURST_TOP = 192, 168, 70
_GLITTER_ROW = fireworks.HORIZON_ROW + 1

# From the hottest to the coolest.
_RED = Paint.WHITE, Paint.SKIN, Paint.RED, Paint.RED, Paint.MAROON
_GOLD = Paint.WHITE, Paint.YELLOW, Paint.GOLD, Paint.GOLD, Paint.BROWN
_BLUE = Paint.WHITE, Paint.WHITE, Paint.SKY, Paint.BLUE, Paint.BLUE
_GREEN = Paint.WHITE, Paint.YELLOW, Paint.GREEN, Paint.GREEN, Paint.GREEN
_FLAMES = {"gold": _GOLD, "blue": _BLUE, "H": _RED, "D": _GOLD, "S": _BLUE, "C": _GREEN}


def draw(now: Celebration, canvas: Canvas) -> None:
    """A slow line is spared the harbour, which is most of the bytes."""
    pictures = load_night()
    canvas.pixels[:] = pictures["sea"]
    for firework in fireworks.in_the_sky(now):
        _draw_firework(canvas, firework)
    if now.is_lavish:
        canvas.blit(pictures["harbour"], 0, 0)
    for letter, column, row in fireworks.letter_cards(now):
        if letter:
            canvas.blit(pictures[letter], column * CELL_WIDTH + 4, row * CELL_HEIGHT + 3)


def _draw_firework(canvas: Canvas, firework: Firework) -> None:
    kind, column, row, age = firework
    x, y = column * CELL_WIDTH, row * CELL_HEIGHT
    if age < 0:
        for down, height, colour in (0, 3, Paint.WHITE), (3, 5, Paint.GOLD), (9, 4, Paint.BROWN):
            canvas.fill(x, y + down, 2, height, colour)
        return
    canvas.blit(_burst(kind, age), x - _BURST_WIDTH // 2, y - _BURST_TOP)
    if age < fireworks.BURST_FRAMES - 6:  # Its light lies on the water.
        for line, reach in enumerate((5, 4, 4, 3, 2, 3, 1, 2)):
            for cell in range(-reach + (line + age // 4) % 2, reach, 2):
                top = _GLITTER_ROW * CELL_HEIGHT + 7 * line - 5
                canvas.fill(x + cell * CELL_WIDTH, top, CELL_WIDTH, 1, _FLAMES[kind][2 + line // 3])


@cache
def _burst(kind: str, age: int) -> Pixels:
    import numpy as np

    picture = np.full((_BURST_HEIGHT, _BURST_WIDTH), TRANSPARENT, np.uint8)
    flames = _FLAMES[kind]
    for spark in fireworks.sparks(kind, age):
        x, y = spark.x + _BURST_WIDTH // 2, spark.y + _BURST_TOP
        coolness = (spark.trail + 1) // 2 + (age + 2) // 6
        colour = flames[min(coolness, len(flames) - 1)]
        if spark.trail or age > 18:
            picture[y : y + 1 + (spark.trail < 3), x - 1 : x + 1] = colour
        else:
            picture[y : y + 2, x - 3 : x + 3] = picture[y - 1 : y + 3, x - 1 : x + 1] = colour
            picture[y : y + 2, x - 1 : x + 1] = flames[max(coolness - 2, 0)]
    return picture
