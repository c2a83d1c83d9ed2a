"""Whether a table can be won, and how: a depth-first search that remembers its dead ends.

Suits do not matter, so a position is the ranks still in play, in order. Between two deals the
order of removals does not matter either, so each step takes a set of pairs and then deals.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from games.montecarlo.rules import NEIGHBOURS, SIZE, Move, Pair, Table

STEPS_IN_A_GAME = 80_000  # a fraction of a second
_NEIGHBOURS_BELOW = [[pair for pair in NEIGHBOURS if pair[1] < end] for end in range(SIZE + 1)]


class Verdict(StrEnum):
    WINNABLE = "winnable"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"


class Solution(NamedTuple):
    verdict: Verdict
    moves: tuple[Move, ...] = ()


class _OutOfPatience(Exception):
    pass


def solve(table: Table, most_steps: int, strict: bool = False) -> Solution:
    """The limit is in positions searched, not seconds, so every machine gives the same answer.

    With `strict`, it deals only when no pair is left.
    """
    dead_ends: set[bytes] = set()
    steps = 0

    def search(ranks: bytes, pairs: list[Pair], may_take_none: bool) -> list[Move] | None:
        nonlocal steps
        for taken, left in _ways_to_take(ranks, pairs, may_take_none, strict):
            if not left:
                return [*taken]
            steps += 1
            if steps > most_steps:
                raise _OutOfPatience
            if left not in dead_ends:
                below = _NEIGHBOURS_BELOW[min(len(left), SIZE)]
                rest = search(left, [(a, b) for a, b in below if left[a] == left[b]], False)
                if rest is not None:
                    return [*taken, None, *rest]
                dead_ends.add(left)
        return None

    ranks = bytes(card.rank if card else 0 for card in (*table.tableau, *table.reserve))
    try:
        moves = search(ranks, table.pairs, may_take_none=table.can_deal or table.is_won)
    except _OutOfPatience:
        return Solution(Verdict.UNKNOWN)
    if moves is None:
        return Solution(Verdict.UNWINNABLE)
    return Solution(Verdict.WINNABLE, tuple(moves))


def _ways_to_take(
    ranks: bytes, pairs: list[Pair], may_take_none: bool, strict: bool
) -> Iterator[tuple[list[Pair], bytes]]:
    """Every set of pairs that share no card, greediest first, with the ranks left after a deal."""
    board = bytearray(ranks)
    taken: list[Pair] = []

    def take_from(first: int) -> Iterator[tuple[list[Pair], bytes]]:
        for place in range(first, len(pairs)):
            a, b = pair = pairs[place]
            if (rank := board[a]) and board[b]:
                board[a] = board[b] = 0
                taken.append(pair)
                yield from take_from(place + 1)
                taken.pop()
                board[a] = board[b] = rank
        if strict and any(board[a] and board[b] for a, b in pairs):
            return
        if taken or may_take_none:
            yield taken, bytes(board).replace(b"\0", b"")

    return take_from(0)
