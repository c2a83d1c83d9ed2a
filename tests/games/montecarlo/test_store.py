"""MC.DAT, in each of its versions."""

import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from games.kit.storage import DamagedStore
from games.montecarlo import store
from games.montecarlo.rules import Game
from games.montecarlo.saved import SavedGame
from games.montecarlo.store import Options, PlayerRecord
from tests.games.montecarlo.player import winning_moves

SAMPLES = Path(__file__).parent / "samples"
DAY = date(1991, 9, 16)


def sample(folder, version):
    shutil.copy(SAMPLES / f"MC-version-{version}.DAT", folder / "MC.DAT")
    return store.open_store(folder)


def played(moves, seconds, is_assisted=False):
    return SavedGame(Game.start(1, winning_moves(1)[:moves]), seconds, is_assisted)


def figures(record):
    statistics = record.statistics()
    return statistics.scores, statistics.won, statistics.best_seconds


def standings(record):
    return [(it.name, it.result.score, it.result.seconds, it.is_own) for it in record.board(1, DAY)]


def test_version_1_keeps_its_statistics_and_has_no_times(tmp_path):
    with sample(tmp_path, 1) as file:
        record = PlayerRecord(file, "RENÉE")

        assert figures(record) == ([52, 2], 1, None)
        assert [(it.game.table.score, it.seconds) for it in record.games_in_play().values()] == [
            (4, None)
        ]
        assert store.chosen_name(file) is None


def test_version_2_opens_whole(tmp_path):
    with sample(tmp_path, 2) as file:
        record = PlayerRecord(file, store.chosen_name(file))

        assert record.name == "Renée"
        assert record.options() == Options(False, True, False, "Teal", "Brocade")
        assert figures(record) == ([52, 2], 1, 187)
        assert record.has_result(4)  # from before a reset
        assert [(it.game.number, it.seconds) for it in record.games_in_play().values()] == [(5, 31)]
        assert standings(record) == [("Bob", 52, 95, False), ("Renée", 52, 187, True)]


def test_version_3_opens_whole(tmp_path):
    with sample(tmp_path, 3) as file:
        record = PlayerRecord(file, "Renée")
        (saved,), mark = record.games_in_play().values(), record.take_bookmark()

        assert record.options() == Options(False, True, False, "Teal", "Brocade", True, "Fast")
        assert figures(record) == ([52, 2, 52], 1, 187)
        assert [it.is_assisted for it in record.past_games()] == [True, False, False, False]
        assert (saved.game.number, saved.game.table.score, saved.is_assisted) == (7, 2, True)
        assert (mark.saved.game, len(mark.undone), mark.session[:2]) == (saved.game, 1, (1, 0))
        assert record.take_bookmark() is None


@pytest.mark.parametrize("mark", ["''", "x'ff'", "'[]'", "replace(mark, '-', '-9')", "7"])
def test_a_damaged_bookmark_is_ignored(tmp_path, mark):
    sample(tmp_path, 3).close()
    with closing(sqlite3.connect(tmp_path / "MC.DAT")) as db, db:
        db.execute(f"UPDATE bookmarks SET mark = {mark}")

    with store.open_store(tmp_path) as file:
        assert PlayerRecord(file, "Renée").take_bookmark() is None


def test_the_board_ranks_by_score_then_time_and_takes_only_first_tries_of_the_day(tmp_path):
    results = [
        ("Early", played(None, 1), date(1991, 9, 15)),
        ("Low", played(1, 5), DAY),
        ("Untimed", played(None, None), DAY),
        ("Helped", played(None, 3, is_assisted=True), DAY),
        ("Slow", played(None, 300), DAY),
        ("Quick", played(None, 100), DAY),
        ("Low", played(None, 2), DAY),
        ("Early", played(None, 2), DAY),
    ]
    with store.open_store(tmp_path) as file:
        for name, game, day in results:
            PlayerRecord(file, name).finish(store.new_ticket(), game, day, repeats_count=True)

        board = PlayerRecord(file, "Nobody").board(1, DAY)
    assert [line.name for line in board] == ["Quick", "Slow", "Untimed", "Low", "Helped"]


@pytest.mark.parametrize("change", ["score = 'many'", "seconds = -1", "seconds = x'00'"])
def test_a_number_that_is_none_is_damage(tmp_path, change):
    sample(tmp_path, 2).close()
    with closing(sqlite3.connect(tmp_path / "MC.DAT")) as db, db:
        db.execute(f"UPDATE results SET {change}")

    with pytest.raises(DamagedStore, match=r"results\.s"):
        store.open_store(tmp_path)


@pytest.mark.parametrize(
    "change", ["moves = '0-24'", "moves = CAST(x'ff' AS TEXT)", "deal = 'one'", "seconds = -1"]
)
def test_a_damaged_game_in_play_costs_only_that_game(tmp_path, change):
    sample(tmp_path, 2).close()
    with closing(sqlite3.connect(tmp_path / "MC.DAT")) as db, db:
        db.execute(f"UPDATE games SET {change}")

    with store.open_store(tmp_path) as file:
        record = PlayerRecord(file, "Renée")
        with file.reading() as db:
            assert "renée" in store.MC_DAT.flaws(db)[0]
        assert record.games_in_play() == {}
        assert [record.drop_damaged_games() for _ in range(2)] == [True, False]
        assert record.statistics().scores == [52, 2]


def test_a_copy_that_ends_a_saved_game_too_late_leaves_its_result_alone(tmp_path):
    with store.open_store(tmp_path) as file:
        record = PlayerRecord(file, "Ann")
        record.finish("ticket", played(None, 99), DAY)
        record.finish("ticket", played(1, 5), DAY, is_borrowed=True)

        assert record.statistics().scores == [52]
