"""Everything that is on the screen, and where. Both views paint this same description."""

import textwrap
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, Protocol

from games.kit.cards import Card
from games.kit.local.input import Cell
from games.kit.local.widgets import Box, Button, Label, Panel
from games.montecarlo.rules import SIDE, Table
from games.montecarlo.store import Options

CREDITS = "An independent recreation of Randy Rasa's game of 1991"
STANDING_ADVICE = "Pick two cards that\ntouch and are of\nthe same rank."

CARD_COLUMNS, CARD_ROWS = 10, 5  # a card's cell: 80x70 pixels
TABLEAU_COLUMNS = SIDE * CARD_COLUMNS
RESERVE = Box(52, 4, CARD_COLUMNS, CARD_ROWS)
SCORE_BOX = Box(51, 10, 13, 6)
MESSAGE_BOX = Box(51, 16, 28, 5)
PLAYER_LINE = Box(52, 23, 26, 1)


class Grid(NamedTuple):
    """The one thing that the views place differently: 24 rows leave four to a card."""

    top: int
    rows_a_card: int

    def place_at(self, cell: Cell) -> int | None:
        row, column = (cell[1] - self.top) // self.rows_a_card, cell[0] // CARD_COLUMNS
        return row * SIDE + column if 0 <= row < SIDE and 0 <= column < SIDE else None


GRAPHICS_GRID, TEXT_GRID = Grid(0, CARD_ROWS), Grid(1, 4)


class Sprite(NamedTuple):
    """A card on the tableau, at a column and row that are whole unless it is moving."""

    card: Card | None  # None is face down
    column: float
    row: float


class Mark(Enum):
    SELECTED = auto()
    HINT = auto()


class Spark(NamedTuple):
    column: int
    row: int
    hue: int


class CardPicture(NamedTuple):
    """A card in a dialog: a face, or the name of a back."""

    box: Box
    shows: Card | str
    action: str = ""
    chosen: bool = False


class Swatch(NamedTuple):
    box: Box
    text: str


class Chart(NamedTuple):
    box: Box
    scores: list[int]


class Trophy(NamedTuple):
    box: Box


Widget = Panel | Label | Button | CardPicture | Swatch | Chart | Trophy


@dataclass
class Scene:
    options: Options
    player: str
    sprites: list[Sprite] = field(default_factory=list)
    marks: dict[int, Mark] = field(default_factory=dict)
    cursor: int | None = None
    reserve: int = 0
    score: int = 0
    number: int = 0
    message: str = ""
    minutes_left: int | None = None
    sparks: list[Spark] = field(default_factory=list)
    dialog: list[Widget] = field(default_factory=list)
    pressed: str | int | None = None  # the action, or the place, under a held button
    focus: str | None = None
    is_title: bool = False
    is_blank: bool = False

    def lay(self, table: Table) -> None:
        places = enumerate(table.tableau)
        self.sprites = [Sprite(card, at % SIDE, at // SIDE) for at, card in places if card]
        self.reserve, self.score, self.marks = len(table.reserve), table.score, {}

    @property
    def shown_marks(self) -> dict[int, Mark]:
        """A first card lights up as the button goes down, before the click is complete."""
        held = (sprite.row * SIDE + sprite.column == self.pressed for sprite in self.sprites)
        if isinstance(self.pressed, int) and not self.marks and any(held):
            return {self.pressed: Mark.SELECTED}
        return self.marks

    @property
    def buttons(self) -> list[Button]:
        """Those of the side panel."""
        main = {
            "&Deal": "deal",
            "&Hint": "hint",
            "&Options": "options",
            "H&elp": "help",
            "&New Game": "new",
            "&Quit": "quit",
        }
        deal = f"Deal &#{self.number}" if self.number < 1_000_000 else f"&#{self.number}"
        return [
            *(Button(Box(65, 4 + 2 * n, 14, 2), *button) for n, button in enumerate(main.items())),
            Button(Box(51, 21, 14, 2), deal, "number"),
            Button(Box(65, 21, 14, 2), "&Winning Move", "advice"),
        ]

    @property
    def message_lines(self) -> list[tuple[int, str]]:
        """Each with its row."""
        paragraphs = (self.message or STANDING_ADVICE).splitlines()
        lines = [line for text in paragraphs for line in textwrap.wrap(text, MESSAGE_BOX.width - 2)]
        return list(enumerate(lines[:3], MESSAGE_BOX.row + 1 + (len(lines) == 1)))

    @property
    def player_line(self) -> str:
        time = "" if self.minutes_left is None else f" {self.minutes_left} min left"
        room = PLAYER_LINE.width - len(time)
        return self.player[:room].ljust(room) + time if time else self.player[:room].center(room)


class View(Protocol):
    grid: Grid
    mouse_units_a_row: int
    backs: list[str]

    def draw(self, scene: Scene) -> None: ...
