"""Cards in mode 3: solid in colour, and otherwise in outline."""

from collections.abc import Sequence

from games.kit.ansi import COLUMNS, Colour
from games.kit.cards import Card
from games.kit.local.textscreen import TextScreen
from games.kit.local.widgets import Box
from games.montecarlo import text_art

CARD_INSET, CARD_WIDTH = 2, 7


class CardPainter:
    def __init__(self, screen: TextScreen, in_colour: bool) -> None:
        self._screen, self.in_colour = screen, in_colour

    def card(
        self, shows: Card | str, column: int, row: int, lit: bool = False, edge: int = COLUMNS
    ) -> None:
        """A card's face, or the back of that name: seven columns by four rows."""
        if isinstance(shows, Card):
            self._face(shows, column, row, lit, edge)
            return
        name = shows if shows in text_art.BACKS else next(iter(text_art.BACKS))
        rows, ink, paper = text_art.BACKS[name]
        if self.in_colour:
            self.slab(rows, ink, paper, column, row, edge)
        else:
            weave = text_art.PLAIN_BACKS[name] * 3
            self.outlined([weave[:5], weave[1:]], False, column, row, edge)

    def _face(self, card: Card, column: int, row: int, lit: bool, edge: int) -> None:
        index = card.index_text + card.symbol
        middle = text_art.COURTS.get(card.rank, card.symbol * self.in_colour)
        if not self.in_colour:
            self.outlined([index.ljust(5), middle.center(5)], lit, column, row, edge)
            if card.is_red:  # Its index is in the negative of the card.
                colours = (Colour.WHITE, Colour.BLACK) if lit else (Colour.BLACK, Colour.GREY)
                self._screen.text(column + 1, row + 1, index, *colours, edge)
            return
        rows = f" {index}".ljust(7), middle.center(7), f"{index} ".rjust(7)
        inks = (Colour.WHITE, Colour.YELLOW) if lit else (Colour.BLACK, Colour.RED)
        self.slab(rows, inks[card.is_red], Colour.BLUE if lit else Colour.GREY, column, row, edge)

    def slab(
        self, rows: Sequence[str], ink: Colour, paper: Colour, column: int, row: int, edge: int
    ) -> None:
        for down, line in enumerate(rows):
            self._screen.text(column, row + down, line, ink, paper, edge)
        self._screen.text(column, row + 3, "▀" * CARD_WIDTH, paper, None, edge)

    def outlined(self, lines: list[str], lit: bool, column: int, row: int, edge: int) -> None:
        top, side, bottom = ("╔═════╗", "║", "╚═════╝") if lit else ("┌─────┐", "│", "└─────┘")
        ink, paper = (Colour.BLACK, Colour.GREY) if lit else (Colour.WHITE, Colour.BLACK)
        for down, line in enumerate([top, *(side + line + side for line in lines), bottom]):
            self._screen.text(column, row + down, line, ink, paper, edge)

    def rimmed(self, shows: Card | str, box: Box) -> None:
        """Where there is room, a back has a white rim all round."""
        column, has_rim = box.column + CARD_INSET, self.in_colour and isinstance(shows, str)
        if not has_rim:
            self.card(shows, column, box.row)
            return
        for down, line in enumerate(["▄" * 9, *["█" * 9] * 3, "▀" * 9]):
            self._screen.text(column - 1, box.row + down, line, Colour.WHITE)
        self.card(shows, column, box.row + 1)
        self._screen.text(column, box.row + 4, "▀" * CARD_WIDTH, Colour.WHITE)

    def brackets(self, column: int, row: int, pair: str, ink: Colour, gap: int = 0) -> None:
        self._screen.text(column - 1 - gap, row, pair[0], ink)
        self._screen.text(column + CARD_WIDTH + gap, row, pair[1], ink)
