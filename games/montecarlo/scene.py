"""What the table shows. It may lag behind the game, while cards move or a way to win is shown."""

from dataclasses import dataclass, field
from typing import NamedTuple

from games.kit.cards import Card
from games.montecarlo.rules import SIZE, Pair, Table


class Sliding(NamedTuple):
    """A card between two places of the tableau."""

    card: Card
    column: float
    row: float


class Celebration(NamedTuple):
    frame: int
    is_lavish: bool  # a slow line gets a plainer show


@dataclass
class Scene:
    tableau: list[Card | None] = field(default_factory=lambda: [None] * SIZE)
    pairs: list[Pair] = field(default_factory=list)
    face_down: set[int] = field(default_factory=set)
    sliding: list[Sliding] = field(default_factory=list)
    selected: int | None = None
    hinted: Pair | None = None
    reserve: int = 0
    score: int = 0
    number: int = 0
    message: str = ""
    player: str = ""
    name_is_open: bool = False  # nobody gave the player's name, so it can be chosen here
    standing: str = ""  # "Practice" or "Assisted", if the game is not an ordinary one
    dim: set[str] = field(default_factory=set)  # the buttons that would do nothing
    lit: set[str] = field(default_factory=set)  # and those that should draw the eye
    shows_numbers: bool = False  # of the rows and columns, for the keyboard
    typed_row: int | None = None  # the first digit of a card's row and column
    celebration: Celebration | None = None
    is_title: bool = False

    def lay(self, table: Table) -> None:
        self.tableau, self.pairs = list(table.tableau), table.pairs
        self.reserve, self.score = len(table.reserve), table.score
        self.face_down, self.sliding = set(), []
        self.selected = self.hinted = None


def standing_message(table: Table) -> str:
    """What the message box says of a table when there is no other news."""
    if table.is_won:
        return "You have won!\nPress New Game\nfor another."
    if table.must_deal:
        return "No pairs are left.\nPress Deal."
    return "No more moves." if table.is_lost else ""
