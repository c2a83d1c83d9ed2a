"""Another package's games, installed by pip and found by their entry points."""

import json
import os
import subprocess
import sys

import pytest

from tests.games.kit import dropfiles
from tests.retro.serve.callers import enrol, serving
from tests.support.programs import environment, retro

PYPROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "nim"
version = "1"
[project.entry-points."retro_hal.programs"]
nim = "nim:NIM"
"""
NIM = """
from games.kit.door import Door
from retro import Option, Program

def main(pc, heap, turns, misere):
    with Door(pc) as door:
        door.write(f"Heap of {heap}, {turns} turns, misere {misere}. Take? ")
        if door.choose("123X") == "X":
            raise RuntimeError("the heap fell over")

NIM = Program(main, title="Nim", fossil=True, summary="Take 100% of the matches", options=[
    Option("--heap", "matches to start with", switch="/H", type=int, default=21),
    Option("--turns", "Red Or Black has one of this name too", switch="/T", type=int, default=9),
    Option("--misere", "the last match loses", switch="/MIS"),
])
"""
PLAIN = "--line", "stdio", "--screen", "ascii"


def with_path(*folders):
    plain = environment()
    return {**plain, "PYTHONPATH": os.pathsep.join([*map(str, folders), plain["PYTHONPATH"]])}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("nim"), tmp_path_factory.mktemp("site")
    (source / "pyproject.toml").write_text(PYPROJECT)
    (source / "nim.py").write_text(NIM)
    offline = "--quiet", "--no-index", "--no-deps", "--no-build-isolation"
    command = sys.executable, "-m", "pip", "install", *offline, "--target", site, source
    subprocess.run(command, check=True, capture_output=True)
    return site


@pytest.fixture
def run(site, tmp_path):
    def run(*words, keys="", more=()):
        return retro(*words, "--data", tmp_path, input=keys, env=with_path(site, *more))

    return run


def register(folder, **entries):
    info = folder / "more-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: more\nVersion: 1\n")
    lines = (f"{name} = {target}" for name, target in entries.items())
    (info / "entry_points.txt").write_text("\n".join(["[retro_hal.programs]", *lines]))
    return [folder]


def test_it_has_a_command_with_its_own_options_and_switches(run):
    assert "Heap of 21, 9 turns, misere False" in run("nim", *PLAIN, keys="1").stdout
    assert "Heap of 7, 2 turns, misere True" in run("nim", "/h7", "/T2", "/mis", *PLAIN).stdout
    assert "/Hn: matches to start with" in run("nim", "--help").stdout
    assert "play Nim" in run("--help").stdout
    refused = run("nim", "/Hmany")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)


def test_it_is_in_the_menu_where_a_shared_flag_gets_its_name(run):
    shown = run(*PLAIN, "--nim-turns", 4, "--turns", 6, "/H5", keys="31q").stdout

    assert "Heap of 5, 4 turns" in shown


def test_the_menu_takes_any_number_of_games(run, tmp_path):
    (tmp_path / "many.py").write_text(
        "from retro import Program\nfrom games.kit.door import Door\n"
        "for n in range(30): globals()[f'g{n}'] = Program("
        "lambda pc, n=n: Door(pc).write(f'This is game {n}.'), title=f'Game {n}', fossil=True)"
    )
    more = register(tmp_path, **{f"g{n:02}": f"many:g{n}" for n in range(30)})

    two_pages_down = "\x1b[6~" * 2 + "\r"
    assert "This is game 22." in run(*PLAIN, keys=two_pages_down + "q", more=more).stdout


def test_as_a_door_it_has_a_log_of_its_own(run, tmp_path):
    drop_file = dropfiles.copy("wwiv-chain", tmp_path / "node")

    assert run("nim", f"/P{drop_file}", keys="x").returncode == 1
    assert "the heap fell over" in (tmp_path / "NIM.LOG").read_text()
    assert not (tmp_path / "ROB.LOG").exists()
    assert "Nim          /H8" in run("check", f"/P{drop_file}", "/H8").stdout


def test_its_journal_names_it_and_replays_with_its_settings(run, site, tmp_path):
    journal = tmp_path / "journal"
    run("nim", "/H13", *PLAIN, "--record", journal, keys="2")

    assert json.loads(journal.read_text().splitlines()[0])["start"]["program"] == "nim"
    replayed = retro("replay", journal, "--headless", env=with_path(site))
    assert (replayed.returncode, replayed.stderr) == (0, "")
    assert "another program's" in retro("replay", journal, "--headless").stderr


def test_serve_offers_it(site, tmp_path):
    enrol(tmp_path, "Ann")
    with serving(tmp_path, "--telnet", 0, "/H3", env=with_path(site)) as server:
        caller = server.call()
        caller.expect("Monte Carlo, Red Or Black and Nim")
        caller.log_in("Ann")
        caller.send("n")
        caller.expect("Heap of 3")


@pytest.mark.parametrize(
    ("target", "words"), [("nowhere:GAME", "does not load"), ("os:sep", "not a retro.Program")]
)
def test_a_broken_package_gets_one_line_and_spoils_no_other_game(run, tmp_path, target, words):
    more = register(tmp_path, broken=target)

    alone = run("broken", more=more)
    assert (alone.returncode, alone.stderr.count("\n"), words in alone.stderr) == (1, 1, True)
    assert "Heap of 21" in run(*PLAIN, keys="n1q", more=more).stdout
