"""What every table can show, and the scrolling transcript for a caller without ANSI."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from games.kit.ansi import COLUMNS
from games.kit.door import Colour, Door
from games.redorblack import words
from games.redorblack.rules import Bet, Coup, spots
from games.redorblack.support import ENCODING

LAST_COUPS = 10


class Figures(NamedTuple):
    bankroll: int
    turns: int
    make_up_days: int
    cards: int
    is_practice: bool

    def labelled(self) -> list[tuple[str, str]]:
        if self.is_practice:
            return [
                ("Play money", f"${self.bankroll:,}"),
                ("PRACTICE:", "no coup counts"),
                ("Shoe", str(self.cards)),
            ]
        return [
            ("Bankroll", f"${self.bankroll:,}"),
            ("Turns", str(self.turns)),
            ("Make-up days", str(self.make_up_days)),
            ("Shoe", str(self.cards)),
        ]


class Stake(NamedTuple):
    bet: Bet
    wager: int

    def __str__(self) -> str:
        return f"${self.wager:,} on {self.bet}"


class Question(NamedTuple):
    words: str
    hint: str
    answers: Mapping[str, str] = {}  # a word of the question, and the keys that a click on it types
    amounts: Sequence[int] = ()  # to be picked with the mouse
    is_money: bool = True

    def __str__(self) -> str:
        return f"{self.words} ({self.hint})? "


class TableView(Protocol):
    def draw(self) -> None:
        """Draw all of the table as it now stands, except the question."""

    def show_figures(self, figures: Figures) -> None: ...

    def say(self, first: str, second: str = "", colour: Colour = Colour.WHITE) -> None:
        """`colour` is for the second line."""

    def ask(self, question: Question) -> None: ...

    def deal(self, stake: Stake, coup: Coup, gain: int, delay: float) -> None: ...

    def rake(self, gain: int, seconds: float) -> None:
        """Take away whatever was lost of the stake that was last dealt for."""


def result_mark(coup: Coup) -> str:
    """For the strip of last coups: the winning row's letter, or = for a refait, and the total."""
    return f"{coup.winning_row.value if coup.winning_row else '='}{coup.best}"


class PlainTable:
    """Nothing but ASCII and new lines. Each piece starts by ending the line before it."""

    def __init__(self, door: Door, art: bytes, name: str, past: Sequence[Coup]) -> None:
        self._door = door
        self._art = art
        self._name = name
        self._past = list(past)

    def draw(self) -> None:
        self._door.clear()
        self._door.show(self._art, ENCODING)
        self._door.write(f"\n  Playing: {self._name}")
        self._show_last_coups()

    def show_figures(self, figures: Figures) -> None:
        fields = figures.labelled()
        if self._door.minutes_left is not None:
            fields.append(("Minutes left", str(self._door.minutes_left)))
        self._door.write("\n")
        self._write_wrapped([f"  {label} {value}" for label, value in fields])

    def say(self, first: str, second: str = "", colour: Colour = Colour.WHITE) -> None:
        self._door.write("".join(f"\n  {text[: COLUMNS - 2]}" for text in (first, second) if text))

    def ask(self, question: Question) -> None:
        self._door.write(f"\n  {question}")

    def deal(self, stake: Stake, coup: Coup, gain: int, delay: float) -> None:
        self._door.write("\n")
        for label, cards in zip(("Black", "Red"), coup, strict=True):
            pieces = [
                f"{f'[{card.index_text}{card.suit}]':>6} {spots(cards[:count]):<3}"
                for count, card in enumerate(cards, start=1)
            ]
            self._write_wrapped(pieces, f"  {label:<5}", delay)
        self._past = [*self._past, coup][-LAST_COUPS:]
        self._door.write("\n")
        if coup.winning_row is None:
            self._door.write(f"\n  {f' {words.banner(coup)} ':=^64}\n")
        self._show_last_coups()

    def rake(self, gain: int, seconds: float) -> None:
        """A transcript has no chips."""

    def _show_last_coups(self) -> None:
        if self._past:
            self._door.write(f"\n  Last coups: {' '.join(map(result_mark, self._past))}")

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
