"""The manual's menu and prompts, as a caller meets them."""

import re

import pytest

from games.redorblack.store import ROB_DAT
from games.redorblack.tournament import House
from retro.data import files
from tests.games.kit.caller import terminal
from tests.games.redorblack.coups import BLACK_BY_32, REFAIT, account, coup, lose, win

either_screen = pytest.mark.parametrize("ansi", [True, False])


def prompt(screen):
    return next(line for line in reversed(screen.split("\n")) if ")?" in line)


def after(game, keys):
    game.type(keys)
    return game.text


@either_screen
def test_play_asks_for_the_wager_and_then_the_bet(play, ansi):
    game = play(ansi=ansi)

    assert "John Parlin" in game.text and "any key" in game.text
    assert re.search("Play.*Delay Speed.*Help.*Quit", prompt(after(game, " ")))
    assert re.search(r"wager.*\$1 to \$1,000", prompt(after(game, "p")))
    assert re.search("Red.*Black.*Couleur.*Inverse", prompt(after(game, "100\r")))


@either_screen
@pytest.mark.parametrize(
    ("dealt", "bet", "told", "bankroll"),
    [
        (BLACK_BY_32, "B", "You win $200", "$1,200"),
        (BLACK_BY_32, "R", "You lose $100", "$900"),
        (BLACK_BY_32, "C", "first card is black", "$1,200"),
        (BLACK_BY_32, "I", "You lose $100", "$900"),
        (coup("KS KS KS 2S", "KS KS KS AS"), "R", "You win $300", "$1,300"),
        (REFAIT, "R", "REFAIT AT 35", "$1,000"),
        (coup("KS KS KS AS", "KS KS KS AS"), "C", "you lose $50", "$950"),
    ],
)
def test_every_settlement_is_told_and_saved(play, stack, store, ansi, dealt, bet, told, bankroll):
    stack(dealt)

    screen = play(" P100\r" + bet, ansi=ansi).text

    assert told in screen
    assert re.search(rf"Bankroll \{bankroll} +Turns 4", screen)
    assert f"${account(store).visit().bankroll:,}" == bankroll


def test_casino_odds_are_paid_and_explained(play, stack):
    stack(BLACK_BY_32)

    game = play(" P100\rB", "--odds", "casino")

    assert "You win $100" in game.text
    assert "even money" in after(game, "H") and "2 to 1" not in game.text


@pytest.mark.parametrize("typed", ["0", "501", "-5", "1.5", "²", "$", "9" * 20])
def test_a_bad_wager_is_asked_for_again(play, typed):
    screen = play(f" P{typed}\r", "/B500").text

    assert "whole number from $1 to $500" in screen
    assert "wager" in prompt(screen)


@pytest.mark.parametrize(("typed", "wager"), [("$1,000", "$1,000"), ("1", "$1"), ("19\b0", "$10")])
def test_a_wager_may_be_typed_as_money_and_corrected(play, typed, wager):
    assert f"{wager} on Red" in prompt(play(f" P{typed}\r").text)


def test_letters_at_the_wager_are_ignored(play):
    assert re.search(r"wager \(.*\)\? 25 ", play(" Pab2é5x").text)


@pytest.mark.parametrize("keys", ["P\r", "PQ\r", "P100\rQ"])
def test_backing_out_costs_nothing(play, keys):
    screen = play(" " + keys).text

    assert re.search(r"Bankroll \$1,000 +Turns 5", screen)
    assert "Quit" in prompt(screen)


def test_cards_are_shuffled_on_first_play_and_then_only_when_the_shoe_is_low(play):
    text = play(" " + "P1\rR" * 40 + "Q", "/T99", ansi=False).sent.decode()

    before_each_play = re.findall(
        r"Shoe (\d+)\s+(?:Again, )?Play.*\? P\s+(The dealer shuffles)?", text
    )
    assert [bool(shuffled) for _, shuffled in before_each_play] == [
        number == 0 or int(left) < 20 for number, (left, _) in enumerate(before_each_play)
    ]
    assert (len(before_each_play), text.count("shuffles")) == (40, 2)


def test_play_ends_with_the_days_turns(play):
    sent = play(" P1\rRP1\rRP", "/T2").sent

    assert sent.count(b"wager") == 2
    assert b"no turns left" in sent and b"make-up day for" not in sent


def test_a_make_up_day_is_offered_when_the_turns_run_out_and_may_be_declined(play):
    game = play(" P1\rRP", "/T1", day="1991-09-02")

    assert "make-up day" in prompt(game.text)
    assert re.search("Turns 0 +Make-up days 1", after(game, "N"))
    assert re.search("Turns 1 +Make-up days 0", after(game, "PY")) and "wager" in prompt(game.text)
    assert "no turns left" in after(game, "1\rRP")


def test_a_bust_player_is_told_and_plays_again_the_next_day(play, stack):
    stack(BLACK_BY_32)

    game = play(" P1000\rR", day="1991-09-10")

    assert "You are bust" in game.text
    assert "$1,000 tomorrow" in after(game, "P")
    assert "$1 to $1,000" in play(" P", day="1991-09-11").text


def test_midnight_brings_new_turns_without_a_new_call(call):
    steps = " P1\rRP", 120, "P"
    screens = call(*steps, house=House(turns=1), day="1991-09-01 23:59").screens

    assert "no turns left" in screens[1]
    assert "wager" in prompt(screens[-1])


def test_money_lost_on_another_node_cannot_be_bet_here(play, store):
    game = play(" P1000\r")
    lose(account(store), 400)

    assert "$600 at most" in after(game, "R")
    assert re.search(r"Bankroll \$600 +Turns 4", game.text)


@pytest.mark.parametrize(("typed", "gap"), [("", 1.0), ("50", 0.05), ("1500", 1.5)])
def test_the_delay_is_saved_and_paces_the_cards(play, stack, typed, gap):
    stack(BLACK_BY_32)
    play(f" D{typed}\rQ")
    game = play(" P1\r", ansi=False)
    began = game.pc.now

    game.press("R")
    game.wait_for("Black wins")

    assert game.pc.now - began == pytest.approx(8 * gap, abs=0.11)


@pytest.mark.parametrize("typed", ["49", "1501", "0.5"])
def test_a_delay_outside_50_to_1500_is_refused(play, store, typed):
    assert "from 50 to 1500" in play(f" D{typed}\r").text
    assert account(store).visit().delay == 1000


@either_screen
def test_help_gives_the_rules_and_this_boards_terms_on_two_pages(play, ansi):
    game = play(" H", "/T7", "/B25000", "/M2", ansi=ansi)

    assert "COULEUR" in game.text.upper() and "any key" in game.text
    assert re.search(r"2 to 1.*3 to 1.*\n.* 7\..* 2\..*\$25,000", after(game, " "))
    assert "play money" in game.text
    assert "Quit" in prompt(after(game, " "))


def test_quit_returns_to_the_bbs(play):
    game = play(" q")

    assert game.status == 0
    assert "You leave with $1,000" in game.text


@pytest.mark.parametrize("day", ["1991-10-01", "1991-10-31"])
def test_last_months_top_three_greet_every_caller_all_month(play, store, day):
    for name, wager in [("Di", 1), ("Cy", 2), ("Bo", 3), ("Al", 4)]:
        win(account(store, name), wager)

    title = play(day=day).text

    assert re.search(r"September 1991\s+1\. Al +\$1,008.*\s+2\. Bo.*\s+3\. Cy", title)
    assert "Di" not in title


def test_scores_show_the_top_ten_and_the_players_own_place(play, store):
    for number in range(1, 13):
        win(account(store, f"Rival {number}"), number)
    lose(account(store), 1)

    screen = play(" S").text

    assert re.findall(r"Rival (\d+)", screen) == [str(number) for number in range(12, 2, -1)]
    assert re.search(r"13\. Ann +\$999", screen)


@either_screen
def test_a_player_in_the_top_ten_is_listed_once_and_marked(play, store, ansi):
    win(account(store, "Bob"), 9)
    win(account(store), 1)

    game = play(" S", ansi=ansi)

    page = game.text.rpartition("Quit")[2].split("\n")
    (own,) = [line for line in page if "Ann" in line]
    if ansi:
        assert terminal(game.sent).buffer[page.index(own)][8].bg == "blue"
    assert re.match(rf"{' ' if ansi else '>'} +2\. Ann +\$1,002", own)


@either_screen
def test_a_new_champion_is_announced_once(play, store, ansi):
    win(account(store, "Al"), 4)

    first, second = (play(" ", day="1991-10-02", ansi=ansi).text for _ in range(2))

    assert "September's champion is Al: $1,008!" in first
    assert "champion" not in second


def test_nobody_is_a_winner_with_nothing(play, store):
    lose(account(store), 1000)

    game = play(day="1991-10-02")

    assert "no winners" in game.text
    assert "champion" not in after(game, " ")
    assert "Ann" not in after(game, "SF")


@pytest.mark.parametrize("steps", [(" ",), (" ", 120, "P")], ids=["next call", "at midnight"])
def test_a_new_stake_is_announced_once(call, store, steps):
    lose(account(store), 1000)
    day = "1991-09-02" if len(steps) == 1 else "1991-09-01 23:59"

    assert "gives you a new $1,000" in call(*steps, day=day).screens[-1]
    assert "new $1,000" not in call(" ", day="1991-09-02").screens[-1]


def test_without_a_name_from_the_bbs_the_caller_is_asked(play, data):
    assert "Welcome, Zoë" in play("  \rZoë\r", user=None).text
    assert "zoë" in [entry.key for entry in files.entries(data, [ROB_DAT])]


def test_hanging_up_at_the_wager_costs_nothing(play, store):
    play(" P100").hang_up()

    assert account(store).visit().coups == 0


def test_hanging_up_at_the_first_card_cancels_no_loss(play, store, stack):
    stack(BLACK_BY_32)
    game = play(" P100\r", ansi=False)

    game.press("R")
    game.hang_up()

    assert game.text.count("]") == 1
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
