"""Whatever Monte Carlo gets from `retro`, another package's game gets too."""

import json
import re
import sys
from importlib.metadata import EntryPoint

import pytest

from games.kit.call import Call
from games.kit.door import Door
from retro import Program
from retro.cli import main
from retro.programs import catalogue
from retro.session import recording
from retro.session.replay import replay_unseen
from tests.games.kit import dropfiles

WORDS = {"mc": ["mc", "--deal", 1], "twin": ["twin"]}
FILES = {"mc": "MC.DAT", "twin": "TWIN.DAT"}
SCORE_2 = re.compile(r"Score\W+2\b")
both = pytest.mark.parametrize("name", WORDS)


def says_goodbye(pc):
    with Door(pc) as door:
        door.write("So long.\n")


def breaks(pc):
    Call.of(pc).log("about to break")
    raise KeyError("a bug")


GOODBYE, BROKEN = (Program(it, fossil=True) for it in (says_goodbye, breaks))


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.setitem(sys.modules, "plug_ins", sys.modules[__name__])
    targets = {"twin": "tests.retro.programs.twin:TWIN"}
    targets |= {"goodbye": "plug_ins:GOODBYE", "broken": "plug_ins:BROKEN"}
    entries = {name: EntryPoint(name, target, "") for name, target in targets.items()}
    monkeypatch.setattr(catalogue, "_registered", lambda: entries)
    catalogue.installed.cache_clear()
    yield
    catalogue.installed.cache_clear()


@pytest.fixture
def scored(start, name):
    def scored(*options):
        game = start(*WORDS[name], "--user", "Ann", *options)
        game.wait(3)
        game.type("1415")
        game.wait(3)
        return game

    return scored


@both
def test_ctrl_t_gives_the_text_view_with_the_game_intact_and_is_remembered(start, scored, name):
    game = scored("--baud", 115_200)
    assert game.pc.ega.attributes.graphics
    game.press("ctrl+t")
    game.wait(3)

    assert not game.pc.ega.attributes.graphics and SCORE_2.search(game.text)
    game.close()
    again = start(*WORDS[name], "--user", "Ann", "--baud", 115_200)
    again.wait_for(SCORE_2)
    assert not again.pc.ega.attributes.graphics


@both
def test_its_file_is_backed_up_checked_renamed_and_restored(scored, start, name, capsys):
    (game := scored()).close()
    start(*WORDS[name], "--user", "Ann", "--date", "1991-09-17").close()

    def data(*words):
        return main(["data", *map(str, words), "--data", str(game.data)]), capsys.readouterr().out

    [backup] = game.data.glob(f"backups/{name.upper()}.*daily-1991-09-17.DAT")
    assert f"{FILES[name]} is sound: 1 player" in data("check")[1]
    assert FILES[name] in data("rename", "Ann", "Bea")[1]
    (game.data / FILES[name]).write_bytes(b"x" * 9000)
    assert data("check")[0] == 1 and data("restore", backup.name)[0] == 0
    assert any(FILES[name] in it["files"] for it in json.loads(data("list", "--json")[1]))


@both
def test_its_journal_has_its_edition_and_its_data_and_replays(scored, name, tmp_path):
    (game := scored("--screen", "ansi", "--record", tmp_path / "journal")).close()
    recorded = recording.load(tmp_path / "journal")

    pc = replay_unseen(recorded)

    assert Call.of(pc).replay.edition == catalogue.find(name).edition > 1
    assert (pc.frame(pointer=False).rgb() == game.pc.frame(pointer=False).rgb()).all()


@both
def test_it_has_the_idle_limit_and_its_name_in_the_call_log(scored, name, tmp_path):
    calls = tmp_path / "data" / "calls.log"  # in a folder that is not there yet
    game = scored("--screen", "ansi", "--idle", 20, "--call-log", calls)

    assert game.wait_for_exit(35) == 0
    assert re.search(rf' {name} "Ann" \d+s (cut off|hung up)', calls.read_text())


def choose(game, title):
    """Press the number that the menu shows for it."""
    game.wait_for(title)
    game.type(re.search(rf"(\d+)\W+{title}", game.text)[1])


def test_last_words_stay_two_seconds_before_the_menu_wipes_them(start):
    game = start("--user", "Ann", "--screen", "ansi")
    choose(game, "goodbye")
    game.wait_for("So long.")
    game.wait(1.5)
    assert "So long." in game.text

    game.wait_for("Monte Carlo", seconds=1.5)


def test_an_enter_that_a_game_leaves_unread_chooses_nothing_from_the_menu(start):
    game = start("--user", "Ann", "--screen", "ansi")
    choose(game, "goodbye")
    game.press("enter")
    game.wait(5)

    assert "Red Or Black" in game.text and not (game.data / "MC.DAT").exists()


def test_under_a_bbs_a_failure_is_logged_the_caller_told_and_the_menu_comes_back(start, tmp_path):
    game = start(f"/P{dropfiles.copy('wwiv-chain', tmp_path / 'node')}", "--screen", "ansi")
    choose(game, "broken")
    game.wait_for("Sorry: this program does not work. Please tell the sysop.")
    game.wait_for("Monte Carlo")

    first, second, *below = (game.data / "BROKEN.LOG").read_text().splitlines()
    assert first.endswith("about to break") and second.endswith("KeyError: 'a bug'")
    assert re.match(r' +File ".*test_plug_in.py", line \d+, in breaks', below[1])
    assert b"a bug" not in game.sent
