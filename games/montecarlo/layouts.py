"""Where things stand on the table, in cells of 8x14 pixels."""

from collections.abc import Mapping
from typing import NamedTuple

from games.kit.cells import Box
from games.montecarlo.rules import SIDE

CARD_COLUMNS = 10
TABLEAU_COLUMNS = SIDE * CARD_COLUMNS
RESERVE = Box(52, 4, CARD_COLUMNS, 5)
MANUALS_BUTTONS = "deal", "hint", "options", "help", "new", "quit"


class Layout(NamedTuple):
    top: int  # the tableau's first row
    rows_a_card: int
    buttons: Mapping[str, Box]  # by action
    score: Box
    message: Box
    player: Box
    clock: Box | None

    def box_of(self, column: float, row: float) -> Box:
        """For a card of the tableau. One that is sliding in from the right is cut off."""
        left, top = round(column * CARD_COLUMNS), self.top + round(row * self.rows_a_card)
        return Box(left, top, min(CARD_COLUMNS, TABLEAU_COLUMNS - left), self.rows_a_card)


def _manuals_buttons(height: int) -> dict[str, Box]:
    """Baize lies between the two that end a game and every other button."""
    rows = 4, 6, 8, 10, 13, 15
    return {it: Box(66, row, 13, height) for it, row in zip(MANUALS_BUTTONS, rows, strict=True)}


GRAPHICS = Layout(
    top=0,
    rows_a_card=5,
    buttons={
        **_manuals_buttons(height=2),
        "undo": Box(51, 15, 7, 2),
        "redo": Box(58, 15, 7, 2),
        "today": Box(51, 21, 14, 2),
        "advice": Box(65, 21, 14, 2),
        "number": Box(51, 23, 14, 1),
        "past": Box(65, 23, 14, 1),
    },
    score=Box(51, 10, 14, 4),
    message=Box(51, 17, 28, 4),
    player=Box(52, 24, 26, 1),
    clock=Box(51, 14, 14, 1),
)
# A text screen has only 24 rows, so a card gets four.
TEXT = Layout(
    top=1,
    rows_a_card=4,
    buttons={
        **_manuals_buttons(height=1),
        "undo": Box(51, 15, 6, 1),
        "redo": Box(58, 15, 6, 1),
        "today": Box(51, 21, 14, 1),
        "advice": Box(65, 21, 14, 1),
        "number": Box(51, 22, 14, 1),
        "past": Box(65, 22, 14, 1),
    },
    score=Box(51, 10, 13, 4),
    message=Box(51, 16, 28, 5),
    player=Box(52, 23, 26, 1),
    clock=Box(51, 14, 13, 1),
)
