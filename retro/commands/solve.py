"""Say whether Monte Carlo deals can be won, and how.

Without --deal, each line of standard input is a deck in dealing order, such as "AS TD 9H ...".
A move is two places, each a row and a column, or "deal".
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from io import BufferedReader
from typing import cast

from games.kit.cards import PACK, Card, numbered_deck
from games.kit.text import decode
from games.montecarlo.rules import SIDE, Move, Table
from games.montecarlo.solver import solve
from retro.failure import Failure, complain
from retro.programs.values import deal_number

MOST_STEPS = 20_000_000
LARGEST_INPUT = 16 << 20  # bytes: about 100,000 decks
_LINE_ENDS = b"\n", b"\n\0"  # the second is UTF-16's
_PADDING = str.maketrans("", "", "\0\x1a")  # DOS may end a file with Ctrl-Z and NULs.


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--deal", metavar="N", type=deal_number, help="solve this numbered deal")
    parser.add_argument("--strict", action="store_true", help="deal only when no pair is left")


def run(args: argparse.Namespace) -> int:
    if args.deal is not None:
        print(_verdict(numbered_deck(args.deal), args.strict))
        return 0
    status = 0
    for number, line in enumerate(_lines(), 1):
        try:
            if codes := line.replace(",", " ").split():
                print(_verdict(_read_deck(codes), args.strict), flush=True)
        except ValueError as error:  # The decks after this one are still worth solving.
            complain("retro", f"line {number}: {error}")
            status = 1
    return status


def _lines() -> Iterator[str]:
    """Lines are given as they come, so that a person or a program can wait for each answer."""
    content, size = bytearray(), 0
    while piece := cast(BufferedReader, sys.stdin.buffer).read1():
        content += piece
        size += len(piece)
        if size > LARGEST_INPUT:
            raise Failure(f"the input is over {LARGEST_INPUT >> 20} MiB; give fewer decks at once")
        if content.endswith(_LINE_ENDS):
            yield from decode(bytes(content)).translate(_PADDING).splitlines()
            content.clear()
    yield from decode(bytes(content)).translate(_PADDING).splitlines()


def _read_deck(codes: list[str]) -> list[Card]:
    deck = [Card.parse(code) for code in codes]
    card, copies = Counter(deck).most_common(1)[0]
    if copies > 1:
        raise ValueError(f"{card} is there {copies} times; a deck has each card once")
    if len(deck) != len(PACK):
        raise ValueError(f"there are {len(deck)} cards; a deck has {len(PACK)}")
    return deck


def _verdict(deck: list[Card], strict: bool) -> str:
    verdict, moves = solve(Table.from_deck(deck), MOST_STEPS, strict)
    return " ".join([verdict, *map(_spelt, moves)])


def _spelt(move: Move) -> str:
    return "-".join(f"{at // SIDE + 1}{at % SIDE + 1}" for at in move) if move else "deal"
