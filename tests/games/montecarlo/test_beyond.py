"""What the 1991 game did not have: numbered deals, the solver's help, and games that resume."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest

from games.kit.cards import PACK, Generator, numbered_deck
from games.kit.local import cardfile
from games.kit.local.widgets import Box
from games.kit.storage import NewerStore, StoreError
from games.montecarlo import store
from games.montecarlo.rules import Game
from games.montecarlo.solver import solve
from hal import Key, Mouse
from tests.games.montecarlo.player import (
    LOST,
    UNDECIDED,
    UNWINNABLE,
    Player,
    greedy_moves,
    spelt,
    winning_moves,
)

PAIR, OTHER_PAIR = winning_moves(1)[:2]
SAMPLES = Path(__file__).parent / "samples"
INSTALLED = Path(cardfile.__file__).parent / "data"


def test_a_deal_is_chosen_by_number_and_the_number_is_shown(start):
    player = start()
    player.press("#", "4", "7", "backspace")
    player.click("2", "Play")

    assert list(player.tableau) == numbered_deck(42)[:25]
    assert player.point_of("Deal #42")


def test_winnable_deals_only_games_that_can_be_won(start):
    player = start(deal=None, winnable=True)
    for _ in range(40):
        assert solve(Game.start(player.scene.number).table, 100_000).verdict == "winnable"
        player.press("n", wait=0.1)


def test_following_the_winning_moves_wins_a_deal_that_greed_loses(start):
    player = start(deal=LOST)
    player.press("w", "y")
    while player.scene.score < 52:
        player.click("Winning Move", wait=0.2)
        assert "You can still win" in player.scene.message
        player.make(player.scene.hinted, by="keys")

    assert player.scores == [52]


@pytest.mark.parametrize(
    ("deal", "words"), [(UNWINNABLE, "No winning move is left"), (UNDECIDED, "Unknown")]
)
def test_the_winning_move_says_when_there_is_none_or_it_cannot_tell(start, deal, words):
    player = start(deal=deal)
    player.press("w", "y")

    assert words in player.scene.message


def test_after_a_loss_the_game_shows_how_the_deal_could_have_been_won(start):
    player = start(deal=LOST)
    player.make(*greedy_moves(LOST), by="keys")
    lost, scores = player.tableau, []
    player.each_slice = lambda: scores.append(player.scene.score)
    player.click("Show How", wait=90)

    assert set(scores) >= set(range(0, 53, 2))
    assert (player.dialog, player.tableau) == ("Game Lost", lost)
    player.click("Try Again")
    assert player.tableau == Game.start(LOST).table.tableau
    assert len(player.scores) == 1


def test_statistics_are_per_player_with_streaks_and_a_chart(start):
    player = start(call={"user": "Ann"})
    player.make(PAIR)
    for number in (3, 4):
        player.press("#", str(number), "enter")
        player.press(*spelt(winning_moves(number)), "escape")
    player.press("s")

    assert "Streak 2 wins Most wins in a row 2" in player.dialog_text
    bars = [player.picture[205:265, 148 + 16 * n] for n in range(3)]  # the chart's first three
    assert (bars[0] != bars[1]).any() and (bars[1] == bars[2]).all()
    assert start(call={"user": "ANN"}).scores == [2, 52, 52]
    assert start(call={"user": "Bob"}).scores == []


@pytest.mark.parametrize("deal", [None, 1])
def test_a_game_resumes_with_its_undo_buffer(start, deal):
    player = start()
    player.make(PAIR, OTHER_PAIR)
    player.close_window()

    player = start(deal=deal)
    assert player.scene.score == 4
    player.right_click()
    assert player.tableau == Game.start(1, [PAIR]).table.tableau
    assert player.scores == []


def test_asking_for_another_deal_ends_the_saved_game_as_new_game_does(start):
    player = start()
    player.make(PAIR)
    player.close_window()

    assert start(deal=2).scores == [2]


@pytest.mark.parametrize(("other_deal", "scores"), [(1, [52]), (3, [4, 52])])
def test_two_copies_at_once_count_one_result_for_each_deal(start, other_deal, scores):
    first = start()
    first.make(PAIR)
    second = start(deal=other_deal)
    second.make(*winning_moves(other_deal)[other_deal == 1 :], by="keys")
    first.make(OTHER_PAIR)
    first.click("Quit")

    assert sorted(first.scores) == scores


def test_a_game_that_a_second_copy_only_looked_at_counts_once(start):
    first = start()
    first.make(PAIR)
    second = start()
    first.make(OTHER_PAIR)
    for copy in (first, second):
        copy.click("Quit")

    assert first.scores == [4]


def test_the_key_that_answers_a_warning_does_not_press_a_button_behind_it(start):
    player = start(call={"idle_seconds": 100})
    player.click("Options")
    dialog = player.timeless_picture
    player.wait(80)
    assert "Are you there?" in player.stage._warning
    assert (player.timeless_picture != dialog).any()

    player.press("space")
    assert player.dialog == "Options"


def test_a_move_that_cannot_be_saved_is_not_made(start):
    player = start()
    with mock.patch.object(
        store.PlayerRecord, "keep", side_effect=StoreError("", "the disk is full")
    ):
        player.make(PAIR)
    assert "the disk is full" in player.scene.message
    assert player.scene.score == 0

    player.make(PAIR)
    assert player.scene.score == 2


def test_a_damaged_game_in_play_is_dropped_and_the_player_is_told(start, tmp_path):
    start().close_window()
    with closing(sqlite3.connect(tmp_path / "MC.DAT")) as db, db:
        db.execute("UPDATE games SET moves = '0-24'")

    assert "dropped" in start().dialog_text
    assert not list(tmp_path.glob("*.damaged-*"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 99),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
    ],
    ids=["foreign", "cut short"],
)
def test_a_damaged_file_is_set_aside_and_the_player_is_told(start, tmp_path, damage):
    start().close_window()
    damage(tmp_path / "MC.DAT")
    damaged = (tmp_path / "MC.DAT").read_bytes()
    (tmp_path / "MC.DAT.damaged-1").write_bytes(b"an earlier one")

    player = start()

    assert "MC.DAT.damaged-2" in player.dialog_text
    assert (tmp_path / "MC.DAT.damaged-1").read_bytes() == b"an earlier one"
    assert (tmp_path / "MC.DAT.damaged-2").read_bytes() == damaged
    player.press("enter")
    player.make(PAIR)
    assert player.scene.score == 2


def test_a_file_from_a_newer_version_is_refused_untouched(start, tmp_path):
    start().close_window()
    with closing(sqlite3.connect(tmp_path / "MC.DAT")) as db:
        db.execute("PRAGMA user_version = 99")
    newer = (tmp_path / "MC.DAT").read_bytes()

    with pytest.raises(NewerStore):
        start()
    assert (tmp_path / "MC.DAT").read_bytes() == newer


def test_a_version_1_file_opens_whole(start, tmp_path):
    shutil.copy(SAMPLES / "MC-version-1.DAT", tmp_path / "MC.DAT")
    player = start(deal=None, call={"user": "Renée"})

    assert player.scores == [52, 2]
    assert player.options == store.Options(False, True, False, "Teal", "Brocade")
    assert (player.scene.number, player.scene.score, player.scene.reserve) == (1, 4, 25)


def test_card_files_in_the_current_folder_override_the_installed_ones(tmp_path, monkeypatch):
    faces = cardfile.decode((INSTALLED / "CARDS.CD1").read_bytes())
    plain = {name: picture * 0 + 4 for name, picture in faces.items()}
    (tmp_path / "CARDS.CD1").write_bytes(cardfile.encode(plain))
    monkeypatch.chdir(tmp_path)

    with Player(tmp_path, deal=1) as player:
        assert (player.picture[10:60, 10:70] == (255, 0, 0)).all()


@pytest.mark.parametrize("name", ["CARDS.CD1", "CARDS.CD2"])
@pytest.mark.parametrize(
    "spoil", [lambda data: b"MZ" + data, lambda data: data[:-9], lambda data: cardfile.encode({})]
)
def test_a_bad_card_file_is_named_and_the_installed_one_used(tmp_path, monkeypatch, name, spoil):
    with Player(tmp_path / "first", deal=1) as player:
        expected = player.timeless_picture
    (tmp_path / name).write_bytes(spoil((INSTALLED / name).read_bytes()))
    monkeypatch.chdir(tmp_path)

    with Player(tmp_path, deal=1) as player:
        assert name in player.dialog_text
        player.click("OK")
        assert (player.timeless_picture == expected).all()


def test_the_time_limit_is_shown_warns_and_ends_a_game_that_then_resumes(start):
    player = start(call={"minutes": 3})
    player.make(PAIR)
    assert "3 min left" in player.dialog_text
    player.wait(60)
    assert "nearly up" in player.stage._warning

    player.wait(120)
    assert (player.ended, player.stage._warning) == (True, "Your time is up.")
    assert start().scene.score == 2


def test_the_text_view_keeps_within_79_by_24(tmp_path):
    with Player(tmp_path, graphics=False, deal=1) as player:
        for key in "ennnnndog":
            player.press(key)
            memory = player.pc.read(0xB8000, 4000)
            assert memory[158::160] + memory[3840::2] == b" " * 105


def state(player):
    scene = player.scene
    return (
        player.tableau,
        scene.selected,
        scene.hinted,
        scene.message,
        player.options,
        player.dialog,
    )


def random_keys(seed, count):
    chance = Generator(seed)
    keys = [
        *"1234512345dduhwoesn#gapcrty",
        "ctrl+z",
        "space",
        "enter",
        "escape",
        "tab",
        "up",
        "left",
        "b",
    ]
    return [keys[chance.below(len(keys))] for _ in range(count)]


def test_the_two_views_reach_the_same_state_after_every_command(tmp_path):
    with (
        Player(tmp_path / "ega", graphics=True, deal=1) as ega,
        Player(tmp_path / "text", graphics=False, deal=1) as text,
    ):
        for move in winning_moves(1):
            ega.make(move)
            text.make(move)
            assert state(ega) == state(text)
        for key in random_keys(1, 300):
            ega.press(key)
            text.press(key)
            assert state(ega) == state(text)
        assert ega.scores == text.scores


@pytest.mark.parametrize("seed", range(3))
def test_a_monkey_raises_nothing_and_loses_no_card(start, seed):
    chance, dialogs = Generator(seed), set()
    player = start(deal=LOST)
    player.make(*greedy_moves(LOST), by="keys")
    for key in random_keys(seed, 700):
        if player.ended:
            player.close_window()
            player = start(deal=None)
        dialogs.add((player.dialog or "").partition(":")[0][:4])
        table, kind = player.game.table, chance.below(10)
        if kind < 4:
            player.pc.post(Key.of(key if chance.below(40) else "f10"))
        elif kind < 6 and not player.dialog:
            player.make(next(iter(table.pairs), None))
        else:
            x, y = player.point_of(Box(chance.below(80), chance.below(25), 1, 1))
            player.pc.post(Mouse(x, y, (1, 1, 1, 1, 2, 3, 4)[chance.below(7)]), Mouse(x, y))
        player.wait(chance.below(30) / 100)

        game = player.game
        gone = [Game.start(game.number, game.moves[:n]) for n in range(len(game.moves))]
        taken = [g.table.tableau[p] for g, m in zip(gone, game.moves, strict=True) for p in m or ()]
        assert sorted([*game.table.cards, *taken]) == sorted(PACK)
    player.press("escape", "escape", "escape", "escape")
    if not (player.ended or player.scene.is_title):
        assert player.tableau == player.game.table.tableau
    assert dialogs >= {"Game", "Opti", "Help", "Stat", "Numb", "Abor"}
