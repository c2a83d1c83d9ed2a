"""Again, Esc, Ctrl-L, clicks, sound, the remembered name and the goodbye."""

import re

import pytest

from games.redorblack.tournament import House
from tests.games.kit.caller import SYNCTERM, XTERM, click, terminal
from tests.games.redorblack.coups import BLACK_BY_32, account, lose, win

either_screen = pytest.mark.parametrize("ansi", [True, False])


def stakes(store):
    return [(it.bet.value, it.wager) for it in reversed(account(store).last_coups(9))]


def on(screen, word, row=23):
    return click(row, screen.split("\n")[row - 1].index(word) + 1)


@either_screen
def test_again_repeats_the_last_stake_even_from_an_earlier_call(call, store, ansi):
    assert "Again" not in call(" A", "P30\rI", ansi=ansi).screens[1]
    assert "last bet was $30 on Inverse" in call(" ", "a", ansi=ansi).screens[1]

    assert stakes(store) == [("I", 30)] * 2


def test_again_asks_for_a_wager_when_the_last_cannot_be_afforded(call, store):
    lose(account(store), 600)

    screen = call(" A").screens[-1]

    assert "$400 at most" in screen and "Your wager" in screen
    assert stakes(store) == [("R", 600)]


@either_screen
@pytest.mark.parametrize("keys", ["P12", "P12\r", "D60", "H", "S"])
def test_esc_backs_out_to_the_menu(call, store, keys, ansi):
    caller = call(" " + keys, "\x1b", "Q", ansi=ansi)

    assert caller.ended_by is None
    assert (stakes(store), account(store).visit().delay) == ([], 1000)


def test_esc_declines_a_make_up_day(call):
    screen = call(" P1\rRP", "\x1b", house=House(turns=1), day="1991-09-02").screens[-1]

    assert re.search("Turns 0 +Make-up days 1", screen) and "Quit" in screen


@pytest.mark.parametrize(
    "keys", ["", " ", " P100\rB", " P100\rBP12", " P5\r", " H ", " S", " ST", " SY", " P100\rR"]
)
def test_ctrl_l_alone_draws_the_same_screen_again(call, stack, keys):
    stack(BLACK_BY_32)

    before, after = call(keys, "\f", minutes=60, kind=XTERM).moments[-2:]

    def seen(data):
        screen = terminal(data)
        cells = [screen.buffer[row][column] for row in range(24) for column in range(79)]
        looks = [it.bg if it.data == " " else it[:4] for it in cells]
        return str(looks).replace("default", "black"), screen.cursor.x, screen.cursor.y

    assert seen(after[len(before) :]) == seen(before)


@either_screen
def test_ctrl_l_keeps_what_has_been_typed(call, store, ansi):
    screen = call(" P12\f", "3\rR", ansi=ansi).screens[1]

    assert re.search(r"Bankroll \$1,000.*wager \(.*\)\? 12", screen, re.DOTALL)
    assert stakes(store) == [("R", 123)]


def test_a_whole_call_can_be_played_with_the_mouse(call, store):
    menu, wager = call(" ", "P", user="Bob", kind=XTERM).screens[1:]
    steps = click(5, 5), on(menu, "Play"), "7", on(wager, "$250"), on(menu, "COULEUR", 16), 20

    caller = call(*steps, on(menu.replace("Play", "Again, Play"), "Quit"), kind=XTERM)

    assert stakes(store) == [("C", 250)]
    assert caller.ended_by is None


def test_a_click_hurries_the_deal_and_presses_nothing(call, store):
    caller = call(" P1\rR", click(23, 3), patience=0.5, kind=XTERM)

    assert "Again, Play" in caller.screens[-1]
    assert stakes(store) == [("R", 1)]


def test_sound_goes_only_to_a_terminal_that_plays_it_and_can_be_turned_off(call, stack):
    stack(BLACK_BY_32)

    def tunes(keys, kind):
        return call(keys, kind=kind).received.count(b"\x1b[|")

    assert tunes(" P1\rR", SYNCTERM) == len(["shuffle", "chips", "loss"]) + 8
    assert tunes(" MP1\rR", SYNCTERM) == tunes(" P1\rR", XTERM) == 0


def test_the_window_remembers_the_name_and_a_line_is_not_told_it(call):
    call("Zoë\r", user=None, at_console=True)

    assert "Welcome, Zoë" in call("\r", user=None, at_console=True).screens[-1]
    assert "Zoë" not in call("\r", user=None).text


@pytest.mark.parametrize(
    ("content", "is_offered"),
    [('{"version": 1, "name": "Bo"}', True), ('{"version": 2, "name": "Bo"}', False), ("[", False)],
)
def test_only_a_sound_rob_cfg_of_version_1_gives_a_name(call, data, content, is_offered):
    (data / "ROB.CFG").write_text(content)

    assert ("Enter for Bo" in call(user=None, at_console=True).text) == is_offered


def test_the_sound_stays_off_for_that_player_until_it_is_turned_on_again(play):
    play(" MQ")

    assert b"\x1b[|" not in play(" P1\rR").sent
    assert b"\x1b[|" in play(" P1\rR", user="Bob").sent
    assert b"\x1b[|" in play(" MP1\rR").sent


def test_the_goodbye_gives_the_players_place(play, store):
    win(account(store), 1)

    assert "You lead September's tournament" in play(" Q").text
