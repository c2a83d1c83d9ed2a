"""`retro data`, on a folder with both games, an outside door and accounts."""

import json
import shlex
import shutil
import sqlite3
from contextlib import closing
from datetime import date

import pytest

from games.kit.limits import LimitReached
from games.montecarlo import store as monte_carlo
from games.redorblack.store import open_store, read_scores
from hal import clock
from retro.cli import main
from retro.data.accounts import Accounts
from retro.data.picture_store import Choice, recall, remember
from tests.games.kit.test_players import nim
from tests.games.redorblack.coups import account, lose, tie, win
from tests.retro.serve.callers import PASSWORD, enrol

FILES = ["ACCOUNTS.DAT", "MC.DAT", "ROB.DAT", "NIM.DAT"]


@pytest.fixture
def rob(tmp_path):
    """A node that has ROB.DAT open throughout."""
    enrol(tmp_path, "Ann", "Bob")
    with monte_carlo.open_store(tmp_path) as store, store.transaction() as db:
        db.executemany(
            "INSERT INTO results VALUES (?, ?, ?, ?, '1991-09-01', NULL, 1, 0)",
            [("a", "ann", 1, 10), ("b", "ann", 2, 52), ("c", "bob", 1, 52), ("d", "bob", 3, 4)],
        )
    with nim(tmp_path) as players, players.edit() as me:
        me["wins"] = 3
    with open_store(tmp_path) as store:
        win(account(store, "Ann", "1991-08-31"), 5)
        win(account(store, "Ann"), 500)
        lose(account(store, "Bob", alias="Bobby"), 100)
        tie(account(store, "Bob", alias="Bobby"), 2)
        yield store


@pytest.fixture
def data(tmp_path, capsys, rob):
    def run(action, *words, status=0):
        options = "--data", str(tmp_path), "--date", "1991-09-01"
        assert main(["data", action, *options, *map(str, words)]) == status
        out, err = capsys.readouterr()
        assert err.count("\n") == bool(status)
        return out + err

    return run


def listed(data):
    return {
        player["player"]: {file: entry["summary"] for file, entry in player["files"].items()}
        for player in json.loads(data("list", "--json"))
    }


def cure_in(complaint):
    """The arguments of the command that a message gives, as a shell would pass them."""
    command = complaint.partition("with: retro ")[2]
    return [word.strip('"') for word in shlex.split(command, posix=False)]


def test_the_list_has_every_player_of_every_file(data):
    assert listed(data)["ann"] == {
        "ACCOUNTS.DAT": "has a password",
        "MC.DAT": "won 1 of 2",
        "ROB.DAT": "$2,000 in 1 coup",
        "NIM.DAT": '{"wins": 3}',
    }
    assert "Bob, shown as Bobby\n" in data("list")


def test_other_files_in_the_folder_are_not_taken_for_a_doors_players(data, tmp_path):
    for name in ("NIM.DAT.1234.tmp", "NIM.DAT.damaged-1", "GONE.DAT-journal"):
        shutil.copy(tmp_path / "NIM.DAT", tmp_path / name)
    (tmp_path / "EMPTY.DAT").touch()

    assert [line.split()[0] for line in data("check").splitlines() if "is sound" in line] == FILES


def test_a_rename_moves_everything_and_rewrites_the_bulletins(data, tmp_path):
    before = listed(data)

    data("rename", "ANN", "Ann Lee")

    assert listed(data) == {"ann lee": before["ann"], "bob": before["bob"]}
    assert Accounts(tmp_path).find("ann lee").password.matches(PASSWORD)
    assert "Ann Lee" in (tmp_path / "ROB.HSC").read_text()


def test_a_players_choice_of_picture_follows_a_rename(data, tmp_path):
    remember(tmp_path, "Ann", Choice(text=True))

    data("rename", "Ann", "Ann Lee")

    assert [recall(tmp_path, name).text for name in ("Ann", "Ann Lee")] == [False, True]


def test_a_merge_keeps_the_better_score_and_gives_no_more_turns_or_first_tries(data, rob):
    data("merge", "Ann", "Bob")

    assert listed(data) == {
        "bob": {
            "ACCOUNTS.DAT": "has a password",
            "MC.DAT": "won 1 of 3",
            "ROB.DAT": "$2,000 in 1 coup",
            "NIM.DAT": '{"wins": 3}',
        }
    }
    bob = account(rob, "Bob")
    assert bob.visit().turns_taken == 3
    assert [coup.gain for coup in bob.last_coups(9)] == [1000, 10]


def test_a_removed_player_is_gone_and_their_running_node_does_not_bring_them_back(data, rob):
    ann = account(rob)
    ann.visit()

    data("remove", "Ann")

    with pytest.raises(LimitReached, match="call again"):
        win(ann, 5)
    assert list(listed(data)) == ["bob"]


def test_a_reset_keeps_the_password_and_earlier_months(data, tmp_path):
    data("reset", "Ann")

    assert listed(data)["ann"] == {
        "ACCOUNTS.DAT": "has a password",
        "ROB.DAT": "no coup this month",
        "NIM.DAT": "{}",
    }
    assert read_scores(tmp_path, date(1991, 9, 1))[1::2] == (
        [("Bobby", 900, 3)],
        [("Ann", 1010, 1)],
    )


def test_a_reset_of_the_month_changes_only_that_tournament(data, rob, tmp_path):
    assert data("reset-month").count("Changed") == 1

    assert read_scores(tmp_path, date(1991, 9, 1))[1::2] == ([], [("Ann", 1010, 1)])
    assert account(rob, "Bob").visit().turns_taken == 0


def test_the_backups_that_a_change_names_undo_it_under_a_running_node(data, rob):
    before = listed(data)

    for line in data("merge", "Ann", "Bob").splitlines():
        data("restore", line.partition(" as ")[2])

    assert listed(data) == before
    assert win(account(rob), 1).bankroll == 2002


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("keep", [0, -5])
def test_check_names_a_cure_that_works(data, rob, tmp_path, capsys, name, keep):
    rob.close()
    before = listed(data)
    data("backup")
    cut = (tmp_path / name).read_bytes()[:keep]
    (tmp_path / name).write_bytes(cut)

    complaint = data("check", status=1)
    assert main(cure_in(complaint)) == 0
    capsys.readouterr()

    assert complaint.count("is sound") == len(FILES) - 1
    assert (listed(data), (tmp_path / f"{name}.damaged-1").read_bytes()) == (before, cut)


def test_the_cure_works_from_another_folder_and_with_a_space_in_the_path(
    tmp_path, capsys, monkeypatch
):
    folder = tmp_path / "door data"
    with open_store(folder) as store:
        win(account(store), 5)
        store.back_up("manual")
    (folder / "ROB.DAT").write_bytes(b"")
    monkeypatch.chdir(tmp_path)
    assert main(["data", "check", "--data", folder.name]) == 1
    monkeypatch.chdir(folder / "backups")

    assert main(cure_in(capsys.readouterr().err)) == 0

    assert read_scores(folder, date(1991, 9, 1)).standings[0].score == 1010


def test_check_mentions_a_file_of_which_only_backups_are_left(data, tmp_path):
    data("backup")
    (tmp_path / "MC.DAT").unlink()

    assert "MC.DAT is missing; the last backup is MC.0001.manual" in data("check")


def test_clearing_a_stray_month_leaves_the_bulletins_at_today(rob, tmp_path, monkeypatch):
    monkeypatch.setattr(clock, "today", lambda: date(1991, 9, 1))
    win(account(rob, "Ann", "2031-01-09"), 5)

    assert main(["data", "reset-month", "--date", "2031-01-09", "--data", str(tmp_path)]) == 0

    assert read_scores(tmp_path, date(2031, 1, 9)).standings == []
    assert b"standings for September 1991" in (tmp_path / "ROBSCORE.ASC").read_bytes()


def test_a_copy_of_any_name_and_an_earlier_version_is_restored(data, tmp_path, request):
    sample = request.config.rootpath / "tests/games/redorblack/samples/version-1/ROB.DAT"
    shutil.copy(sample, tmp_path / "my copy")

    data("restore", tmp_path / "my copy")

    assert "bob ray" in listed(data)
    assert (tmp_path / "my copy").read_bytes() == sample.read_bytes()


def test_a_failure_in_one_file_changes_none(data, tmp_path):
    before = listed(data)
    with closing(sqlite3.connect(tmp_path / "MC.DAT")) as db:
        db.execute("CREATE TRIGGER t AFTER DELETE ON results BEGIN SELECT * FROM gone; END")

    data("remove", "Ann", status=1)

    assert listed(data) == before


@pytest.mark.parametrize(
    ("words", "status", "advice"),
    [
        ("rename Ann Bob", 1, "retro data merge"),
        ("rename Ann Lee Ray", 2, "in quotes"),
        ("merge Ann ANN", 1, "one player"),
        ("remove Cy", 1, "retro data list"),
        ("remove Bobby", 1, "name the player: bob"),
        ("restore nothing", 1, "lists them"),
        ("check Ann", 2, "retro data check"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(data, words, status, advice):
    before = listed(data)

    assert advice in data(*words.split(), status=status)
    assert listed(data) == before
