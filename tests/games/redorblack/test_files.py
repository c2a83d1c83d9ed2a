"""The support files, the bulletins, and what becomes of errors."""

import re
import sqlite3

import pytest

from games.kit.storage import DamagedStore
from tests.games.kit.caller import shown
from tests.games.redorblack.coups import BLACK_BY_32, account, win

WRITTEN = ["ROB.DTE", "ROB.HSC", "ROBNEWS.ANS", "ROBNEWS.ASC", "ROBSCORE.ANS", "ROBSCORE.ASC"]


def test_a_first_call_needs_no_set_up_and_leaves_no_log(play, data):
    play(" P1\rRQ", "--data", data / "new")

    assert sorted(path.name for path in (data / "new").iterdir()) == ["ROB.DAT", *WRITTEN, "online"]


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
def test_a_file_in_the_data_folder_overrides_ours(play, data, name, ansi):
    (data / name).write_bytes(b"The\xffsysop's own\x0c\n\x1a" + b"SAUCE00".ljust(128))

    sent = play(" H  Q", ansi=ansi).sent

    assert b"The sysop's own\r\n" in sent
    assert b"SAUCE" not in sent and b"\x1a" not in sent


@pytest.mark.parametrize("spoil", ["folder", "huge"])
def test_an_unusable_override_is_logged_and_ours_is_shown(play, data, spoil):
    path = data / "ROBOPEN.ANS"
    path.mkdir() if spoil == "folder" else path.write_bytes(b"x" * 300_000)

    assert "John Parlin" in play().text
    assert "ROBOPEN.ANS" in (data / "ROB.LOG").read_text()


def test_the_date_and_high_score_files_are_readable_and_are_restored(play, store, data):
    win(account(store, "Bob"), 500)
    play(day="1991-10-02")
    written = {name: (data / name).read_bytes() for name in WRITTEN}
    (data / "ROB.HSC").unlink()
    (data / "ROB.DTE").write_text("1991-01-01")

    play(day="1991-10-02")

    assert written["ROB.DTE"] == b"1991-10-02\r\n"
    assert re.search(rb"September 1991\s+1\. Bob +\$2,000", written["ROB.HSC"])
    assert {name: (data / name).read_bytes() for name in WRITTEN} == written


def test_the_bulletins_have_a_coup_even_if_the_caller_hangs_up_in_it(play, stack, data):
    stack(BLACK_BY_32)

    game = play(" P100\r")
    game.press("B")
    game.hang_up()

    plain = (data / "ROBSCORE.ASC").read_bytes()
    assert re.search(rb"1\. Ann +\$1,200 +1 coup\r\n", plain) and plain.isascii()
    coloured = shown((data / "ROBSCORE.ANS").read_bytes())
    assert coloured.replace("─", "-").split() == plain.decode().split()


def test_a_bulletin_that_cannot_be_written_is_logged_once_and_play_goes_on(play, data):
    (data / "ROBSCORE.ANS").mkdir()

    assert "Turns 3" in play(" P1\rRP1\rR").text
    assert (data / "ROB.LOG").read_text().count("score files") == 1


def test_no_code_in_a_name_reaches_a_screen_or_a_bulletin(play, data):
    name = "\x1b[5m|04@X0F\x01r\x037E@HANGUP@v\r\ne\x07"
    seen = play(" P1\rRS Q", user=name, ansi=False).sent
    seen += play(" S Q", ansi=False).sent + (data / "ROBSCORE.ASC").read_bytes()
    seen += play(day="1991-10-01", ansi=False).sent + (data / "ROB.HSC").read_bytes()

    names = re.findall(rb"1\. (E.*?) +\$", seen)
    assert len(names) == 5
    assert set(names) == {b"EaHANGUPav e"}


def test_a_full_disk_refuses_the_coup_and_says_why(play, store, data, monkeypatch):
    connections, connect = [], sqlite3.connect

    def remember(*arguments, **options):
        db = connect(*arguments, **options, check_same_thread=False)
        connections.extend([db] if "ROB.DAT" in str(arguments[0]) else [])
        return db

    def fill_the_disk():
        db = connections[-1]
        db.execute(
            "CREATE TEMP TRIGGER big AFTER INSERT ON coups BEGIN "
            "INSERT INTO players VALUES ('', zeroblob(99999), 0, '', 1); END"
        )
        db.execute("PRAGMA max_page_count = 1")

    def free_some_space():
        connections[-1].execute("DROP TRIGGER big")

    monkeypatch.setattr(sqlite3, "connect", remember)
    game = play(" ", ansi=False)
    fill_the_disk()
    game.type("P100\rR")
    refused = game.text
    free_some_space()
    game.type("P5\rR")

    assert "the disk is full" in refused and "[" not in refused
    assert str(data) not in game.text
    assert "disk is full" in (data / "ROB.LOG").read_text()
    with store.reading() as db:
        assert db.execute("SELECT wager FROM coups").fetchall() == [(5,)]


def test_damage_during_a_call_closes_the_table(play, store, data):
    game = play(" ", "--line", "stdio")
    with store.transaction() as db:
        db.execute("DROP TABLE coups")

    with pytest.raises(DamagedStore):
        game.type("P1\rR")
        game.wait_for_exit()
    assert "tell the sysop" in game.text and str(data) not in game.text


def test_a_clock_behind_the_tournament_is_logged(play, data):
    play(" P1\rR", day="1991-09-20")
    play(day="1991-09-02")

    assert "dated 1991-09-20, which is after today" in (data / "ROB.LOG").read_text()
