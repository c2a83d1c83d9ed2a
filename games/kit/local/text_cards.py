"""Cards among widgets in mode 3: solid in colour, and otherwise in outline."""

from collections.abc import Sequence
from typing import NamedTuple

from games.kit.ansi import COLUMNS, Colour
from games.kit.cards import Card
from games.kit.local.textscreen import TextScreen
from games.kit.local.widgets import CARD_ROWS, BackSample, Box, CardSpot


class Back(NamedTuple):
    rows: tuple[str, str, str]
    ink: Colour
    paper: Colour


# Named as in CARDS.CD2, so that a choice made in one view holds in the other.
BACKS = {
    "Crown": Back(("░░░░░░░", "░█▄█▄█░", "░▀▀▀▀▀░"), Colour.YELLOW, Colour.BLUE),
    "Brocade": Back(("╬╬╬╬╬╬╬", "╬╬ ♦ ╬╬", "╬╬╬╬╬╬╬"), Colour.WHITE, Colour.RED),
    "Art Deco": Back((" \\ │ / ", "──▄█▄──", " ═════ "), Colour.YELLOW, Colour.BLACK),
    "Tartan": Back(("▒█▒▒▒█▒", "▀█▀▀▀█▀", "▒█▒▒▒█▒"), Colour.BLUE, Colour.GREEN),
    "Harlequin": Back(("♦ ♦ ♦ ♦", " ♦ ♦ ♦ ", "♦ ♦ ♦ ♦"), Colour.LIGHT_RED, Colour.BLUE),
    "Roulette": Back((" ▄▀▀▀▄ ", " █ ┼ █ ", " ▀▄▄▄▀ "), Colour.RED, Colour.GREEN),
    "Casino Night": Back(("· ▄ ∙ ·", "▐▄███▄▌", "▐█▀█▀█▌"), Colour.WHITE, Colour.BLUE),
    "Regatta": Back(("  ▄▌▄  ", " ██▌██ ", "≈▀███▀≈"), Colour.WHITE, Colour.CYAN),
    "Grand Prix": Back(("▀▄▀▄▀▄▀", "▀▄ 7 ▄▀", "▀▄▀▄▀▄▀"), Colour.WHITE, Colour.BLACK),
    "Wedding Rings": Back(("♥     ♥", " ( () )", "♥     ♥"), Colour.YELLOW, Colour.MAGENTA),
    "Riviera": Back(("─┬─    ", " │ ▄█▄ ", "≈≈≈≈≈≈≈"), Colour.YELLOW, Colour.RED),
    "Lucky Seven": Back(("■  │■ ■", " ■ │   ", "  ■│■ ■"), Colour.LIGHT_RED, Colour.BLACK),
}
# Without colour a back may be shown in plain ASCII, so it is woven from two such characters.
_PLAIN_BACKS = dict(
    zip(
        BACKS,
        ("/\\", "+-", "\\/", "|-", "<>", "()", ".'", "~^", "=:", "oO", "~~", "7 "),
        strict=True,
    )
)
_COURTS = {1: "Ace", 11: "Jack", 12: "Queen", 13: "King"}
_INSET, _WIDTH = 2, 7  # A card is four rows high.


class TextCards:
    def __init__(self, screen: TextScreen, in_colour: bool) -> None:
        self._screen, self._in_colour = screen, in_colour
        self._gold = Colour.YELLOW if in_colour else Colour.WHITE

    def spot(self, spot: CardSpot, back: str, has_focus: bool, overlaps: bool) -> None:
        """`overlaps` says that it lies on the lower part of another card."""
        box, screen = spot.box, self._screen
        column, row, edge = box.column + _INSET, box.row, min(box.column + box.width, COLUMNS)
        if spot.card and spot.face_down:
            self._back(back, box)
        elif spot.card:
            if overlaps and self._in_colour:
                screen.text(column, row - 1, "_" * _WIDTH, Colour.BLACK, Colour.GREY, edge)
            self._face(spot.card, column, row, spot.selected, spot.hinted, edge)
        elif spot.outlined:
            screen.frame(Box(column, row, _WIDTH, 4), Colour.GREY, Colour.BLACK)
        if has_focus:
            gap = self._is_rimmed(box) and spot.face_down and spot.card is not None
            for down, pair in enumerate(("┌┐", "││", "└┘") if self._in_colour else ("[]",) * 3):
                self._brackets(column, row + gap + down, pair, Colour.WHITE, gap)
        if spot.selected or spot.hinted:
            self._brackets(column, row + 1, "»«" if spot.selected else "**", self._gold)

    def sample(self, sample: BackSample, has_focus: bool) -> None:
        self._back(sample.design, sample.box)
        if sample.chosen or has_focus:
            column, row = sample.box.column + _INSET, sample.box.row + 2
            self._brackets(column, row, "»«" if has_focus else "**", self._gold, gap=1)

    def _is_rimmed(self, box: Box) -> bool:
        """Where there is room, a back has a white rim all round."""
        return self._in_colour and box.height >= CARD_ROWS

    def _back(self, design: str, box: Box) -> None:
        name = design if design in BACKS else next(iter(BACKS))
        column, edge = box.column + _INSET, min(box.column + box.width, COLUMNS)
        if self._is_rimmed(box):
            for down, line in enumerate(["▄" * 9, *["█" * 9] * 3, "▀" * 9]):
                self._screen.text(column - 1, box.row + down, line, Colour.WHITE, None, edge)
            for down, line in enumerate(BACKS[name].rows, 1):
                self._screen.text(column, box.row + down, line, *BACKS[name][1:], edge)
        elif self._in_colour:
            self._slab(*BACKS[name], column, box.row, edge)
        else:
            weave = _PLAIN_BACKS[name] * 3
            self._outlined([weave[:5], weave[1:]], False, column, box.row, edge)

    def _face(
        self, card: Card, column: int, row: int, is_selected: bool, is_hinted: bool, edge: int
    ) -> None:
        index, is_lit = card.index_text + card.symbol, is_selected or is_hinted
        middle = _COURTS.get(card.rank, card.symbol * self._in_colour)
        if not self._in_colour:
            self._outlined([index.ljust(5), middle.center(5)], is_lit, column, row, edge)
            if card.is_red:  # Its index is in the negative of the card.
                colours = (Colour.WHITE, Colour.BLACK) if is_lit else (Colour.BLACK, Colour.GREY)
                self._screen.text(column + 1, row + 1, index, *colours, edge)
            return
        rows = f" {index}".ljust(_WIDTH), middle.center(_WIDTH), f"{index} ".rjust(_WIDTH)
        inks = (Colour.WHITE, Colour.YELLOW) if is_selected else (Colour.BLACK, Colour.RED)
        paper = Colour.BLUE if is_selected else Colour.CYAN if is_hinted else Colour.GREY
        self._slab(rows, inks[card.is_red], paper, column, row, edge)

    def _slab(
        self, rows: Sequence[str], ink: Colour, paper: Colour, column: int, row: int, edge: int
    ) -> None:
        for down, line in enumerate(rows):
            self._screen.text(column, row + down, line, ink, paper, edge)
        self._screen.text(column, row + 3, "▀" * _WIDTH, paper, None, edge)

    def _outlined(self, lines: list[str], is_lit: bool, column: int, row: int, edge: int) -> None:
        top, side, bottom = ("╔═════╗", "║", "╚═════╝") if is_lit else ("┌─────┐", "│", "└─────┘")
        ink, paper = (Colour.BLACK, Colour.GREY) if is_lit else (Colour.WHITE, Colour.BLACK)
        for down, line in enumerate([top, *(side + line + side for line in lines), bottom]):
            self._screen.text(column, row + down, line, ink, paper, edge)

    def _brackets(self, column: int, row: int, pair: str, ink: Colour, gap: int = 0) -> None:
        self._screen.text(column - 1 - gap, row, pair[0], ink)
        self._screen.text(column + _WIDTH + gap, row, pair[1], ink)
