"""The manual's menu and prompts, as a caller meets them."""

import re
from itertools import pairwise

import pytest

from games.redorblack.play import main
from games.redorblack.store import ROB_DAT
from games.redorblack.tournament import House
from hal import Hangup
from hal.host import Watcher
from retro.data import files
from tests.games.kit.caller import Caller, terminal
from tests.games.redorblack.coups import BLACK_BY_32, REFAIT, account, coup, lose, win

either_screen = pytest.mark.parametrize("ansi", [True, False])


def prompt(screen):
    return next(line for line in reversed(screen.split("\n")) if line.endswith("?"))


@either_screen
def test_play_asks_for_the_wager_and_then_the_bet(call, ansi):
    title, menu, wager, bet, _ = call(" ", "p", "100\r", "r", ansi=ansi).screens

    assert "John Parlin" in title and "any key" in title
    assert re.search("Play.*Delay Speed.*Help.*Quit", prompt(menu))
    assert re.search(r"wager.*\$1 to \$1,000", prompt(wager))
    assert re.search("Red.*Black.*Couleur.*Inverse", prompt(bet))


@either_screen
@pytest.mark.parametrize(
    ("dealt", "bet", "told", "bankroll"),
    [
        (BLACK_BY_32, "B", "You win $200", "$1,200"),
        (BLACK_BY_32, "R", "You lose $100", "$900"),
        (BLACK_BY_32, "C", "first card is black", "$1,200"),
        (BLACK_BY_32, "I", "You lose $100", "$900"),
        (coup("KS KS KS 2S", "KS KS KS AS"), "R", "You win $300", "$1,300"),
        (REFAIT, "R", "refait", "$1,000"),
        (coup("KS KS KS AS", "KS KS KS AS"), "C", "you lose $50", "$950"),
    ],
)
def test_every_settlement_is_told_and_saved(call, stack, ansi, dealt, bet, told, bankroll):
    stack(dealt)

    screen = call(" P100\r" + bet, ansi=ansi).screens[-1]

    assert told in screen
    assert re.search(rf"Bankroll \{bankroll} +Turns 4", screen)
    assert f"Bankroll {bankroll} " in call(" ", ansi=ansi).screens[-1]


def test_casino_odds_are_paid_and_explained(call, stack):
    stack(BLACK_BY_32)

    text = call(" P100\rB", "H  Q", house=House(casino_odds=True)).text

    assert "You win $100" in text
    assert "even money" in text and "2 to 1" not in text


@pytest.mark.parametrize("typed", ["0", "501", "-5", "1.5", "1e2", "ten", "²", "$", "9" * 50])
def test_a_bad_wager_is_asked_for_again(call, typed):
    screen = call(f" P{typed}\r", house=House(max_bet=500)).screens[-1]

    assert "whole number from $1 to $500" in screen
    assert "wager" in prompt(screen)


@pytest.mark.parametrize(
    ("typed", "wager"), [("$1,000", "$1,000"), ("1", "$1"), ("19\x7f0", "$10")]
)
def test_a_wager_may_be_typed_as_money_and_corrected(call, typed, wager):
    assert f"{wager} on Red" in prompt(call(f" P{typed}\r").screens[-1])


@pytest.mark.parametrize("keys", ["P\r", "P100\rQ"])
def test_backing_out_costs_nothing(call, keys):
    screen = call(" " + keys).screens[-1]

    assert re.search(r"Bankroll \$1,000 +Turns 5", screen)
    assert "Quit" in prompt(screen)


def test_cards_are_shuffled_on_first_play_and_then_only_when_the_shoe_is_low(call):
    text = call(" " + "P1\rR" * 40 + "Q", house=House(turns=99), ansi=False).text

    before_each_play = re.findall(
        r"Shoe (\d+)\s+(?:Again, )?Play.*\? P\s+(The dealer shuffles)?", text
    )
    assert [bool(shuffled) for _, shuffled in before_each_play] == [
        number == 0 or int(left) < 20 for number, (left, _) in enumerate(before_each_play)
    ]
    assert (len(before_each_play), text.count("shuffles")) == (40, 2)


def test_play_ends_with_the_days_turns(call):
    text = call(" P1\rRP1\rRP", house=House(turns=2)).text

    assert text.count("wager") == 2
    assert "no turns left" in text and "make-up day for" not in text


def test_a_make_up_day_is_offered_when_the_turns_run_out_and_may_be_declined(call):
    steps = " P1\rRP", "N", "PY", "1\rRP"
    offer, declined, accepted, spent = call(*steps, house=House(turns=1), day="1991-09-02").screens[
        1:
    ]

    assert "make-up day" in prompt(offer)
    assert re.search("Turns 0 +Make-up days 1", declined)
    assert re.search("Turns 1 +Make-up days 0", accepted) and "wager" in prompt(accepted)
    assert "no turns left" in spent


def test_a_bust_player_is_told_and_plays_again_the_next_day(call, stack):
    stack(BLACK_BY_32)

    bust, refused = call(" P1000\rR", "P", day="1991-09-10").screens[1:]

    assert "You are bust" in bust
    assert "$1,000 tomorrow" in refused
    assert "$1 to $1,000" in call(" P", day="1991-09-11").screens[-1]


def test_midnight_brings_new_turns_without_a_new_call(call):
    steps = " P1\rRP", 120, "P"
    screens = call(*steps, house=House(turns=1), day="1991-09-01 23:59").screens

    assert "no turns left" in screens[1]
    assert "wager" in prompt(screens[-1])


def test_money_lost_on_another_node_cannot_be_bet_here(call, store):
    screen = call(" P1000\r", lambda: lose(account(store), 400), "R").screens[-1]

    assert "$600 at most" in screen
    assert re.search(r"Bankroll \$600 +Turns 4", screen)


@pytest.mark.parametrize(("typed", "gap"), [("", 1.0), ("50", 0.05), ("1500", 1.5)])
def test_the_delay_is_saved_and_paces_the_cards(call, stack, tmp_path, typed, gap):
    stack(BLACK_BY_32)
    call(f" D{typed}\rQ")
    caller, seen_at = Caller(" P1\rR", user="Ann", data=tmp_path, ansi=False), {}
    caller.pc.scheduler.attach(
        Watcher(lambda: seen_at.setdefault(caller.text.count("]"), caller.pc.now))
    )

    caller.run(main)

    times = [seen_at[cards] for cards in range(1, 9)]
    assert [later - earlier for earlier, later in pairwise(times)] == pytest.approx([gap] * 7)


@pytest.mark.parametrize("typed", ["49", "1501", "fast"])
def test_a_delay_outside_50_to_1500_is_refused(call, store, typed):
    assert "from 50 to 1500" in call(f" D{typed}\r").screens[-1]
    assert account(store).visit().delay == 1000


def test_help_gives_the_rules_and_this_boards_terms_and_returns_to_the_menu(call):
    first, second, menu = call(" H", " ", " ", house=House(7, 25_000, 2)).screens[1:]

    assert "Couleur" in first and "any key" in first
    assert re.search(r"2 to 1.*3 to 1.*\n.* 7\..* 2\..*\$25,000", second)
    assert "Quit" in prompt(menu)


def test_quit_returns_to_the_bbs(call):
    caller = call(" q")

    assert caller.ended_by is None
    assert "You leave with $1,000" in caller.text


@pytest.mark.parametrize("day", ["1991-10-01", "1991-10-31"])
def test_last_months_top_three_greet_every_caller_all_month(call, store, day):
    for name, wager in [("Di", 1), ("Cy", 2), ("Bo", 3), ("Al", 4)]:
        win(account(store, name), wager)

    title = call(day=day).screens[0]

    assert re.search(r"September 1991\s+1\. Al +\$1,008.*\s+2\. Bo.*\s+3\. Cy", title)
    assert "Di" not in title


def test_scores_show_the_top_ten_and_the_players_own_place(call, store):
    for number in range(1, 13):
        win(account(store, f"Rival {number}"), number)
    lose(account(store), 1)

    screen = call(" S").screens[-1]

    assert re.findall(r"Rival (\d+)", screen) == [str(number) for number in range(12, 2, -1)]
    assert re.search(r"13\. Ann +\$999", screen)


@either_screen
def test_a_player_in_the_top_ten_is_listed_once_and_marked(call, store, ansi):
    win(account(store, "Bob"), 9)
    win(account(store), 1)

    caller = call(" S", ansi=ansi)

    page = caller.screens[-1].rpartition("Quit")[2].split("\n")
    (own,) = [line for line in page if "Ann" in line]
    if ansi:
        assert terminal(caller.moments[-1]).buffer[page.index(own)][8].bg == "blue"
    assert re.match(rf"{' ' if ansi else '>'} +2\. Ann +\$1,002", own)


@either_screen
def test_a_new_champion_is_announced_once(call, store, ansi):
    win(account(store, "Al"), 4)

    first, second = (call(" ", day="1991-10-02", ansi=ansi).screens[-1] for _ in range(2))

    assert "September's champion is Al: $1,008!" in first
    assert "champion" not in second


@pytest.mark.parametrize("steps", [(" ",), (" ", 120, "P")], ids=["next call", "at midnight"])
def test_a_new_stake_is_announced_once(call, store, steps):
    lose(account(store), 1000)
    day = "1991-09-02" if len(steps) == 1 else "1991-09-01 23:59"

    assert "gives you a new $1,000" in call(*steps, day=day).screens[-1]
    assert "new $1,000" not in call(" ", day="1991-09-02").screens[-1]


def test_without_a_name_from_the_bbs_the_caller_is_asked(call, tmp_path):
    caller = call("  \r", "Zoë\r", user=None)

    assert "Welcome, Zoë" in caller.screens[-1]
    assert "zoë" in [entry.key for entry in files.entries(tmp_path, [ROB_DAT])]


def test_hanging_up_at_the_wager_costs_nothing(call, store):
    assert isinstance(call(" P100").ended_by, Hangup)
    assert account(store).visit().coups == 0


def test_hanging_up_at_the_first_card_cancels_no_loss(call, store, stack):
    stack(BLACK_BY_32)

    caller = call(" P100\rR", patience=0.5, ansi=False)

    assert caller.text.count("]") == 1
    assert account(store).visit().bankroll == 900


@either_screen
def test_the_bytes_do_not_depend_on_when_the_keys_come(call, tmp_path, ansi):
    keys = " P100\r\nRD50\rP$25\r\0cH  S Q"
    ways = [{"steps": [keys]}, {"steps": keys}, {"steps": keys, "patience": 0.01, "baud": 38400}]

    sent = {
        call(*way.pop("steps"), **way, data=tmp_path / str(number), ansi=ansi, seed=5).received
        for number, way in enumerate(ways)
    }

    assert len(sent) == 1
    assert b"Au revoir" in sent.pop()
