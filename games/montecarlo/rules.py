"""Monte Carlo: pair off neighbours of equal rank, then deal."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from games.kit.cards import PACK, Card, numbered_deck

SIDE = 5
SIZE = SIDE * SIDE
WINNING_SCORE = len(PACK)

Pair = tuple[int, int]
Move = Pair | None  # None is a deal


def adjacent(a: int, b: int) -> bool:
    (row_a, column_a), (row_b, column_b) = divmod(a, SIDE), divmod(b, SIDE)
    return max(abs(row_a - row_b), abs(column_a - column_b)) == 1


NEIGHBOURS = tuple((a, b) for a in range(SIZE) for b in range(a + 1, SIZE) if adjacent(a, b))


class Table(NamedTuple):
    tableau: tuple[Card | None, ...]  # always SIZE places, row by row
    reserve: tuple[Card, ...] = ()

    @classmethod
    def from_deck(cls, deck: Sequence[Card]) -> "Table":
        return cls((*deck[:SIZE], *[None] * (SIZE - len(deck))), tuple(deck[SIZE:]))

    @property
    def cards(self) -> tuple[Card, ...]:
        """All that are still in play, in order."""
        return *filter(None, self.tableau), *self.reserve

    @property
    def score(self) -> int:
        return WINNING_SCORE - len(self.cards)

    @property
    def pairs(self) -> list[Pair]:
        return [pair for pair in NEIGHBOURS if self.is_pair(*pair)]

    @property
    def can_deal(self) -> bool:
        return self.deal() != self

    @property
    def must_deal(self) -> bool:
        """No pair is left, but a deal may bring one."""
        return not self.pairs and self.can_deal

    @property
    def is_won(self) -> bool:
        return not self.cards

    @property
    def is_lost(self) -> bool:
        return not (self.is_won or self.can_deal or self.pairs)

    def may_deal(self, strict: bool) -> bool:
        """Under Strict, only when no pair is left."""
        return self.must_deal if strict else self.can_deal

    def is_pair(self, a: int, b: int) -> bool:
        first, second = self.tableau[a], self.tableau[b]
        if first is None or second is None:
            return False
        return first.rank == second.rank and adjacent(a, b)

    def remove(self, a: int, b: int) -> "Table":
        if not self.is_pair(a, b):
            raise ValueError(f"places {a} and {b} do not hold a pair")
        left = (None if place in (a, b) else card for place, card in enumerate(self.tableau))
        return Table(tuple(left), self.reserve)

    def deal(self) -> "Table":
        """Close the gaps, keeping the order, and refill from the reserve."""
        return Table.from_deck(self.cards)

    def after(self, move: Move) -> "Table":
        return self.remove(*move) if move else self.deal()


class Game(NamedTuple):
    """A numbered deal and the moves that stand. Undo takes one off the end."""

    number: int
    moves: tuple[Move, ...]
    table: Table

    @classmethod
    def start(cls, number: int, moves: Iterable[Move] = ()) -> "Game":
        game = cls(number, (), Table.from_deck(numbered_deck(number)))
        for move in moves:
            game = game.after(move)
        return game

    @property
    def can_undo(self) -> bool:
        """Not back past a deal."""
        return bool(self.moves and self.moves[-1])

    def after(self, move: Move) -> "Game":
        return Game(self.number, (*self.moves, move), self.table.after(move))

    def undo(self) -> "Game":
        return Game.start(self.number, self.moves[:-1]) if self.can_undo else self
