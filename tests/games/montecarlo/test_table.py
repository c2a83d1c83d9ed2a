"""The table's clock, its buttons, Strict, assisted games, past games, and a change of view."""

import numpy as np
import pytest

from games.kit.cards import numbered_deck
from games.kit.cells import Box
from games.montecarlo import layouts
from games.montecarlo.rules import Game
from games.montecarlo.solver import solve
from retro.testing import start as drive
from tests.games.montecarlo.player import (
    LOST,
    LOST_WITH_UNDO,
    Player,
    greedy_moves,
    spelt,
    winning_moves,
)

WIN, TODAY = winning_moves(1), 199109160
PAIR, OTHER_PAIR = WIN[:2]
ASSIST = "w", "y", "escape"


@pytest.mark.parametrize("layout", [layouts.GRAPHICS, layouts.TEXT], ids=["ega", "text"])
def test_no_everyday_button_touches_one_that_ends_the_game(layout):
    boxes = {**layout.buttons, "score": layout.score, "clock": layout.clock}
    for column, row, width, height in boxes.pop("new"), boxes.pop("quit"):
        around = [
            (x, y)
            for x in range(column - 1, column + width + 1)
            for y in range(row - 1, row + height + 1)
        ]
        assert not [name for name, box in boxes.items() if any(map(box.holds, around))]


def test_no_baize_is_part_of_new_game_or_quit_and_a_click_beside_them_does_nothing(tmp_path):
    with Player(tmp_path, deal=1) as player:
        player.make(PAIR)
        for column, row, width, height in map(layouts.GRAPHICS.buttons.get, ("new", "quit")):
            face = player.picture[14 * row :, 8 * column :][: 14 * height, : 8 * width]
            assert (face == (0, 85, 0)).all(axis=2).sum() <= 4  # the corners of its shadow
            player.click(Box(column - 1, row, 1, 1), Box(column + width, row, 1, 1), wait=0.2)

        assert (player.game.moves, player.scores, player.ended) == ((PAIR,), [], False)


def test_buttons_that_would_do_nothing_look_so(start):
    player = start()

    def looks():
        boxes = player.screen.layout.buttons.items()
        cut = {it: np.s_[14 * y : 14 * (y + h), 8 * x : 8 * (x + w)] for it, (x, y, w, h) in boxes}
        return {action: player.picture[area].tobytes() for action, area in cut.items()}

    def changed_by(*keys):
        before = looks()
        player.press(*keys, wait=0.5)
        return {action for action, look in looks().items() if look != before[action]}

    assert player.scene.dim == {"deal", "undo", "redo"}
    assert changed_by(*spelt([PAIR])) == {"deal", "undo"}
    assert changed_by("u") == {"deal", "undo", "redo"}


@pytest.mark.parametrize("keys", ["12", "h"])
def test_a_selected_or_hinted_card_changes_all_over(start, keys):
    player = start()
    before = player.picture
    player.press(*keys, wait=0.5)
    row, column = divmod(player.scene.selected or player.scene.hinted[0], 5)
    x, y, width, height = player.screen.layout.box_of(column, row)
    changed = (player.picture != before).any(axis=2)

    assert changed[14 * y : 14 * (y + height), 8 * x : 8 * (x + width)].mean() > 0.4


def test_the_table_says_at_once_that_no_pair_is_left(text):
    player = text(573568)
    player.press(*"1322142331414555", wait=0.5)

    assert "No pairs are left" in player.driver.text


def test_enter_deals_when_winning_move_says_deal(text):
    player, dealt = text(), WIN.index(None) + 1
    player.press(*spelt(WIN[: dealt - 1]), "w", "y")
    assert "Deal now" in player.driver.text

    player.press("enter")
    assert player.game.moves == WIN[:dealt]


def test_the_clock_runs_and_stops_with_the_game(start):
    player = start(settle=65.5)
    assert "Time 1:05" in player.driver.text

    player.press(*spelt(WIN), "escape", wait=30)
    player.press("escape", wait=30)
    assert f"Time 1:{player._sitting.seconds - 60:02}" in player.driver.text
    assert 65 <= player._sitting.seconds < 70


@pytest.mark.parametrize("key", ["c", "b", "o", "e", "s", "t", "g", "#"])
def test_the_clock_pauses(text, key):
    player = text(settle=10.2)
    player.press(key, wait=100)
    assert key != "c" or "7♦" not in player.driver.text

    player.press("escape", wait=2)
    assert "Time 0:12" in player.driver.text and "7♦" in player.driver.text


@pytest.mark.parametrize("call", [{"baud": 9600}, {"ansi": False}])
def test_on_a_slow_or_plain_line_the_clock_shows_minutes(text, call):
    player = text(call=call, settle=125)

    assert "Time 2 min" in player.driver.text


def test_each_speed_deals_in_its_own_time(text):
    player, seconds = text(), {}
    for _ in range(4):
        player.press("o", "p", "enter", "n", wait=0.1)
        began = player.pc.now
        player.driver.wait_for(lambda: None not in player.tableau)
        seconds[player.options.speed] = player.pc.now - began

    assert sorted(seconds, key=seconds.get) == ["Instant", "Fast", "Normal", "Slow"]
    assert seconds["Instant"] == 0


@pytest.mark.parametrize("how", ["option", "switch"])
def test_strict_deals_only_when_no_pair_is_left(text, how):
    player, moves = text(strict=how == "switch"), greedy_moves(1)
    player.press(*["o", "r", "enter"] * (how == "option"), *spelt(moves[:1]), "d")
    assert "Strict" in player.scene.message and "deal" in player.scene.dim
    assert player.game.moves == moves[:1]

    player.press(*spelt(moves[1 : moves.index(None) + 1]))
    assert player.game.moves[-1] is None


def test_under_strict_the_solver_and_winnable_deals_keep_to_it(text):
    player = text(LOST, strict=True, winnable=True)
    player.press("w", "y")
    assert "No winning move" in player.scene.message

    for _ in range(10):
        player.press("n", wait=0.1)
        assert solve(player.game.table, 100_000, strict=True).verdict == "winnable"


def test_winning_move_says_first_what_it_costs_and_hint_costs_nothing(text):
    player = text()
    player.press("w")
    assert "assisted" in player.dialog_text and player.scene.hinted is None

    player.press("enter", "h", "escape", *spelt(WIN), wait=8)
    assert "Games won: 1" in player.dialog_text


def test_show_how_asks_too_while_undo_could_still_save_the_game(text):
    player = text(LOST_WITH_UNDO)
    player.press(*spelt(greedy_moves(LOST_WITH_UNDO)))
    player.press("s")
    assert "assisted" in player.dialog_text

    player.press("y", "space")
    assert player.scene.standing == "Assisted"


def test_an_assisted_win_ends_the_streak_and_stands_below_an_unaided_loss(text):
    ann = text(call={"user": "Ann"})
    ann.press(*spelt(WIN), "escape", "t", "p", *ASSIST, *spelt(winning_moves(TODAY)), wait=12)
    assert "Assisted" in ann.dialog_text
    ann.press("escape", "s")
    assert "Games played 2 Games won 1 (50%)" in ann.dialog_text
    assert "Streak 1 loss Most wins in a row 1" in ann.dialog_text
    ann.close_window()

    bob = text(TODAY, call={"user": "Bob"})
    bob.press(*spelt(bob.game.table.pairs[:1]), "n", "y", "t")
    assert "1. Bob 2 " in bob.dialog_text and "2. Ann (assisted) 52 " in bob.dialog_text


def test_todays_deal_is_lit_until_the_player_has_had_their_try(text):
    player = text()
    assert "today" in player.scene.lit

    player.click("Today's Deal", "Play")
    player.press(*spelt(player.game.table.pairs[:1]), "n", "y")
    assert player.scene.number != TODAY and "today" not in player.scene.lit


def test_a_past_game_is_played_again_as_practice(start):
    player = start()
    player.make(PAIR)
    player.press("#", "3", "enter", *spelt(winning_moves(3)), "escape")
    player.click("Past Games")
    assert player.dialog_text.index("#3 52") < player.dialog_text.index("#1 2")

    player.press("down")
    player.click("Play Again")
    assert (list(player.tableau), player.scene.standing) == (numbered_deck(1)[:25], "Practice")


def test_a_past_game_asks_before_it_costs_the_game_in_play(text):
    player = text()
    player.press(*spelt([PAIR]), "#", "3", "enter", *spelt(winning_moves(3)[:1]), "g", "enter")
    assert "count as a loss" in player.dialog_text

    player.press("enter")
    assert (player.scene.number, player.scores) == (3, [2])


def change_view(game):
    """From tiles or sixel to text."""
    game.press("ctrl+t")
    game.wait_for("Pick with arrows")


def test_a_change_of_view_keeps_the_selection_the_redo_the_time_and_the_session():
    with drive("mc", "--deal", 3, "--baud", 115_200) as game:
        game.wait(20)
        game.type(spelt(winning_moves(3)[:1]) + "#1\r" + spelt([PAIR, OTHER_PAIR]) + "u")
        game.wait(60)
        game.type("11")
        change_view(game)
        assert "Deal #1" in game.text and "Time 1:0" in game.text and "» " in game.text

        game.type("rs")
        assert "Games played 1 Games played 1" in " ".join(game.text.split())
        game.press("escape")
        assert "Score 4" in game.text


def test_a_change_of_view_shows_no_title_and_deals_no_game_twice():
    with drive("mc", "--seed", 0, "--baud", 115_200) as game:
        game.wait(8)
        first = 318419  # the first deal of that seed
        game.type(spelt(Game.start(first).table.pairs[:1]) + "ny")
        game.press("ctrl+t")
        game.wait_for("Pick with arrows", seconds=2)
        game.press("n")
        game.wait(3)

        assert str(first) not in game.text and "Practice" not in game.text


def test_a_change_of_view_keeps_a_game_that_has_been_won():
    with drive("mc", "--deal", 1, "--baud", 115_200) as game:
        game.wait(3)
        game.type(spelt(WIN))
        game.wait(8)
        game.press("ctrl+t")
        game.wait(8)

        assert "Your first win!" in game.text and "╔" in game.text


@pytest.mark.parametrize("keys", ["12", "25", "h"], ids=["a nine", "a jack", "a hint"])
def test_a_lit_card_is_far_darker_so_that_a_monochrome_monitor_shows_it(tmp_path, keys):
    with Player(tmp_path, deal=1) as player:
        before = player.picture
        player.press(*keys, wait=0.5)
        row, column = divmod(player.scene.selected or player.scene.hinted[0], 5)
        plain, lit = (
            (it[70 * row :, 80 * column :][3:67, 4:76] @ [0.299, 0.587, 0.114]).mean()
            for it in (before, player.picture)
        )

        assert lit < 0.75 * plain
