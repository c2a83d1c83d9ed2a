"""Another package's games, installed by pip and found by their entry points."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from retro import Option, Program
from retro.commands.parser import Parser
from retro.failure import Failure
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


ODD = """
from games.kit.door import Door
from retro import Option, Program

def main(pc, port, size, level, rule):
    with Door(pc) as door:
        door.write(f"Got {port} {size} {level()} {rule()}.")
    print(port, size, level(), rule())

ODD = Program(main, title="Odd", fossil=True, options=[
    Option("--io", type=lambda text: int(text, 16), name="port"),
    Option("--size", type=lambda text: tuple(map(int, text.split("x")))),
    Option("--level", type={"easy": lambda: 1, "hard": lambda: 9}),
    Option("--rule", type={"new": lambda: "new"}, default=lambda: "old"),
])
"""
ODD_OPTIONS = "--io", "3f8", "--size", "3x4", "--level", "hard"


@pytest.fixture
def odd(tmp_path):
    (tmp_path / "odd.py").write_text(ODD)
    return with_path(*register(tmp_path, odd="odd:ODD"))


def test_a_journal_keeps_settings_that_are_not_their_own_text(odd, tmp_path):
    journal = tmp_path / "journal"
    retro("odd", *ODD_OPTIONS, *PLAIN, "--data", tmp_path, "--record", journal, input="", env=odd)

    replayed = retro("replay", journal, "--headless", env=odd)
    assert (replayed.stderr, replayed.stdout) == ("", "1016 (3, 4) 9 old\n")


def test_serve_hands_a_caller_settings_that_cannot_be_pickled(odd, tmp_path):
    enrol(tmp_path, "Ann")
    with serving(tmp_path, "--telnet", 0, *ODD_OPTIONS, env=odd) as server:
        caller = server.call()
        caller.log_in("Ann")
        caller.send("o")
        caller.expect("Got 1016 (3, 4) 9 old.")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Option("--"),
        lambda: Option("--two words"),
        lambda: Option("--x", switch="/"),
        lambda: Option("--x", type=["easy", "hard"]),
        lambda: Option("--x", type={1: "easy"}),
        lambda: Option("--sound", default=True),
        lambda: Program("main"),
        lambda: Program(print, files="NIM.DAT"),
        lambda: Program(print, options=Option("--x")),
        lambda: Program(print, options=["--x"]),
        lambda: Program(print, options=[Option("--x"), Option("--x")]),
        lambda: Program(print, options=[Option("--x", switch="/x"), Option("--y", switch="/X")]),
    ],
)
def test_a_mistake_in_a_program_is_refused_where_it_is_made(mistake):
    with pytest.raises((ValueError, TypeError), match=r"must|needs|default|two options"):
        mistake()


def test_a_switch_may_take_a_path_and_a_program_may_not_take_the_version_flag():
    program = Program(print, name="p", options=[Option("--map", switch="/W", type=Path)])
    (parser := Parser("p", "", print)).add_programs([program], alone=True)
    assert parser.parse(["/Wmaps/one"]).programs[0].settings == {"map": Path("maps/one")}

    with pytest.raises(Failure, match="every program has --version"):
        parser.add_programs([Program(print, options=[Option("--version")])], alone=True)


def test_a_program_that_raises_gets_its_own_traceback(run):
    failed = run("nim", *PLAIN, keys="x")

    assert failed.returncode == 1 and "internal error" not in failed.stderr
    assert re.match(r'Traceback.*\n  File ".*nim.py", line 9, in main\n', failed.stderr)


def test_so_does_one_that_fails_at_import_but_under_a_bbs_only_in_its_log(run, tmp_path):
    (tmp_path / "bad.py").write_text("\n1 / 0")
    more, place = register(tmp_path, bad="bad:GAME"), r'File ".*bad.py", line 2, in <module>\n'
    drop_file = dropfiles.copy("wwiv-chain", tmp_path / "node")

    assert re.search(place, run("bad", more=more).stderr)
    as_door = run("bad", "/X9", f"/P{drop_file}", "--its-own", more=more)
    assert (as_door.returncode, as_door.stderr.count("\n")) == (1, 1)
    assert re.search(place, (tmp_path / "BAD.LOG").read_text())


def test_a_package_that_exits_as_it_is_imported_is_left_out(run, tmp_path):
    (tmp_path / "leaver.py").write_text("import sys\nsys.exit(3)\n")

    done = run("--help", more=register(tmp_path, leaver="leaver:GAME"))

    assert done.returncode == 0 and "play Nim" in done.stdout
    assert "the program leaver does not load (SystemExit(3)" in done.stderr
