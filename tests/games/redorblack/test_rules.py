from collections import Counter
from math import sqrt

import pytest

from games.kit.cards import PACK, Card
from games.redorblack.rules import Bet, Shoe, spots
from tests.games.redorblack.coups import coup

# The exact chances for a row from a full shoe.
ROW_CHANCES = {
    31: 0.148058,
    32: 0.137826,
    33: 0.127577,
    34: 0.116865,
    35: 0.106152,
    36: 0.094992,
    37: 0.083859,
    38: 0.072302,
    39: 0.060801,
    40: 0.051568,
}


def gains(black, red, wager=100, **odds):
    """For Red, Black, Couleur and Inverse."""
    return [coup(black, red).settle(Bet(key), wager, **odds) for key in "RBCI"]


def test_aces_count_one_courts_ten_and_the_rest_their_index():
    values = [spots([Card.parse(rank + "S")]) for rank in "A23456789TJQK"]

    assert values == [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]


@pytest.mark.parametrize(
    ("black", "red", "expected"),
    [
        ("KS KS KS 2S", "KS KS KS 3S", [-100, 200, 200, -100]),
        ("KH KS KS 2S", "KS KS KS 3S", [-100, 200, -100, 200]),
        ("KD KS KS TS", "KS KS KS 9S", [200, -100, 200, -100]),
        ("KC KH KH TH", "KH KH KH 9H", [200, -100, -100, 200]),
    ],
)
def test_the_row_nearer_31_pays_2_to_1_and_the_first_card_decides_couleur(black, red, expected):
    assert gains(black, red) == expected


def test_a_winning_row_of_exactly_31_pays_3_to_1():
    assert gains("KS KS KS AS", "KS KS KS 2S") == [-100, 300, 300, -100]
    assert gains("KS KS KS 2S", "KS KS KS AS") == [300, -100, -100, 300]


def test_casino_odds_are_even_money_at_31_too():
    assert gains("KS KS KS AS", "KS KS KS 2S", casino_odds=True) == [-100, 100, 100, -100]


def test_a_refait_calls_off_every_bet():
    assert gains("KS KS KS 2S", "KH KH KH 2H") == [0] * 4


@pytest.mark.parametrize(("wager", "taken"), [(100, 50), (101, 50), (1, 0)])
def test_at_a_refait_of_31_the_bank_takes_half_rounded_down(wager, taken):
    assert gains("KS KS KS AS", "KH KH KH AH", wager) == [-taken] * 4


def test_a_row_ends_with_the_card_that_reaches_31():
    shoe = Shoe(1)

    for row in (row for _ in range(500) for row in shoe.deal()):
        assert spots(row[:-1]) < 31 <= spots(row)


def test_the_shoe_is_six_packs_shuffled_on_first_play():
    shoe = Shoe(1)

    assert shoe.shuffle_if_due()
    assert len(shoe) == 6 * 52


def test_used_cards_stay_out_until_fewer_than_20_remain():
    shoe, seen, left_before = Shoe(2), Counter(), set()
    shoe.shuffle_if_due()
    for _ in range(5000):
        left = len(shoe)
        left_before.add(left)
        assert shoe.shuffle_if_due() == (left < 20)
        if left < 20:
            seen.clear()
        black, red = shoe.deal()
        seen.update(black + red)
        assert max(seen.values()) <= 6
        assert len(shoe) == 312 - seen.total()

    assert {19, 20} <= left_before


def test_a_shoe_that_runs_out_within_a_coup_takes_in_the_discards():
    shoe = Shoe(3)
    shoe.shuffle_if_due()
    aces = [card for card in PACK * 6 if card.rank == 1]
    shoe._cards, shoe._discards = aces, [card for card in PACK * 6 if card.rank != 1]

    black, red = shoe.deal()

    assert [card.rank for card in black + red].count(1) == 24
    assert len(shoe) == 312 - len(black + red)


def test_a_seed_fixes_the_deal():
    assert Shoe(7).deal() == Shoe(7).deal() != Shoe(8).deal()


@pytest.fixture(scope="module")
def many_coups():
    shoe = Shoe(1991)
    return [shoe.deal() for _ in range(100_000)]


def margin(chance, trials):
    return 3.5 * sqrt(chance * (1 - chance) / trials)


def test_rows_come_as_often_as_their_exact_chances(many_coups):
    totals = Counter(spots(row) for each in many_coups for row in each)

    assert set(totals) == set(ROW_CHANCES)
    for total, chance in ROW_CHANCES.items():
        assert totals[total] / 200_000 == pytest.approx(chance, abs=margin(chance, 200_000))


@pytest.mark.parametrize("bets", [(Bet.RED, Bet.BLACK), (Bet.COULEUR, Bet.INVERSE)])
def test_the_edge_at_even_money_is_1_096_percent(many_coups, bets):
    # Backing both sides cancels the luck, and leaves the bank's share.
    gain = sum(each.settle(bet, 100, casino_odds=True) for each in many_coups for bet in bets)

    assert -gain / (200 * 100_000) == pytest.approx(0.01096, abs=margin(0.0219, 100_000) / 2)


def test_the_manuals_odds_favour_the_player_by_about_56_percent(many_coups):
    gain = sum(each.settle(bet, 100) for each in many_coups for bet in (Bet.RED, Bet.BLACK))

    assert gain / (200 * 100_000) == pytest.approx(0.56, abs=0.01)
