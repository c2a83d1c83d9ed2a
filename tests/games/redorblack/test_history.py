"""The news, the hall of fame and a player's record."""

import re
import shutil
from datetime import date
from pathlib import Path

import pytest

from games.redorblack import history
from games.redorblack.store import open_store
from games.redorblack.tournament import Tally
from games.redorblack.words import SAYINGS
from tests.games.kit.caller import shown
from tests.games.redorblack.coups import BLACK_BY_32, account, lose, tie, win

either_screen = pytest.mark.parametrize("ansi", [True, False])
SAMPLES = Path(__file__).parent / "samples"


def words(text):
    return " ".join(text.replace("..", "").replace(" . ", " ").split())


def test_the_bulletin_tells_the_biggest_win_each_new_leader_and_each_bust(play, store, data):
    ann, bob, cy = (account(store, name) for name in ("Ann", "Bob", "Cy"))
    win(ann, 100), win(bob, 400), win(bob, 1), lose(cy, 1000), lose(bob, 700)

    play()

    plain = (data / "ROBNEWS.ASC").read_text()
    assert [words(line) for line in plain.splitlines() if "--" not in line] == [
        "Red Or Black: the news of 1 September 1991",
        "Biggest win: Bob wins $800 on Black.",
        "Lead lost: Bob loses $700 on Red.",
        "Bust: Cy loses a last $1,000.",
        "New leader: Bob reaches $1,800.",
        "New leader: Ann reaches $1,200.",
        "Ann leads September with $1,200.",
    ]
    assert words(shown((data / "ROBNEWS.ANS").read_bytes()).replace("─", "-")) == words(plain)


@either_screen
def test_news_greets_a_caller_on_its_day_and_is_yesterdays_on_the_next(play, store, data, ansi):
    with_news = play(" ", ansi=ansi, user="Cy")
    lose(account(store, "Bob"), 1000)
    with_news.hang_up()

    assert "Bust today: Bob loses a last $1,000." in play(" Q", ansi=ansi).sent.decode("cp437")
    page = play(" ST", day="1991-09-02", ansi=ansi).text
    assert re.search("no news yet.*Yesterday.*Bob loses", page, re.DOTALL)
    assert "Bob loses" not in (data / "ROBNEWS.ASC").read_text()


def test_taking_the_lead_is_told_at_the_table(play, store, stack):
    win(account(store, "Bob"), 100)
    stack(BLACK_BY_32)

    game = play(" P100\rB")
    assert "lead!" not in game.text  # Bob got there first.
    game.press("A")
    game.wait_for("You take the lead!")


def test_callers_see_who_else_is_playing(play):
    bob = play(" ", user="Bob")
    ann = play(" ")
    assert "Also playing: Bob." in ann.text

    bob.hang_up()
    ann.type("ST")

    assert "Nobody else" in ann.text


@either_screen
def test_the_hall_of_fame_has_every_months_champion_a_year_to_a_page(play, store, ansi):
    for month in range(14):
        day = str(date(1990 + month // 12, 1 + month % 12, 1))
        win(account(store, f"Champ{month}", day), 100 - month)
        win(account(store, "Second", day), 1)
    win(account(store, "Too Soon"), 500)

    game = play(" SF", ansi=ansi)
    first = game.text.rpartition("any key")[0].rpartition("any key")[2]
    game.press("F")

    assert re.findall(r"Champ(\d+)", first) == [str(month) for month in range(13, 1, -1)]
    assert "The record is $1,200, from January 1990" in first
    assert re.search(r"Jan 1990  Champ0 \.+ \$1,200", game.text)


@either_screen
def test_the_record_adds_up_every_month(play, store, ansi):
    july, august = (account(store, day=f"1991-0{month}-01") for month in (7, 8))
    win(july, 100), tie(july), win(july, 300), lose(july, 50), win(july, 1)
    lose(august, 10), win(account(store, "Bob", "1991-08-01"), 1), win(account(store), 5)

    page = words(play(" SY", ansi=ansi).text)

    for figure in (
        *("Months played 3", "Months won 1", "Best finish 1st", "Coups played 7"),
        *("Won and lost 4 and 2", "in a row 2", "Biggest win $600", "Top bankroll $1,800"),
    ):
        assert figure in page


def test_the_tabs_take_arrows_and_clicks_and_any_other_key_closes_them(play):
    game = play(" S")

    game.press("right")
    assert "no news yet" in game.text
    game.click(8 * game.text.split("\n")[22].index("Hall of fame"), 14 * 22 + 7)
    assert "first champion" in game.text
    game.press("x")
    assert "Quit" in game.text


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_file_of_any_version_has_a_record_from_its_coups(tmp_path, version):
    """In each sample Ann lost $300 in September, and won $200 in October."""
    shutil.copy(SAMPLES / f"version-{version}" / "ROB.DAT", tmp_path)

    with open_store(tmp_path) as store, store.reading() as db:
        months = history.record(db, "ann lee", date(1991, 10, 2))

    assert [(it.place, it.bankroll, it.tally) for it in months] == [
        (2, 700, Tally(losses=1)),
        (1, 1200, Tally(wins=1, run=1, best_run=1, best_win=200, peak=1200)),
    ]


@pytest.mark.parametrize("day", range(2, 9))
def test_a_quiet_days_paper_has_that_days_saying(play, day):
    assert SAYINGS[day - 2] in play(" ST", day=f"1991-09-0{day}").text  # The 2nd was a Monday.
