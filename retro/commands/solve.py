"""Say whether Monte Carlo deals can be won, and how.

Without --deal, each line of standard input is a deck in dealing order, such as "AS TD 9H ...".
A move is two places, each a row and a column, or "deal".
"""

import argparse
import io
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

from games.kit.cards import PACK, Card, numbered_deck
from games.montecarlo.rules import SIDE, Move, Table
from games.montecarlo.solver import solve
from retro.commands.options import deal_number
from retro.failure import Failure, complain

MOST_STEPS = 20_000_000
LONGEST_LINE = 4096
_BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xff\xfe"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--deal", metavar="N", type=deal_number, help="solve this numbered deal")


def run(args: argparse.Namespace) -> int:
    if args.deal is not None:
        print(_verdict(numbered_deck(args.deal)))
        return 0
    status = 0
    for number, line in enumerate(_lines(), 1):
        try:
            if codes := line.replace(",", " ").split():
                print(_verdict(_read_deck(codes)), flush=True)
        except ValueError as error:  # The decks after this one are still worth solving.
            complain("retro", f"line {number}: {error}")
            status = 1
    return status


def _lines() -> Iterator[str]:
    """Standard input's lines, whether they end in LF, CR LF or CR."""
    text = io.TextIOWrapper(io.BufferedReader(_WithoutNuls()), "latin-1")
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
        if len(line) == LONGEST_LINE:
            raise Failure(f"line {number}: it is far too long for a deck; give one deck a line")
        yield line.encode("latin-1").lstrip(_BYTE_ORDER_MARKS).decode(errors="replace")


class _WithoutNuls(io.RawIOBase):
    """Standard input without NULs or Ctrl-Z. That makes ASCII of PowerShell's UTF-16."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        stdin: Any = sys.stdin.buffer
        for _ in range(LONGEST_LINE):
            data = stdin.read1(len(buffer))
            if (kept := data.translate(None, b"\0\x1a")) or not data:
                buffer[: len(kept)] = kept
                return len(kept)
        raise Failure("the input holds nothing but NULs; give one deck a line")


def _read_deck(codes: list[str]) -> list[Card]:
    deck = [Card.parse(code) for code in codes]
    card, copies = Counter(deck).most_common(1)[0]
    if copies > 1:
        raise ValueError(f"{card} is there {copies} times; a deck has each card once")
    if len(deck) != len(PACK):
        raise ValueError(f"there are {len(deck)} cards; a deck has {len(PACK)}")
    return deck


def _verdict(deck: list[Card]) -> str:
    verdict, moves = solve(Table.from_deck(deck), MOST_STEPS)
    return " ".join([verdict, *map(_spelt, moves)])


def _spelt(move: Move) -> str:
    return "-".join(f"{at // SIDE + 1}{at % SIDE + 1}" for at in move) if move else "deal"
