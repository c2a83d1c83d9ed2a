"""The support files, the bulletins, and what becomes of errors."""

import re
import sqlite3

import pytest

from games.kit.storage import DamagedStore, ForeignStore
from games.redorblack import play
from games.redorblack.rules import Shoe
from tests.games.kit.caller import Caller, shown
from tests.games.redorblack.coups import BLACK_BY_32, account, win

WRITTEN = ["ROB.DTE", "ROB.HSC", "ROBSCORE.ANS", "ROBSCORE.ASC"]


def test_a_first_call_needs_no_set_up_and_leaves_no_log(call, tmp_path):
    call(" P1\rRQ", data=tmp_path / "new")

    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == ["ROB.DAT", *WRITTEN]


@pytest.mark.parametrize(
    ("name", "ansi"),
    [
        ("ROB.ANS", True),
        ("ROB.ASC", False),
        ("ROBOPEN.ANS", True),
        ("robopen.asc", False),
        ("ROB.HLP", True),
        ("Rob.Hlp", False),
    ],
)
def test_a_file_in_the_data_folder_overrides_ours(call, tmp_path, name, ansi):
    (tmp_path / name).write_bytes(b"The\xffsysop's own\x0c\n\x1a" + b"SAUCE00".ljust(128))

    sent = call(" H  Q", ansi=ansi).received

    assert b"The sysop's own\r\n" in sent
    assert b"SAUCE" not in sent and b"\x1a" not in sent


@pytest.mark.parametrize("spoil", ["folder", "huge"])
def test_an_unusable_override_is_logged_and_ours_is_shown(call, tmp_path, spoil):
    path = tmp_path / "ROBOPEN.ANS"
    path.mkdir() if spoil == "folder" else path.write_bytes(b"x" * 300_000)

    assert "John Parlin" in call().text
    assert "ROBOPEN.ANS" in (tmp_path / "ROB.LOG").read_text()


def test_the_date_and_high_score_files_are_readable_and_are_restored(call, store, tmp_path):
    win(account(store, "Bob"), 500)
    call(day="1991-10-02")
    written = {name: (tmp_path / name).read_bytes() for name in WRITTEN}
    (tmp_path / "ROB.HSC").unlink()
    (tmp_path / "ROB.DTE").write_text("1991-01-01")

    call(day="1991-10-02")

    assert written["ROB.DTE"] == b"1991-10-02\r\n"
    assert re.search(rb"September 1991\s+1\. Bob +\$2,000", written["ROB.HSC"])
    assert {name: (tmp_path / name).read_bytes() for name in WRITTEN} == written


def test_the_bulletins_have_a_coup_even_if_the_caller_hangs_up_in_it(call, stack, tmp_path):
    stack(BLACK_BY_32)

    call(" P100\rB", patience=0.5)

    plain = (tmp_path / "ROBSCORE.ASC").read_bytes()
    assert re.search(rb"1\. Ann +\$1,200 +1 coup\r\n", plain) and plain.isascii()
    coloured = shown((tmp_path / "ROBSCORE.ANS").read_bytes())
    assert coloured.replace("─", "-").split() == plain.decode().split()


def test_a_bulletin_that_cannot_be_written_is_logged_once_and_play_goes_on(call, tmp_path):
    (tmp_path / "ROBSCORE.ANS").mkdir()

    assert "Turns 3" in call(" P1\rRP1\rR").screens[-1]
    assert (tmp_path / "ROB.LOG").read_text().count("score files") == 1


def test_no_code_in_a_name_reaches_a_screen_or_a_bulletin(call, tmp_path):
    name = "\x1b[5m|04@X0F\x01r\x037E@HANGUP@v\r\ne\x07"
    seen = call(" P1\rRS Q", user="eve", alias=name, ansi=False).received
    seen += call(" S Q", ansi=False).received + (tmp_path / "ROBSCORE.ASC").read_bytes()
    seen += call(day="1991-10-01", ansi=False).received + (tmp_path / "ROB.HSC").read_bytes()

    names = re.findall(rb"1\. (E.*?) +\$", seen)
    assert len(names) == 5
    assert set(names) == {b"EaHANGUPav e"}


def test_a_full_disk_refuses_the_coup_and_says_why(call, store, tmp_path, monkeypatch):
    connections, connect = [], sqlite3.connect

    def remember(*arguments, **options):
        connections.append(connect(*arguments, **options))
        return connections[-1]

    def fill_the_disk():
        db = connections[-1]
        db.execute(
            "CREATE TEMP TRIGGER big AFTER INSERT ON coups BEGIN "
            "INSERT INTO players VALUES ('', zeroblob(99999), 0, ''); END"
        )
        db.execute("PRAGMA max_page_count = 1")

    def free_some_space():
        connections[-1].execute("DROP TRIGGER big")

    monkeypatch.setattr(sqlite3, "connect", remember)
    caller = call(" ", fill_the_disk, "P100\rR", free_some_space, "P5\rR", ansi=False)

    refused = caller.screens[3]
    assert "the disk is full" in refused and "[" not in refused
    assert str(tmp_path) not in caller.text
    assert "disk is full" in (tmp_path / "ROB.LOG").read_text()
    with store.reading() as db:
        assert db.execute("SELECT wager FROM coups").fetchall() == [(5,)]


def failed_call(tmp_path, kind, *steps):
    caller = Caller(*steps, user="Ann", data=tmp_path)
    with pytest.raises(kind):
        caller.run(play.main)
    assert "the table is closed" in shown(caller.received)
    assert str(tmp_path) not in caller.text
    (entry,) = (tmp_path / "ROB.LOG").read_text().splitlines()
    return caller, entry


def test_a_foreign_rob_dat_closes_the_table_and_is_logged(tmp_path):
    (tmp_path / "ROB.DAT").write_bytes(b"somebody else's records")

    _, entry = failed_call(tmp_path, ForeignStore)

    assert re.match(r"1991-09-01 00:00:00 .*ROB\.DAT", entry)


def test_damage_during_a_call_closes_the_table(store, tmp_path):
    def damage():
        with store.transaction() as db:
            db.execute("DROP TABLE coups")

    assert "damaged" in failed_call(tmp_path, DamagedStore, " ", damage, "P1\rR")[1]


def test_a_bug_goes_to_the_log_and_not_to_the_caller(tmp_path, monkeypatch):
    monkeypatch.setattr(Shoe, "deal", lambda shoe: 1 / 0)

    caller, entry = failed_call(tmp_path, ZeroDivisionError, " P1\rR")

    assert "ZeroDivisionError" in entry and "play.py" in entry
    assert "Error" not in caller.text


def test_a_clock_behind_the_tournament_is_logged(call, tmp_path):
    call(" P1\rR", day="1991-09-20")
    call(day="1991-09-02")

    assert "dated 1991-09-20, which is after today" in (tmp_path / "ROB.LOG").read_text()
