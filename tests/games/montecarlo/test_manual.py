"""Each statement of the 1991 manual, through mouse and keyboard events, in both views."""

import pytest

from games.kit.cards import numbered_deck
from games.kit.local.palette import BACKGROUNDS
from games.kit.local.widgets import BackSample, Box, Button, action_of
from games.montecarlo.help_pages import PAGES
from games.montecarlo.rules import Game
from games.montecarlo.store import Options
from hal import Key
from tests.games.montecarlo.player import (
    LEFT,
    LOST,
    LOST_WITH_UNDO,
    MIDDLE,
    NO_PAIRS,
    RIGHT,
    greedy_moves,
    spelt,
    winning_moves,
)

FIRST = Game.start(1).table
PAIR, OTHER_PAIR = winning_moves(1)[:2]
either_way = pytest.mark.parametrize("by", ["mouse", "keys"])


def choose(player, by, button, key):
    player.click(button) if by == "mouse" else player.press(key)


def is_black(player):
    return not player.picture.any()


def test_it_says_so_when_there_is_no_mouse_and_plays_by_keys(start):
    player = start(before=lambda pc: pc.hook(0x33, lambda regs: None))
    assert "No mouse" in player.scene.message

    player.make(PAIR, by="keys")
    assert player.scene.score == 2


def test_it_says_so_when_memory_is_short(start):
    player = start(before=lambda pc: pc.write(0x413, (128).to_bytes(2, "little")))
    assert "256K" in player.dialog_text

    player.press("enter")
    assert player.ended


def test_it_says_so_when_the_ega_has_too_little_memory(start):
    player = start(before=lambda pc: pc.write(0x487, b"\0"))  # 64K

    assert ("No EGA" in player.dialog_text) == player.graphics
    assert player.pc.read(0x449, 1) == b"\x03"


def test_the_pointer_is_shown(start):
    player = start()

    assert (player.pc.frame().rgb() != player.picture).any()


def test_cards_are_dealt_face_up_one_at_a_time_into_five_rows_of_five(start):
    player = start(settle=0)
    counts = set()
    player.each_slice = lambda: counts.add(sum(card is not None for card in player.tableau))
    player.wait()

    assert counts >= set(range(1, 26))
    assert list(player.tableau) == numbered_deck(1)[:25]
    assert player.scene.reserve == 27


@either_way
def test_two_neighbours_of_a_rank_are_removed_and_score_a_point_each(start, by):
    player = start()
    before = player.timeless_picture
    player.make(PAIR, by=by)

    assert [player.tableau[place] for place in PAIR] == [None, None]
    assert player.scene.score == 2
    assert (player.timeless_picture != before).any()


def test_a_card_is_picked_by_arrows_and_space(start):
    player = start()
    player.press("up", "left", "left", "left", "space")

    assert player.scene.selected == 9


def test_a_second_click_puts_a_card_down_again(start):
    player = start()
    before = player.timeless_picture
    player.click(0)
    assert (player.timeless_picture != before).any()

    player.click(0)
    assert (player.timeless_picture == before).all()


def test_cards_that_differ_or_do_not_touch_stay(start):
    player = start()
    cards = FIRST.tableau
    apart = next(
        (a, b)
        for a in range(25)
        for b in range(a)
        if cards[a].rank == cards[b].rank and not FIRST.is_pair(a, b)
    )
    player.click(*apart)
    assert "do not touch" in player.scene.message

    player.click(0, 1)
    assert "same rank" in player.scene.message
    assert player.tableau == cards


@either_way
def test_deal_backs_the_cards_up_in_order_and_refills_from_the_reserve(start, by):
    player = start()
    player.make(PAIR, None, by=by)

    deck = [card for place, card in enumerate(numbered_deck(1)) if place not in PAIR]
    assert list(player.tableau) == deck[:25]
    assert player.scene.reserve == 25


def test_consolidation_moves_cards_left_and_then_up(start):
    player = start()
    player.make(PAIR)
    card, path = FIRST.tableau[15], []
    player.each_slice = lambda: path.extend(
        [(it.box.row, it.box.column) for it in player.stage._cards if it.card == card][:1]
    )
    player.click("Deal")

    assert path == sorted(path, reverse=True)
    box_of = player.screen.layout.box_of
    assert (path[0], path[-1]) == (box_of(0, 3)[1::-1], box_of(3, 2)[1::-1])
    assert len(set(path)) > 5


def test_a_deal_that_would_change_nothing_says_so_and_keeps_the_undo_buffer(start):
    player = start(deal=LOST_WITH_UNDO)
    player.make(*greedy_moves(LOST_WITH_UNDO), by="keys")
    player.press("escape")
    score = player.scene.score
    player.click("Deal")
    assert "Nothing to deal" in player.scene.message

    player.right_click()
    assert player.scene.score == score - 2


@either_way
def test_input_hurries_an_animation_and_is_not_lost(start, by):
    player = start(settle=0.2)
    assert None in player.tableau

    player.click(7, wait=0.15) if by == "mouse" else player.press("2", "3", wait=0.15)
    assert player.tableau == FIRST.tableau
    assert player.scene.selected == 7


@either_way
def test_the_game_is_won_when_the_whole_deck_is_gone(start, by):
    player = start()
    player.make(*winning_moves(1), by=by)
    assert player.scene.celebration
    player.wait()

    assert (player.dialog, player.scores) == ("You Win!", [52])


def test_the_game_is_lost_when_no_move_is_left(start):
    player = start(deal=LOST)
    player.make(*greedy_moves(LOST))

    assert player.dialog == "Game Lost"
    player.click("Quit")
    assert player.scores == [Game.start(LOST, greedy_moves(LOST)).table.score]


def test_undo_stays_on_offer_after_a_loss(start):
    player = start(deal=LOST_WITH_UNDO)
    moves = greedy_moves(LOST_WITH_UNDO)
    player.make(*moves, by="keys")
    player.click("Undo")

    assert player.tableau == Game.start(LOST_WITH_UNDO, moves[:-1]).table.tableau
    assert player.scores == []


@either_way
def test_undo_is_last_in_first_out_and_takes_the_points_back(start, by):
    player = start()
    undo = player.right_click if by == "mouse" else lambda: player.press("u")
    player.make(PAIR, OTHER_PAIR)

    undo()
    assert (player.tableau, player.scene.score) == (FIRST.remove(*PAIR).tableau, 2)
    undo()
    assert (player.tableau, player.scene.score) == (FIRST.tableau, 0)


def test_undo_goes_no_further_back_than_the_last_deal(start):
    player = start()
    player.make(PAIR, None)
    player.right_click()

    assert player.tableau == FIRST.remove(*PAIR).deal().tableau


@pytest.mark.parametrize("key", ["o", "e", "s", "#", "f10"])
def test_the_right_button_leaves_menus_and_prompts_and_undoes_nothing(start, key):
    player = start()
    player.make(PAIR)
    player.press(key)
    assert player.dialog

    player.right_click()
    assert (player.dialog, player.scene.score, player.ended) == (None, 2, False)


@pytest.mark.parametrize(
    "buttons",
    [(MIDDLE, 0), (LEFT, LEFT | RIGHT, RIGHT, 0), (RIGHT, LEFT | RIGHT, LEFT, 0)],
    ids=["middle", "left first", "right first"],
)
@pytest.mark.parametrize("restore", ["click", "right click", "key"])
def test_blanking_and_restoring_do_nothing_else(start, buttons, restore):
    player = start()
    player.make(PAIR)
    before = player.timeless_picture
    player.mouse(12, *buttons)
    assert not player.pc.frame().rgb().any()

    if restore == "key":
        player.press("d")
    else:
        player.mouse(12, LEFT if restore == "click" else RIGHT, 0)
    assert (player.timeless_picture == before).all()


def test_a_dialog_can_be_blanked_and_comes_back(start):
    player = start()
    player.click("Options")
    player.mouse(0, MIDDLE, 0)
    assert is_black(player)

    player.press("escape")
    assert player.dialog == "Options"


def test_the_buttons_run_down_the_right_side_and_press_in(start):
    player = start()
    column = [it for it in player.widgets if isinstance(it, Button) and not it.minor]
    assert [button.text.replace("&", "") for button in column] == [
        *("Deal", "Hint", "Options", "Help", "New Game", "Quit")
    ]
    assert all(button.box.column > 60 for button in column)
    assert sorted(column, key=lambda button: button.box.row) == column

    before = player.timeless_picture
    player.mouse("Quit", LEFT)
    assert (player.timeless_picture != before).any()
    player.mouse(0, LEFT, 0)  # let go somewhere else
    assert (player.timeless_picture == before).all()
    assert not player.ended


@either_way
def test_hint_steps_through_every_pair_and_then_says_no_more(start, by):
    player = start()
    choose(player, by, "Hint", "h")
    shown = []
    while player.scene.hinted:
        shown.append(player.scene.hinted)
        assert "continue" in player.scene.message
        choose(player, by, 0, "space")

    assert shown == FIRST.pairs
    assert player.scene.message == "No more pairs"
    assert player.tableau == FIRST.tableau


def test_the_right_button_leaves_the_hint(start):
    player = start()
    player.make(PAIR)
    player.click("Hint")
    player.right_click()

    assert (player.scene.hinted, player.scene.score) == (None, 2)


def test_hint_without_a_pair_says_no_more_pairs(start):
    player = start(deal=NO_PAIRS)
    player.right_click()
    player.click("Hint")

    assert player.scene.message == "No more pairs"


def test_each_event_has_a_sound_of_its_own(start):
    heard = {}

    def listen(name, player, action):
        moment = player.pc.now
        action()
        heard[name] = frozenset(player.tones_since(moment))

    player = start()
    listen("select", player, lambda: player.click(PAIR[0]))
    listen("pair", player, lambda: player.click(PAIR[1]))
    listen("deal", player, lambda: player.click("Deal"))
    listen("illegal", player, lambda: player.click("Deal"))
    for name, deal, moves in (("win", 3, winning_moves(3)), ("loss", LOST, greedy_moves(LOST))):
        player = start(deal=deal)
        player.make(*moves[:-1], by="keys")
        listen(name, player, lambda player=player, moves=moves: player.make(moves[-1]))

    assert all(heard.values())
    assert len(set(heard.values())) == 6
    assert not player.pc.inb(0x61) & 3


def test_sound_off_silences_the_game(start):
    player = start()
    player.click("Options", "sound off", "OK")
    moment = player.pc.now
    player.make(PAIR, None, None)

    assert player.tones_since(moment) == []


@pytest.mark.parametrize("lcd", [False, True])
def test_the_arrows_step_through_the_background_colours(start, lcd):
    player = start(lcd=lcd)
    player.click("Options")
    pictures = set()
    for _ in BACKGROUNDS:
        pictures.add(player.picture[:70, :16].tobytes())
        player.click("background next", wait=0.2)
    assert player.options.background == BACKGROUNDS[0].name
    assert len(pictures) == len(BACKGROUNDS)

    player.click("background previous")
    assert player.options.background == BACKGROUNDS[-1].name


def test_the_card_back_is_chosen_by_arrows_or_from_the_gallery(start):
    player = start()
    player.click("Options", "back next")
    assert player.options.back == "Brocade"

    player.click("back gallery")
    backs = [widget for widget in player.widgets if isinstance(widget, BackSample)]
    assert len({back.design for back in backs}) >= 8
    player.click(backs[5].box)
    assert (player.dialog, player.options.back) == ("Options", backs[5].design)


def test_ok_saves_the_options_to_disk(start):
    player = start()
    player.press("o", "s", "t", "w", "b", "a", "enter")
    player.close_window()

    assert start().options == Options(False, False, True, "Teal", "Brocade")


def test_cancel_changes_nothing(start):
    player = start()
    before = player.timeless_picture
    player.click("Options", "sound off", "background next", "back next", "Cancel")
    assert (player.timeless_picture == before).all()

    player.close_window()
    assert start().options == Options()


def test_every_option_can_be_reached_with_tab(start):
    player = start()
    player.press("o")
    actions = set(map(action_of, player.widgets)) - {None}
    reached = set()
    for _ in actions:
        player.press("tab", wait=0.1)
        reached.add(player.stage._dialog.focus)

    assert reached == actions


@either_way
def test_help_has_pages_with_next_prev_and_done(start, by):
    player = start()
    choose(player, by, "Help", "f1")
    pages = []
    for _ in range(len(PAGES) - 1):
        pages.append(player.dialog_text)
        choose(player, by, "Next", "n")
    assert len({*pages, player.dialog_text}) == len(PAGES) >= 3

    choose(player, by, "Prev", "p")
    assert player.dialog_text == pages[-1]
    choose(player, by, "Done", "d")
    assert player.dialog is None


@either_way
def test_new_game_counts_a_game_only_if_it_has_a_score(start, by):
    player = start()
    player.make(PAIR)
    player.click("New Game") if by == "mouse" else player.press("n", "y")
    assert player.scene.number != 1
    assert list(player.tableau) == numbered_deck(player.scene.number)[:25]

    choose(player, by, "New Game", "n")
    assert player.scores == [2]


def test_the_score_box_opens_the_session_statistics(start):
    earlier = start(deal=3)
    earlier.make(winning_moves(3)[0])
    earlier.click("Quit")
    player = start()
    player.make(PAIR, OTHER_PAIR)
    player.click("New Game", "statistics")

    assert "Games played 2 Games won 0 (0%) Average score 3.0" in player.dialog_text
    assert "This session Games played 1 Games won 0 Average change +1.0" in player.dialog_text


@either_way
def test_quit_counts_the_game_and_shows_the_statistics_briefly(start, by):
    player = start()
    player.make(PAIR)
    player.click("Quit", wait=1) if by == "mouse" else player.press("q", "y", wait=1)
    assert "This session Games played 1" in player.dialog_text
    assert not player.ended

    player.wait(5)
    assert (player.ended, player.scores) == (True, [2])


def test_quit_without_a_score_counts_nothing(start):
    player = start()
    player.click("Quit", wait=0.5)

    assert (player.ended, player.scores) == (True, [])


def test_with_session_statistics_off_quit_does_not_show_them(start):
    player = start()
    player.click("Options", "session_statistics off", "OK")
    player.make(PAIR)
    player.click("Quit", wait=1)

    assert "Games played 1" in player.dialog_text
    assert "This session" not in player.dialog_text


@pytest.mark.parametrize("keys", [["f10", "f10"], ["f10"], ["x", "x"]])
def test_abort_leaves_without_counting_the_game_in_play(start, keys):
    player = start()
    player.make(PAIR)
    player.press("#", "r")  # that one counts
    player.make(PAIR, OTHER_PAIR)
    player.press(*keys)
    if len(keys) == 1:
        player.click("Exit This Program")

    assert (player.ended, player.scores) == (True, [2])
    assert start().scene.score == 0


@pytest.mark.parametrize("key", ["o", "e", "h"])
def test_abort_works_from_inside_a_dialog_and_can_be_thought_better_of(start, key):
    player = start()
    player.press(key)
    before = player.timeless_picture
    player.press("f10", "escape")
    assert (player.timeless_picture == before).all()

    player.press("f10", "f10")
    assert player.ended


def test_lcd_shows_only_greys(start):
    player = start(lcd=True)
    for key in ("h", "escape", "o", "g"):
        player.press(key)
        assert (player.picture == player.picture[..., :1]).all()


def test_the_title_is_brief_and_the_key_that_ends_it_does_nothing_else(start):
    player = start(deal=None, settle=0.5)
    assert player.scene.is_title
    player.press("q")
    assert not (player.scene.is_title or player.ended)

    assert not start(deal=None, settle=3).scene.is_title


@pytest.mark.parametrize(("baud", "shown"), [(38400, False), (57600, True)])
def test_the_title_is_skipped_on_slow_lines(start, baud, shown):
    assert start(deal=None, settle=0.5, call={"baud": baud}).scene.is_title == shown


def test_a_burst_of_keys_longer_than_the_bios_buffer_plays_a_whole_game(start):
    player = start(settle=0)
    player.pc.post(*map(Key.of, spelt(winning_moves(1))))
    player.wait(15)

    assert player.scores == [52]


def test_the_reserve_deals_when_clicked(start):
    player = start()
    player.make(PAIR)
    player.click(Box(54, 6, 2, 1))

    assert player.scene.reserve == 25
