"""A frame of the show after a win, as widgets."""

from collections.abc import Iterator
from functools import partial

from games.kit.cards import Card
from games.kit.local import Box, CardSpot, Drawing, Widget
from games.montecarlo import ega_night, fireworks, text_night
from games.montecarlo.scene import Celebration

_SCREEN = Box(0, 0, 80, 25)


def widgets(now: Celebration, graphics: bool, in_colour: bool) -> Iterator[Widget]:
    yield Drawing(_SCREEN, partial(ega_night.draw, now), partial(text_night.draw, now, in_colour))
    for letter, column, row in fireworks.letter_cards(now):
        if not letter:
            box = Box(column, row, 10, 5) if graphics else Box(column - 1, row + 1, 10, 4)
            yield CardSpot(box, Card(1, "S"), face_down=True)
