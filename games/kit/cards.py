"""Playing cards, and a shuffle that is the same on every machine and in every release."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

RANKS = "A23456789TJQK"
SUITS = "CDHS"
_SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
_MASK_64 = (1 << 64) - 1

Item = TypeVar("Item")


class Card(NamedTuple):
    rank: int  # 1 is the ace, 13 the king
    suit: str  # one of SUITS

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Read `AS`, `TD` or `10D`, in either letter case."""
        code = text.upper().replace("10", "T")
        if len(code) != 2 or code[0] not in RANKS or code[1] not in SUITS:
            raise ValueError(f"{text[:12]!r} is not a card such as AS or TD")
        return cls(RANKS.index(code[0]) + 1, code[1])

    @property
    def is_red(self) -> bool:
        return self.suit in "DH"

    @property
    def index_text(self) -> str:
        """The rank as printed in the card's corner."""
        return "10" if self.rank == 10 else RANKS[self.rank - 1]

    @property
    def symbol(self) -> str:
        return _SUIT_SYMBOLS[self.suit]

    def __str__(self) -> str:
        if not 1 <= self.rank <= len(RANKS):
            raise ValueError(f"a card's rank must be from 1 to 13, not {self.rank}")
        if self.suit not in _SUIT_SYMBOLS:
            raise ValueError(f"a card's suit must be one of {SUITS}, not {self.suit!r}")
        return RANKS[self.rank - 1] + self.suit


PACK = tuple(Card(rank, suit) for suit in SUITS for rank in range(1, 14))


class Generator:
    """SplitMix64. Python's own shuffle may change between versions; numbered deals may not."""

    def __init__(self, seed: int) -> None:
        self._state = seed & _MASK_64

    def next(self) -> int:
        self._state = mixed = (self._state + 0x9E3779B97F4A7C15) & _MASK_64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _MASK_64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _MASK_64
        return mixed ^ mixed >> 31

    def below(self, limit: int) -> int:
        # The bias of a remainder is under limit / 2**64.
        return self.next() % limit

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        """Fisher-Yates, from the last place down."""
        order = list(items)
        for place in range(len(order) - 1, 0, -1):
            other = self.below(place + 1)
            order[place], order[other] = order[other], order[place]
        return order


def numbered_deck(number: int) -> list[Card]:
    """The pack in dealing order for one deal number."""
    return Generator(number).shuffled(PACK)
