"""Everything that is on the screen, and where. Both views paint this same description."""

import textwrap
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, Protocol

from games.kit.cards import Card
from games.kit.local.input import Cell
from games.kit.local.widgets import Box, Button, Label, Panel
from games.montecarlo.rules import SIDE, Table, adjacent
from games.montecarlo.store import Options

CREDITS = "An independent recreation of Randy Rasa's game of 1991"
STANDING_ADVICE = "Pick two cards that\ntouch and are of\nthe same rank."
NUDGE = "No pairs are left.\nPress Deal."

CARD_COLUMNS, CARD_ROWS = 10, 5  # a card's cell: 80x70 pixels
TABLEAU_COLUMNS = SIDE * CARD_COLUMNS
RESERVE = Box(52, 4, CARD_COLUMNS, CARD_ROWS)
SCORE_BOX = Box(51, 10, 14, 4)
_FIRST_EDITION_SCORE_BOX = Box(51, 10, 13, 6)
MESSAGE_BOX = Box(51, 16, 28, 5)
PLAYER_LINE = Box(52, 23, 26, 1)


def standing_message(table: Table) -> str:
    """What the message box says of a table when there is no other news."""
    if table.is_won:
        return "You have won!\nPress New Game\nfor another."
    if table.must_deal:
        return NUDGE
    return "No more moves." if table.is_lost else ""


class Grid(NamedTuple):
    """Where the tableau's rows are. A text screen has only 24 rows, so a card gets four."""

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

    @property
    def place(self) -> float:
        return self.row * SIDE + self.column


class Mark(Enum):
    SELECTED = auto()
    HINT = auto()


class Carried(NamedTuple):
    """A card that is being dragged, and how many cells it is from its place."""

    place: int
    across: int
    down: int


class Celebration(NamedTuple):
    frame: int
    is_lavish: bool  # a slow line gets a plainer show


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
    must_deal: bool = False  # the Deal button then draws the eye
    is_practice: bool = False
    name_is_open: bool = False  # nobody gave the player's name, so it can be chosen here
    shows_numbers: bool = False  # of the rows and columns, for the keyboard
    typed_row: int | None = None  # the first digit of a card's row and column
    carried: Carried | None = None
    celebration: Celebration | None = None
    dialog: list[Widget] = field(default_factory=list)
    pressed: str | int | None = None  # the action, or the place, under a held button
    focus: str | None = None
    is_title: bool = False
    is_blank: bool = False
    # A journal of the first edition is replayed with the controls that it was recorded with.
    is_first_edition: bool = False

    def lay(self, table: Table) -> None:
        places = enumerate(table.tableau)
        self.sprites = [Sprite(card, at % SIDE, at // SIDE) for at, card in places if card]
        self.reserve, self.score, self.marks = len(table.reserve), table.score, {}

    @property
    def shown_marks(self) -> dict[int, Mark]:
        """A first card lights up as the button goes down, and so does the pair under a drag."""
        place = self.pressed if isinstance(self.pressed, int) else -1
        card = self.card_at(place)
        if self.carried:
            other = self.card_at(self.carried.place)
            is_pair = card and other and card.rank == other.rank
            return {place: Mark.SELECTED} if is_pair and adjacent(place, self.carried.place) else {}
        return {place: Mark.SELECTED} if card and not self.marks else self.marks

    def card_at(self, place: int) -> Card | None:
        return next((sprite.card for sprite in self.sprites if sprite.place == place), None)

    @property
    def score_box(self) -> Box:
        return _FIRST_EDITION_SCORE_BOX if self.is_first_edition else SCORE_BOX

    @property
    def score_title(self) -> str:
        return "PRACTICE" if self.is_practice else "SCORE"

    @property
    def buttons(self) -> list[Button]:
        """The buttons of the side panel."""
        main = {
            "&Deal": "deal",
            "&Hint": "hint",
            "&Options": "options",
            "H&elp": "help",
            "&New Game": "new",
            "&Quit": "quit",
        }
        deal = f"Deal &#{self.number}" if self.number < 1_000_000 else f"&#{self.number}"
        undo = [
            Button(Box(51, 14, 7, 2), "&Undo", "undo"),
            Button(Box(58, 14, 7, 2), "&Redo", "redo"),
        ]
        return [
            *(Button(Box(65, 4 + 2 * n, 14, 2), *button) for n, button in enumerate(main.items())),
            Button(Box(51, 21, 14, 2), deal, "number"),
            Button(Box(65, 21, 14, 2), "&Winning Move", "advice"),
            *([] if self.is_first_edition else undo),
        ]

    def message_lines(self, advice: str = STANDING_ADVICE) -> list[tuple[int, str]]:
        """The lines of the message box, each with its row on the screen."""
        paragraphs = (self.message or advice).splitlines()
        lines = [line for text in paragraphs for line in textwrap.wrap(text, MESSAGE_BOX.width - 2)]
        return list(enumerate(lines[:3], MESSAGE_BOX.row + 1 + (len(lines) == 1)))

    @property
    def player_line(self) -> str:
        time = "" if self.minutes_left is None else f" {self.minutes_left} min left"
        room = PLAYER_LINE.width - len(time)
        name = f"{self.player[: room - 2]} ▼" if self.name_is_open else self.player[:room]
        return name.ljust(room) + time if time else name.center(room)


class View(Protocol):
    grid: Grid
    mouse_units_a_row: int
    backs: list[str]

    @property
    def backgrounds(self) -> list[str]:
        """What this view calls each of `palette.BACKGROUNDS`."""

    def draw(self, scene: Scene) -> None: ...
