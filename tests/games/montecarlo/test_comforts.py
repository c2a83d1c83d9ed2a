"""Ways to play that the manual does not have, and guards against slips of the hand."""

from datetime import date

import pytest

from games.kit.local.widgets import Box
from games.montecarlo.rules import Game
from games.montecarlo.sitting import deal_of_the_day
from hal import Key, Mouse
from tests.games.montecarlo.player import (
    LEFT,
    LOST,
    LOST_WITH_UNDO,
    Player,
    greedy_moves,
    spelt,
    winning_moves,
)

FIRST, WIN = Game.start(1).table, winning_moves(1)
PAIR, OTHER_PAIR = WIN[:2]
WIN_QUIT_BUTTON = Box(44, 15, 6, 1)


def win(player, wait=8):
    player.press(*spelt(winning_moves(player.game.number)), wait=wait)


def all_but_win(player):
    player.press(*spelt(WIN[:-1]))
    player.click(WIN[-1][0], wait=0.2)
    player.click(WIN[-1][1], wait=1)


def test_a_card_is_dragged_onto_its_pair(start):
    player = start()
    player.mouse(PAIR[0], LEFT)
    held = player.timeless_picture
    player.mouse(PAIR[1], LEFT)
    assert (player.timeless_picture != held).any()

    player.mouse(PAIR[1], 0)
    assert player.tableau == FIRST.remove(*PAIR).tableau


@pytest.mark.parametrize("target", [1, "Quit"])
def test_a_card_dropped_elsewhere_goes_back(text, target):
    player = text()
    player.mouse(0, LEFT)
    player.mouse(target, LEFT, 0)

    assert (player.tableau, player.stage._pointing.carried, player.ended) == (
        FIRST.tableau,
        None,
        False,
    )


def test_an_unsteady_click_still_selects(text):
    player = text()
    x, y = player.point_of(7)
    player.pc.post(Mouse(x, y, LEFT), Mouse(x + 9, y, LEFT), Mouse(x + 9, y))
    player.wait(1)

    assert player.scene.selected == 7


def test_a_second_card_that_does_not_match_becomes_the_selection(text):
    player = text()
    player.click(0, *PAIR)

    assert player.scene.score == 2


@pytest.mark.parametrize("button", ["Hint", "Winning Move"])
@pytest.mark.parametrize("by", ["click", "enter"])
def test_a_hinted_pair_is_taken_at_once(text, button, by):
    player = text()
    player.click(button, *["Yes"] * (button == "Winning Move"))
    pair = player.scene.hinted
    player.click(pair[1]) if by == "click" else player.press("enter")

    assert player.tableau == FIRST.remove(*pair).tableau


@pytest.mark.parametrize(("undo", "redo"), [("Undo", "Redo"), ("ctrl+z", "ctrl+y"), ("u", "r")])
def test_undo_and_redo(text, undo, redo):
    player = text()
    do = player.click if undo == "Undo" else player.press
    player.make(PAIR, OTHER_PAIR)
    do(undo, undo, redo)
    assert player.game.moves == (PAIR,)

    do(redo, undo)
    player.make(None)
    do(redo)
    assert (player.game.moves, player.scene.message) == ((PAIR, None), "Nothing to redo.")


@pytest.mark.parametrize("key", ["n", "q"])
@pytest.mark.parametrize("answer", ["n", "enter", "space", "escape"])
def test_a_stray_key_asks_before_it_records_a_loss(text, key, answer):
    player = text()
    player.make(PAIR)
    player.press(key, answer)

    assert (player.scene.score, player.scores, player.ended) == (2, [], False)


def test_the_keys_do_not_ask_once_the_game_is_lost(text):
    player = text(LOST_WITH_UNDO)
    player.press(*spelt(greedy_moves(LOST_WITH_UNDO)), "escape", "n")

    assert (len(player.scores), player.scene.score) == (1, 0)


@pytest.mark.parametrize("how", ["click", "slow click", "double click", "held space", "escape"])
def test_hurrying_the_win_presses_no_button(text, how):
    player = text()
    all_but_win(player)
    assert not player.dialog
    if how == "slow click":
        player.mouse(WIN_QUIT_BUTTON, LEFT, wait=2)
        player.mouse(WIN_QUIT_BUTTON, 0, wait=0.1)
    elif "click" in how:
        player.click(*[WIN_QUIT_BUTTON] * len(how.split()), wait=0.2)
    else:
        for _ in range(1 if how == "escape" else 30):
            player.press(how.split()[-1], wait=0.04)
    player.wait(1)
    assert player.dialog == "You Win!"

    player.click(WIN_QUIT_BUTTON, wait=6)
    assert player.ended


def test_hurrying_the_last_deal_presses_no_button(text):
    player, moves = text(LOST), greedy_moves(LOST)
    assert moves[-1] is None
    player.press(*spelt(moves), wait=0)
    player.pc.post(Key.of("space"))
    player.wait()

    assert player.dialog == "Game Lost"


def test_a_deal_played_again_is_practice_and_says_so(text):
    player = text()
    win(player)
    player.press("escape", "#", "r")
    assert (player.scene.standing, player.scene.message[:8]) == ("Practice", "Practice")

    win(player)
    assert "Practice" in player.dialog_text
    assert player.scores == [52]


def test_the_game_tells_its_true_state_once_it_is_over(text):
    player = text(LOST)
    player.press(*spelt(greedy_moves(LOST)), "f10")
    assert "has been counted" in player.dialog_text

    player.press("escape", "escape", "#", "1", "enter")
    win(player)
    for key in ("escape", "w", "h", "d", "u"):
        player.press(key)
        assert "You have won" in player.scene.message


def test_with_no_pair_left_the_game_points_to_deal(start):
    player, moves = start(), greedy_moves(1)
    player.press(*spelt(moves[: moves.index(None) - 1]))
    button = player.picture[56:84, 520:]
    player.make(moves[moves.index(None) - 1])

    assert (player.picture[56:84, 520:] != button).any()
    assert "Press Deal" in player.scene.message


def test_with_session_statistics_off_none_are_kept(text):
    player = text()
    player.press("o", "t", "enter")
    player.make(PAIR)
    player.click("New Game", "statistics")
    assert "This session" not in player.dialog_text

    player.press("escape", "o", "t", "enter", "s")
    assert "This session Games played 0" in player.dialog_text


def test_the_best_time_spans_a_resume_and_leaves_out_a_blank_screen(text):
    player = text(settle=60)
    player.press(*spelt([PAIR]))
    player.close_window()
    player = text(settle=30)
    player.press("b", wait=500)
    player.press("space", *spelt(WIN[1:]), "escape", "s")

    assert "Best time 1:34" in player.dialog_text


def test_a_game_that_the_solver_helped_is_no_win_even_after_a_resume(text):
    player = text()
    player.press("w", "y")
    player.close_window()
    win(player := text())
    player.press("escape", "s")

    assert (
        "Games played 1 Games won 0 (0%) Average score 52.0 Best time - Streak 1 loss"
        in player.dialog_text
    )


def test_reset_asks_first_and_clears_only_this_player(text):
    win(bob := text(call={"user": "Bob"}))
    win(player := text())
    player.press("escape", "s", "r", "enter")
    assert player.scores == [52]

    player.press("r", "y")
    assert "Games played 0" in player.dialog_text
    assert (player.scores, bob.scores) == ([], [52])


def test_a_name_chosen_in_the_game_is_remembered_and_has_its_own_game(text):
    player = text()
    player.make(PAIR)
    player.click("player")
    player.press(*"Max & Zoëy", "backspace", "enter")
    assert (player.scene.player, player.scene.score) == ("Max & Zoë", 0)
    player.close_window()

    player = text(deal=None, settle=8)
    assert player.scene.player == "Max & Zoë"
    player.press("p")
    player.click("Player")
    assert (player.scene.number, player.scene.score) == (1, 2)
    player.press("p")
    assert "Max & Zoë" in player.dialog_text


def test_a_name_that_was_given_cannot_be_changed(text):
    player = text(call={"user": "Ann Smith", "alias": "Annie"})
    player.click(player.screen.layout.player)
    player.press("p")

    assert (player.dialog, player.scene.player) == (None, "Annie")


def test_the_deal_of_the_day_is_the_same_for_all_and_has_a_board(text):
    ann, bob = (text(call={"user": name, "seed": n}) for n, name in enumerate(("Ann", "Bob")))
    ann.press("t", "enter")
    bob.click("number", "Today's Deal", "Play")
    assert ann.scene.number // 10 == bob.scene.number // 10 == 1991_09_16
    ann.make(ann.game.table.pairs[0])
    ann.click("New Game")
    win(bob)
    bob.click("Today's Best")

    assert "» 1. Bob 52 0:" in bob.dialog_text
    assert " 2. Ann 2 0:" in bob.dialog_text


def test_every_deal_of_the_day_in_a_month_can_be_won():
    for day in range(1, 32):
        number = deal_of_the_day(date(2027, 1, day))
        assert Game.start(number, winning_moves(number)).table.is_won


def test_the_ega_view_numbers_rows_and_columns_while_the_keyboard_is_in_use(tmp_path):
    with Player(tmp_path, deal=1) as player:
        plain = player.timeless_picture
        player.press("3", "escape")
        changed = (player.timeless_picture != plain).any(axis=2)
        assert all(changed[70 * n : 70 * n + 70, 396:408].any() for n in range(5))
        assert all(changed[:, 80 * n : 80 * n + 76].any() for n in range(5))
        faces = changed[:, :400].reshape(5, 70, 5, 80)[:, 3:67, :, 4:76]
        assert not faces.any()

        player.click(0, 0)
        assert (player.timeless_picture == plain).all()


def test_on_an_lcd_the_selected_card_is_in_negative(tmp_path):
    with Player(tmp_path, deal=1, lcd=True) as player:
        card = player.picture[8:62, 8:72]
        player.click(0)

        assert (player.picture[8:62, 8:72] == 255 - card).all()


def test_the_ascii_view_uses_no_blocks_or_shades(text):
    player, blocks = text(deal=None, settle=1, call={"ansi": False}), "░▒▓█▄▀▌▐".encode("cp437")
    won = [*"#1", "enter", *spelt(WIN)]
    for keys in [], ["space"], "og", ["escape", "escape", *won], ["escape", "s"]:
        player.press(*keys, wait=8 if keys else 0.1)
        assert not set(player.pc.read(0xB8000, 4000)[::2]) & set(blocks)
    assert player.scores == [52]
