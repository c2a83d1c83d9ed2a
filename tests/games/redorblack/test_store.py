import shutil
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

from games.kit.log import append_log
from games.kit.storage import ForeignStore
from games.redorblack import bulletins
from games.redorblack.store import (
    held_scores,
    open_store,
    read_scores,
)
from tests.games.redorblack.coups import account, lose, win

SAMPLES = Path(__file__).parent / "samples"


def test_a_missing_rob_dat_is_created(tmp_path):
    open_store(tmp_path / "new").close()

    assert [path.name for path in (tmp_path / "new").iterdir()] == ["ROB.DAT"]


def test_a_rob_dat_from_1991_is_refused_and_left_untouched(tmp_path):
    records = b"\x0bJOHN PARLIN".ljust(36, b"\0") * 20
    (tmp_path / "ROB.DAT").write_bytes(records)

    with pytest.raises(ForeignStore):
        open_store(tmp_path).close()
    assert (tmp_path / "ROB.DAT").read_bytes() == records


@pytest.mark.parametrize("version", ["version-1", "version-2", "version-3"])
def test_a_file_of_each_version_opens(tmp_path, version):
    shutil.copy(SAMPLES / version / "ROB.DAT", tmp_path)

    scores = read_scores(tmp_path, date(1991, 10, 2))
    assert scores.standings == [("Ann Lee", 1200, 1), ("Bobby", 0, 1)]
    assert scores.winners == [("Bobby", 2000, 1), ("Ann Lee", 700, 1)]
    with open_store(tmp_path) as store:
        ann = win(account(store, "ann lee", "1991-10-02"), 50)
        bob = account(store, "Bob Ray", "1991-10-03").visit()
    assert (ann.bankroll, ann.turns_taken, ann.delay, bob.bankroll) == (1300, 2, 250, 1000)


def test_a_coup_is_kept_with_its_cards(store):
    for day in ("1991-09-01", "1991-10-01"):
        lose(account(store, day=day), 7)

    with store.reading() as db:
        kept = db.execute("SELECT day, player, bet, wager, black, gain FROM coups").fetchall()
    assert kept == [(day, "ann", "R", 7, "KS QH JD 2C", -7) for day in ("1991-09-01", "1991-10-01")]


def steps_for_a_coup(folder, players):
    """SQLite's own count of its work, which no other load on the machine can disturb."""
    with open_store(folder) as store:
        with store.transaction() as db:
            rows = [(f"player {number}", 2000 + number) for number in range(players)]
            db.executemany("INSERT INTO players VALUES (?1, 'P', ?2, '', 1)", rows)
            db.executemany("INSERT INTO days VALUES (?1, '1991-09-01', ?2, 0)", rows)
            month = "?1, '1991-09', ?2, 1, 1, '1991-09-01', ?2, 1, 1, 0, 1, 1, 2, ?2"
            db.executemany(f"INSERT INTO months VALUES ({month})", rows)
            coup = "NULL, ?1, '1991-09-01', 'R', 1, '', '', ?2, ?2, 'lead'"
            db.executemany(f"INSERT INTO coups VALUES ({coup})", rows)
        ann, steps = account(store), []
        ann.visit()
        db.set_progress_handler(lambda: steps.append(1), 1)
        ann.visit()
        win(ann, 100)
        with held_scores(store, date(1991, 9, 1), bulletins.BULLETIN_PLACES) as scores:
            bulletins.publish(folder, scores)
    return len(steps)


def test_a_coup_among_10000_players_is_no_more_work_than_among_10(tmp_path):
    few, many = (steps_for_a_coup(tmp_path / str(count), count) for count in (10, 10_000))

    assert 0 < many < 1.1 * few


def test_a_log_entry_is_one_line_of_text(tmp_path):
    append_log(tmp_path, "first\r\n\x1b[2Jline", datetime(1991, 9, 16, 23, 5, 1))
    append_log(tmp_path, "second", datetime(1991, 9, 17))

    assert (tmp_path / "ROB.LOG").read_text() == (
        "1991-09-16 23:05:01 first   [2Jline\n1991-09-17 00:00:00 second\n"
    )


def test_a_clock_that_is_years_ahead_over_a_month_end_drops_no_coup_and_no_turn(tmp_path):
    with open_store(tmp_path) as store:
        win(account(store), 5)
        before = account(store).visit(), account(store).last_coups(5)

        for wrong_day in ("2031-01-31", "2031-02-01"):
            win(account(store, "Somebody Else", wrong_day), 5)

        assert (account(store).visit(), account(store).last_coups(5)) == before


def test_calls_dated_in_each_of_the_next_months_drop_no_coup_and_give_no_turn_back(store):
    ann = account(store, day="1991-12-10")
    for _ in range(5):
        win(ann, 5)
    before = ann.visit(), ann.last_coups(9)

    for month in range(1, 13):
        win(account(store, "Bob", f"1992-{month:02}-10"), 5)

    assert (ann.visit(), ann.last_coups(9)) == before


def test_a_months_coups_are_dropped_after_62_other_days_of_play_and_its_scores_stay(store):
    with store.transaction() as db:
        for day in range(93):  # from 1 August to 1 November
            win(account(store, day=str(date(1991, 8, 1) + timedelta(day))), 1)
        assert db.execute("SELECT min(day) FROM coups").fetchone() == ("1991-08-01",)
        win(account(store, day="1991-12-01"), 1)

        for table in ("coups", "days"):
            assert db.execute(f"SELECT min(day) FROM {table}").fetchone() == ("1991-09-01",)
        assert db.execute("SELECT min(month) FROM months").fetchone() == ("1991-08",)
