import json
from pathlib import Path

import pytest

from games.kit.cards import PACK, Card, Generator, numbered_deck
from games.montecarlo.rules import Game, Table, adjacent
from games.montecarlo.solver import Verdict, solve

DEALS = (Path(__file__).parent / "samples/deals.jsonl").read_text().splitlines()


def lay_out(places, reserve=""):
    cards = [None if code == "--" else Card.parse(code) for code in places.split()]
    return Table((*cards, *[None] * (25 - len(cards))), tuple(map(Card.parse, reserve.split())))


def test_neighbours_lie_in_a_row_a_column_or_a_diagonal():
    assert [place for place in range(25) if adjacent(12, place)] == [6, 7, 8, 11, 13, 16, 17, 18]
    assert [place for place in range(25) if adjacent(4, place)] == [3, 8, 9]


def test_a_gap_separates_two_cards_until_the_deal():
    table = lay_out("3H -- 3S")

    assert not table.is_pair(0, 2)
    assert table.deal().is_pair(0, 1)


def test_a_deal_keeps_the_order_and_refills_from_the_reserve():
    assert lay_out("-- 2C -- 3C -- -- 4C", "5C 6C").deal() == lay_out("2C 3C 4C 5C 6C")


def test_a_game_is_lost_only_with_no_pair_and_nothing_to_deal():
    assert lay_out("2C 3C 2D 3D").is_lost
    assert not lay_out("2C 3C -- 2D 3D").is_lost
    assert not lay_out("2C 3C 2D 3D", "4C 4D").is_lost
    assert not lay_out("").is_lost


def test_the_generator_is_splitmix64():
    generator = Generator(1234567)  # the outputs of Vigna's splitmix64.c for this seed

    assert [generator.next() for _ in range(3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


def test_a_numbered_deal_never_changes():
    """Saved games and journals hold only the number, so this is part of their format."""
    assert " ".join(map(str, numbered_deck(1)[:10])) == "7D 9C 4D 8H 8D 5S JD 6D 9S JC"
    assert sorted(numbered_deck(999_999_999)) == sorted(PACK)


@pytest.mark.parametrize("case", list(map(json.loads, DEALS)), ids=range(len(DEALS)))
def test_the_solver_agrees_with_the_known_deals_and_its_moves_win(case):
    table = Table.from_deck([Card.parse(code) for code in case["deck"]])

    verdict, moves = solve(table, 20_000_000)

    assert verdict == ("winnable" if case["winnable"] else "unwinnable")
    for move in moves:
        assert table.after(move) != table
        table = table.after(move)
    assert table.is_won == case["winnable"]


def can_be_won_strictly(table, dead_ends):
    """Move by move, by the rules alone."""
    if table.is_won or table in dead_ends:
        return table.is_won
    dead_ends.add(table)
    moves = table.pairs or [None] * table.can_deal
    return any(can_be_won_strictly(table.after(move), dead_ends) for move in moves)


def test_under_strict_the_solver_agrees_with_a_plain_search_and_never_deals_past_a_pair():
    for number in range(12):
        table = Game.start(number).table
        verdict, moves = solve(table, 1_000_000, strict=True)

        assert (verdict is Verdict.WINNABLE) == can_be_won_strictly(table, set())
        for move in moves:
            assert move or not table.pairs
            table = table.after(move)
        assert table.is_won == (verdict is Verdict.WINNABLE)


def test_under_strict_about_half_the_deals_can_be_won():
    """53.6% of random deals can; three standard errors for 1,000 are 4.7%."""
    verdicts = [solve(Game.start(n).table, 80_000, strict=True).verdict for n in range(1000)]

    assert verdicts.count(Verdict.WINNABLE) / 1000 == pytest.approx(0.536, abs=0.047)


def test_a_bounded_search_says_unknown():
    slow = Table.from_deck([Card.parse(code) for code in json.loads(DEALS[-1])["deck"]])

    assert solve(slow, 1000).verdict is Verdict.UNKNOWN


def test_about_nine_deals_in_ten_can_be_won():
    """88.9% of random deals can; three standard errors for 1,000 are 3%."""
    verdicts = [solve(Game.start(number).table, 80_000).verdict for number in range(1000)]

    assert verdicts.count(Verdict.WINNABLE) / 1000 == pytest.approx(0.889, abs=0.03)
