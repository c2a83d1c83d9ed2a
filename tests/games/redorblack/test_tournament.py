"""Turns, make-up days, bust and the month end, as ROB.DAT keeps them."""

from datetime import date

import pytest

from games.redorblack.rules import Bet
from games.redorblack.store import read_scores
from games.redorblack.tournament import House, Refused
from tests.games.redorblack.coups import BLACK_BY_32, account, lose, tie, win


def coups_until_refused(player):
    count = 0
    while player.take_make_up():
        try:
            tie(player)
        except Refused:
            break
        count += 1
    return count


def table(store, day):
    scores = read_scores(store.path.parent, date.fromisoformat(day))
    return [[each[:2] for each in part] for part in (scores.standings, scores.winners)]


def test_the_defaults_are_the_manuals(store):
    player = account(store).visit()

    assert (player.bankroll, player.delay) == (1000, 1000)
    assert House() == House(turns=5, max_bet=10_000, make_up_days=3, casino_odds=False)


@pytest.mark.parametrize("turns", [1, 5, 7])
def test_each_coup_takes_one_of_the_days_turns(store, turns):
    assert coups_until_refused(account(store, turns=turns)) == turns


def test_unused_turns_lapse_at_midnight(store):
    tie(account(store, day="1991-09-01"))

    assert coups_until_refused(account(store, day="1991-09-02")) == 5


def test_the_manuals_caller_on_the_5th_plays_his_day_and_three_make_up_days(store):
    assert coups_until_refused(account(store, day="1991-09-05")) == 5 + 3 * 5


def test_a_missed_day_is_made_up_only_once(store):
    days = ["1991-09-05", "1991-09-05", "1991-09-06", "1991-09-07", "1991-09-09"]

    assert [coups_until_refused(account(store, day=day)) for day in days] == [20, 0, 10, 5, 10]


def test_a_call_without_a_coup_is_still_a_missed_day(store):
    account(store, day="1991-09-01").visit()

    assert coups_until_refused(account(store, day="1991-09-02")) == 10


def test_days_missed_last_month_cannot_be_made_up(store):
    tie(account(store, day="1991-09-20"))

    assert coups_until_refused(account(store, day="1991-10-01")) == 5


@pytest.mark.parametrize("allowed", [1, 5])
def test_the_sysop_limits_the_make_up_days_in_a_day(store, allowed):
    player = account(store, day="1991-09-20", turns=2, make_up_days=allowed)

    assert coups_until_refused(player) == 2 + 2 * allowed


def test_two_nodes_that_accept_the_same_offer_use_one_make_up_day(store):
    first, second = (account(store, day="1991-09-20") for _ in range(2))
    tie(first, times=5)

    first.take_make_up()
    player = second.take_make_up()

    assert (player.turns_left(House()), player.make_ups_left(House())) == (5, 2)


@pytest.mark.parametrize(("wager", "max_bet"), [(0, 500), (-5, 500), (501, 500), (1001, 10_000)])
def test_a_wager_is_from_1_to_the_smaller_of_bankroll_and_maximum(store, wager, max_bet):
    player = account(store, max_bet=max_bet)
    before = player.visit()

    with pytest.raises(Refused):
        win(player, wager)
    assert player.visit() == before


def test_bust_ends_the_day_make_up_days_too(store):
    player = account(store, day="1991-09-20")
    lose(player, 1000)

    assert coups_until_refused(player) == 0
    assert player.visit().bankroll == 0


@pytest.mark.parametrize("later", ["1991-09-02", "1991-09-30", "1991-10-01"])
def test_a_bust_player_gets_1000_on_any_later_day(store, later):
    lose(account(store), 1000)

    assert account(store, day=later).visit().bankroll == 1000


def test_a_player_with_a_dollar_left_gets_nothing(store):
    lose(account(store), 999)

    assert account(store, day="1991-09-02").visit().bankroll == 1


def test_the_month_end_records_the_top_three_and_returns_everyone_to_1000(store):
    for name, wager in [("Ann", 10), ("Bob", 40), ("Cy", 20), ("Di", 30)]:
        win(account(store, name, "1991-12-31"), wager)
    account(store, "Ann", "1991-12-31").set_delay(50)

    ann = account(store, "Ann", "1992-01-01").visit()

    assert (ann.bankroll, ann.coups, ann.delay) == (1000, 0, 50)
    assert table(store, "1992-01-31") == [[], [("Bob", 1080), ("Di", 1060), ("Cy", 1040)]]


def test_only_those_who_played_can_win(store):
    account(store, "Idle").visit()
    lose(account(store, "Ann"), 100)

    assert table(store, "1991-10-01") == [[], [("Ann", 900)]]


def test_a_tie_goes_to_whoever_reached_the_score_first(store):
    ann, zed = account(store, "Ann"), account(store, "Zed")
    win(ann, 50)
    win(zed, 100)
    win(ann, 50)
    tie(zed)  # his score does not change, so he keeps his place

    assert (zed.place(), ann.place(), account(store, "Cy").place()) == (1, 2, None)
    assert table(store, "1991-10-01")[1] == [("Zed", 1200), ("Ann", 1200)]


def test_a_coup_after_midnight_ends_the_month_and_counts_in_the_new_one(store):
    win(account(store, day="1991-09-30"), 500)

    assert win(account(store, day="1991-10-01"), 100).bankroll == 1200
    assert table(store, "1991-10-01") == [[("Ann", 1200)], [("Ann", 2000)]]


def test_the_same_month_a_year_later_is_a_later_month(store):
    win(account(store), 500)

    assert account(store, day="1992-09-01").visit().bankroll == 1000


def test_the_winners_are_those_of_the_latest_earlier_month_with_a_coup(store):
    win(account(store), 500)
    account(store, day="1991-10-01").visit()

    assert table(store, "1991-11-01") == [[], [("Ann", 2000)]]


@pytest.mark.parametrize("wrong", ["2031-01-01", "1980-01-01", "1992-01-10", "1991-12-28"])
@pytest.mark.parametrize("plays", [False, True])
def test_a_call_with_a_wrong_clock_harms_nothing_once_it_is_right(store, wrong, plays):
    win(account(store, "Cy", "1991-11-30"), 5)
    win(account(store, "Bob", "1991-12-02"), 100)
    ann = account(store, day="1991-12-02")
    before = win(ann, 500), table(store, "1991-12-02")

    stray = account(store, day=wrong)
    tie(stray, 5) if plays else stray.visit()

    assert (ann.visit()._replace(coups=1), table(store, "1991-12-02")) == before
    assert coups_until_refused(ann) == 4 + 5
    assert table(store, "1992-01-01")[1] == [("Ann", 2000), ("Bob", 1200)]


def test_a_bust_on_a_wrong_day_does_not_last_until_that_day(store):
    lose(account(store, day="1991-09-28"), 1000)

    assert account(store, day="1991-09-02").visit().bankroll == 1000


def test_going_back_to_a_day_gives_none_of_its_turns_again(store):
    for day in ("1991-09-01", "1991-10-01"):
        assert coups_until_refused(account(store, day=day)) == 5

    assert [coups_until_refused(account(store, day=f"1991-{m}-01")) for m in ("09", "10")] == [0, 0]


def test_a_new_stake_and_a_new_champion_are_each_announced_once(store):
    win(account(store, "Bob"), 500)
    lose(account(store), 1000)
    days = ["1991-09-01", "1991-09-02", "1991-09-02", "1991-10-01", "1991-10-02"]

    assert [account(store, day=day).take_untold() for day in days] == [
        (False, None),
        (True, None),
        (False, None),
        (False, ("Bob", 2000, 1)),
        (False, None),
    ]


def test_the_last_coups_are_the_players_own_and_newest_first(store):
    ann = account(store)
    tie(ann), win(ann, 20), lose(ann, 30), win(account(store, "Bob"), 40)

    assert [coup[:-1] for coup in ann.last_coups(2)] == [
        (Bet.RED, 30, BLACK_BY_32, -30),
        (Bet.BLACK, 20, BLACK_BY_32, 40),
    ]


def test_a_player_is_known_by_the_case_folded_name_and_shown_by_the_alias(store):
    win(account(store, "ANN LEE"), 100)
    win(account(store, "ann lee", alias="Lucky"), 100)
    win(account(store, "Bob Ray", alias="Lucky"), 100)

    assert table(store, "1991-09-01")[0] == [("Lucky", 1400), ("Lucky", 1200)]
