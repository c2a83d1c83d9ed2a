"""Any program's data file gets what our games' files get."""

import os
import shlex
from dataclasses import replace
from datetime import date

import pytest

from games.kit.storage import DamagedStore, DataFile, Players, Store, StoreError, backups
from games.montecarlo.store import MC_DAT
from games.redorblack.store import ROB_DAT
from hal import Machine
from retro import Program
from retro.cli import main
from retro.data import files
from retro.data.accounts import Accounts
from retro.data.folder import DataFolder

TODAY = date(1991, 9, 1)
TABLES = [["CREATE TABLE scores (who TEXT PRIMARY KEY, name TEXT, points)"]]
DARTS = DataFile("DARTS.DAT", 7, TABLES, players=["scores.who"], shown_name="scores.name")


def throw(store, name, points):
    with store, store.transaction() as db:
        db.execute("REPLACE INTO scores VALUES (?, ?, ?)", (name.lower(), name, points))


def scores(store):
    with store, store.reading() as db:
        return db.execute("SELECT * FROM scores ORDER BY who").fetchall()


def test_a_described_file_needs_no_hook_to_be_listed_renamed_merged_and_removed(tmp_path):
    for name, points in (("Ann", 1), ("Bob", 2), ("Cy", 3), ("Di", 4)):
        throw(DARTS.open(tmp_path), name, points)
    folder = DataFolder(tmp_path, TODAY, [DARTS])

    folder.rename("ann", "Ann Lee")
    folder.merge("Bob", "cy")
    folder.remove("Di")

    assert scores(DARTS.open(tmp_path)) == [("ann lee", "Ann Lee", 1), ("cy", "Cy", 3)]
    assert folder.players()["cy"] == {"DARTS.DAT": ("cy", "Cy", "1 row")}


def test_a_name_in_a_described_file_has_played(tmp_path):
    throw(DARTS.open(tmp_path), "Ann", 1)

    accounts = Accounts(tmp_path, [DARTS])

    assert (accounts.has_played("ANN"), accounts.has_played("Bob")) == (True, False)


def test_finding_a_programs_files_usable_makes_none(tmp_path):
    files.require_usable(tmp_path, [MC_DAT, ROB_DAT, "ROB.ANS"])

    assert list(tmp_path.iterdir()) == []


def test_a_damaged_file_stops_a_program_unless_that_starts_afresh(tmp_path):
    for file in (MC_DAT, ROB_DAT):
        file.open(tmp_path).close()
        (tmp_path / file.name).write_bytes((tmp_path / file.name).read_bytes()[:-5])

    files.require_usable(tmp_path, [MC_DAT])
    with pytest.raises(DamagedStore):
        files.require_usable(tmp_path, [ROB_DAT])


@pytest.mark.parametrize("listed", [DARTS, "DARTS.DAT"])
def test_a_listed_file_gets_one_backup_a_day(tmp_path, listed):
    throw(DARTS.open(tmp_path), "Ann", 1)
    (tmp_path / "DARTS.ANS").write_text("art")

    for _ in range(2):
        files.back_up_daily(tmp_path, [listed, "DARTS.ANS", "GONE.DAT"], TODAY, pytest.fail)

    assert [it.name for it in (tmp_path / "backups").iterdir()] == [
        "DARTS.0001.daily-1991-09-01.DAT"
    ]


@pytest.mark.parametrize(("name", "its_id"), [("DARTS.DAT", 7), ("darts", 0), ("a.v2.sqlite", 7)])
@pytest.mark.parametrize("keep", [0, -5])
def test_a_plain_store_is_checked_backed_up_and_restored_as_its_message_says(
    tmp_path, capsys, name, its_id, keep
):
    path, folder = tmp_path / name, ["--data", str(tmp_path)]
    throw(Store(path, its_id, TABLES), "Ann", 1)
    assert main(["data", "backup", *folder]) == 0
    path.write_bytes(path.read_bytes()[:keep])
    assert main(["data", "check", *folder]) == 1
    with pytest.raises(DamagedStore) as caught:
        Store(path, its_id, TABLES)

    cure = shlex.split(str(caught.value).partition("with: retro ")[2], posix=False)
    assert main([word.strip('"') for word in cure]) == 0

    assert scores(Store(path, its_id, TABLES)) == [("ann", "Ann", 1)]


@pytest.mark.posix("mode bits")
def test_the_backup_of_a_private_plain_store_is_private(tmp_path):
    throw(Store(tmp_path / "DARTS.DAT", 7, TABLES, private=True), "Ann", 1)

    main(["data", "backup", "--data", str(tmp_path)])

    assert backups.of(tmp_path / "DARTS.DAT")[0].path.stat().st_mode & 0o777 == 0o600


def test_a_call_with_no_user_is_the_player_called_player(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Players(Machine(), "NIM.DAT", wins=0) as players:
        with players.edit() as me:
            me["wins"] += 1

        assert players.top("wins") == [("Player", {"wins": 1})]


@pytest.mark.parametrize(
    "mistake", [{"players": "scores.who"}, {"players": ["who"]}, {"shown_name": "scores.name"}]
)
def test_a_mistaken_description_is_refused_by_the_files_name(mistake):
    with pytest.raises((TypeError, ValueError), match=r"DARTS\.DAT"):
        DataFile("DARTS.DAT", 7, TABLES, **mistake)


def test_a_column_that_is_not_there_is_blamed_on_the_description(tmp_path):
    throw(DARTS.open(tmp_path), "Ann", 1)
    mistaken = DataFile("DARTS.DAT", 7, TABLES, players=["scores.woh"])

    with pytest.raises(StoreError, match=r"no column scores\.woh; mend its program's DataFile"):
        DataFolder(tmp_path, TODAY, [mistaken]).players()


def test_a_call_audits_its_file_once(start, tmp_path):
    audits = []
    darts = replace(DARTS, audit=audits.append)
    darts.open(tmp_path / "data").close()
    (tmp_path / "data" / "backups").mkdir()
    (tmp_path / "data" / "backups" / "DARTS.0001.daily-1991-09-16.DAT").touch()
    audits.clear()

    game = start(Program(lambda pc: darts.open(tmp_path / "data").close(), files=[darts]))

    assert (game.wait_for_exit(), len(audits)) == (0, 1)


def test_a_file_that_is_spoilt_after_it_was_found_usable_is_still_refused(tmp_path):
    with ROB_DAT.open(tmp_path) as store:
        os.utime(store.path, (0, 0))  # The next write must not fall into the same tick.
        files.require_usable(tmp_path, [ROB_DAT])
        with store.transaction() as db:
            db.execute("INSERT INTO days VALUES ('ann', 'soon', 1, 0)")

    with pytest.raises(DamagedStore):
        ROB_DAT.open(tmp_path)
