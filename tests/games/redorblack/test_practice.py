import re

import pytest

from tests.games.redorblack.coups import BLACK_BY_32, account, lose, tie


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_there_is_no_practice_while_a_turn_is_left(play):
    assert "practice" not in play(" T").text.lower()


@pytest.mark.parametrize("ansi", [True, False])
def test_practice_is_marked_and_changes_nothing_that_is_stored(play, stack, store, data, ansi):
    tie(account(store), 5)
    stack(BLACK_BY_32)
    game = play(" P", ansi=ansi)
    assert "Try practice" in game.text and "press T" in game.text
    before = everything_in(data)

    game.type("TP100\rB" + "A" * 6)
    game.wait(12)

    assert re.search(r"Play money \$2,400 +PRACTICE", game.text)
    assert everything_in(data) == before
    game.press("Q")
    assert "You leave with $1,000" in game.text


def test_a_bust_player_may_practise_and_never_runs_out_of_play_money(play, stack, store):
    lose(account(store), 1000)
    stack(BLACK_BY_32)

    game = play(" TP1000\rR")
    assert "Have another $1,000" in game.text
    game.press("P")

    assert "$1 to $1,000" in game.text


def test_the_tournaments_table_comes_back_with_its_shoe_and_its_last_stake(play, store):
    game = play(" P7\rR", "/T1", day="1991-09-02")
    figures = game.text.split("\n")[19]

    game.type("TP500\rBT")
    assert game.text.split("\n")[19] == figures
    game.type("AY")

    assert [it.wager for it in account(store).last_coups(9)] == [7, 7]
