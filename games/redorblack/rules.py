"""Trente et Quarante: the shoe, the two rows of a coup, and what a bet on them pays."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from games.kit.cards import PACK, Card, Generator

PACKS = 6
TARGET = 31
RESHUFFLE_BELOW = 20

Row = tuple[Card, ...]


class Bet(Enum):
    """Each value is the bet's key."""

    RED = "R"
    BLACK = "B"
    COULEUR = "C"
    INVERSE = "I"

    def __str__(self) -> str:
        return self.name.capitalize()


def spots(cards: Iterable[Card]) -> int:
    return sum(min(card.rank, 10) for card in cards)


class Coup(NamedTuple):
    black: Row
    red: Row

    @property
    def best(self) -> int:
        """The total that is nearer to 31."""
        return min(spots(self.black), spots(self.red))

    @property
    def winning_row(self) -> Bet | None:
        """Red or Black, or None for a refait."""
        black, red = spots(self.black), spots(self.red)
        if black == red:
            return None
        return Bet.BLACK if black < red else Bet.RED

    @property
    def first_colour(self) -> Bet:
        return Bet.RED if self.black[0].is_red else Bet.BLACK

    def settle(self, bet: Bet, wager: int, *, casino_odds: bool = False) -> int:
        """What the bankroll gains; a loss is negative."""
        row = self.winning_row
        if row is None:
            return -(wager // 2) if self.best == TARGET else 0
        if bet not in (row, Bet.COULEUR if row is self.first_colour else Bet.INVERSE):
            return -wager
        if casino_odds:
            return wager
        return wager * (3 if self.best == TARGET else 2)


class Shoe:
    """Six packs. They stay unshuffled until the first play."""

    def __init__(self, seed: int) -> None:
        self._generator = Generator(seed)
        self._cards = list(PACK * PACKS)
        self._discards: list[Card] = []
        self._is_new = True

    def __len__(self) -> int:
        return len(self._cards)

    def shuffle_if_due(self) -> bool:
        is_due, self._is_new = self._is_new or len(self._cards) < RESHUFFLE_BELOW, False
        if is_due:
            self._shuffle()
        return is_due

    def deal(self) -> Coup:
        self.shuffle_if_due()
        coup = Coup(black=self._deal_row(), red=self._deal_row())
        self._discards += coup.black + coup.red
        return coup

    def _deal_row(self) -> Row:
        row: list[Card] = []
        while spots(row) < TARGET:
            if not self._cards:
                self._shuffle()  # This leaves out the cards on the table.
            row.append(self._cards.pop())
        return tuple(row)

    def _shuffle(self) -> None:
        self._cards = self._generator.shuffled(self._cards + self._discards)
        self._discards = []
