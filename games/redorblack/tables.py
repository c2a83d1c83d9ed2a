"""The table as the caller sees it: drawn in place with ANSI, or as a scrolling transcript."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from games.kit.ansi import COLUMNS
from games.kit.cards import Card
from games.kit.door import Colour, Door
from games.redorblack.faces import Face, fanned_face, full_face, small_face
from games.redorblack.rules import Coup, Row, spots


class Figures(NamedTuple):
    bankroll: int
    turns: int
    make_up_days: int
    cards: int


class Table(Protocol):
    def draw(self, name: str) -> None: ...

    def show_figures(self, figures: Figures) -> None: ...

    def say(self, first: str, second: str = "", colour: Colour = Colour.WHITE) -> None:
        """`colour` is for the second line."""

    def ask(self, question: str, hint: str) -> None: ...

    def deal(self, coup: Coup, delay: float) -> None: ...


def _labelled(figures: Figures) -> list[tuple[str, str]]:
    return [
        ("Bankroll", f"${figures.bankroll:,}"),
        ("Turns", str(figures.turns)),
        ("Make-up days", str(figures.make_up_days)),
        ("Shoe", str(figures.cards)),
    ]


class AnsiTable:
    """Only what changes is sent, for the sake of a 2400-baud caller."""

    _ROW_TOPS = (5, 12)  # black, then red
    _ROW_HEIGHT = 6
    _ROW_LEFT = 17
    _FIGURES_ROW = 19
    _FIGURE_COLUMNS = (3, 34, 47, 68)
    _MESSAGE_ROWS = (21, 22)
    _PROMPT_ROW = 23
    _FULL_CARDS_A_ROW = 8
    _FULL_CARDS_A_COUP = 13  # more would take it past 2,000 bytes
    _SMALL_CARDS_A_ROW = 12

    def __init__(self, door: Door, art: bytes) -> None:
        self._door = door
        self._art = art
        self._figures: dict[str, str] = {}
        self._messages: dict[int, str] = {}

    def draw(self, name: str) -> None:
        self._figures.clear()
        self._messages.clear()
        self._door.clear()
        self._door.show(self._art)
        self._door.status(name)

    def show_figures(self, figures: Figures) -> None:
        for column, (label, value) in zip(self._FIGURE_COLUMNS, _labelled(figures), strict=True):
            shown = self._figures.get(label, "")
            if not shown:
                self._put(self._FIGURES_ROW, column, f"{label} ", Colour.BLACK, Colour.GREEN)
            if value != shown:
                start, padded = column + len(label) + 1, value.ljust(len(shown))
                self._put(self._FIGURES_ROW, start, padded, Colour.WHITE, Colour.GREEN)
                self._figures[label] = value

    def say(self, first: str, second: str = "", colour: Colour = Colour.WHITE) -> None:
        for row, text, ink in zip(
            self._MESSAGE_ROWS, (first, second), (Colour.GREY, colour), strict=True
        ):
            if text != self._messages.get(row, ""):
                self._messages[row] = text
                self._rewrite(row, text, ink)

    def ask(self, question: str, hint: str) -> None:
        self._rewrite(self._PROMPT_ROW, question, Colour.LIGHT_CYAN)
        self._door.colour(Colour.GREY)
        self._door.write(f" ({hint})? ")

    def deal(self, coup: Coup, delay: float) -> None:
        self._rewrite(self._PROMPT_ROW, "", Colour.GREY)
        for top in self._ROW_TOPS:
            for row in range(top, top + self._ROW_HEIGHT):
                self._door.goto(row, self._ROW_LEFT)
                self._door.clear_line()
        for top, cards, other in zip(self._ROW_TOPS, coup, reversed(coup), strict=True):
            self._deal_row(top, cards, self._face_for(len(cards), len(other)), delay)

    def _face_for(self, count: int, other_count: int) -> Callable[[Card], Face]:
        share = max(self._FULL_CARDS_A_COUP // 2, self._FULL_CARDS_A_COUP - other_count)
        if count <= min(share, self._FULL_CARDS_A_ROW):
            return full_face
        return small_face if count <= self._SMALL_CARDS_A_ROW else fanned_face

    def _deal_row(self, top: int, cards: Row, face: Callable[[Card], Face], delay: float) -> None:
        column = self._ROW_LEFT
        totals_row = top + self._ROW_HEIGHT - 1
        for count, card in enumerate(cards, start=1):
            lines = face(card)
            width = len(lines[0])
            ink = Colour.RED if card.is_red else Colour.BLACK
            for row, line in enumerate(lines, start=totals_row - len(lines)):
                self._put(row, column, line, ink, Colour.GREY)
            # Under a fan there is room for one total, so it counts up in place.
            under = self._ROW_LEFT if face is fanned_face else column + (width - 1) // 2
            ink = Colour.YELLOW if count == len(cards) else Colour.GREY
            self._put(totals_row, under, str(spots(cards[:count])), ink)
            column += width + (face is not fanned_face)
            self._door.wait(delay)

    def _rewrite(self, row: int, text: str, colour: Colour) -> None:
        self._door.goto(row, 2)
        self._door.clear_line()
        self._door.colour(colour)
        self._door.write(text)

    def _put(
        self, row: int, column: int, text: str, ink: Colour, paper: Colour = Colour.BLACK
    ) -> None:
        self._door.goto(row, column)
        self._door.colour(ink, paper)
        self._door.write(text)


class PlainTable:
    """Nothing but ASCII and new lines. Each piece starts by ending the line before it."""

    def __init__(self, door: Door, art: bytes) -> None:
        self._door = door
        self._art = art

    def draw(self, name: str) -> None:
        self._door.clear()
        self._door.show(self._art)
        self._door.write(f"\n  Playing: {name}")

    def show_figures(self, figures: Figures) -> None:
        fields = _labelled(figures)
        if self._door.minutes_left is not None:
            fields.append(("Minutes left", str(self._door.minutes_left)))
        self._door.write("\n")
        self._write_wrapped([f"  {label} {value}" for label, value in fields])

    def say(self, first: str, second: str = "", colour: Colour = Colour.WHITE) -> None:
        self._door.write("".join(f"\n  {text}" for text in (first, second) if text))

    def ask(self, question: str, hint: str) -> None:
        self._door.write(f"\n  {question} ({hint})? ")

    def deal(self, coup: Coup, delay: float) -> None:
        self._door.write("\n")
        for label, cards in zip(("Black", "Red"), coup, strict=True):
            pieces = [
                f"{f'[{card.index_text}{card.suit}]':>6} {spots(cards[:count]):<3}"
                for count, card in enumerate(cards, start=1)
            ]
            self._write_wrapped(pieces, f"  {label:<5}", delay)
        self._door.write("\n")

    def _write_wrapped(self, pieces: list[str], label: str = "", delay: float = 0) -> None:
        self._door.write(f"\n{label}")
        used = len(label)
        for piece in pieces:
            if used + len(piece) > COLUMNS:
                self._door.write("\n" + " " * len(label))
                used = len(label)
            self._door.write(piece)
            used += len(piece)
            if delay:
                self._door.wait(delay)
