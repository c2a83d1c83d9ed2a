"""A listed DOS door's name, its limit of nodes and its daily command."""

import pytest

from retro.failure import Failure
from retro.programs import catalogue
from tests.hal.dos.running import build
from tests.retro.serve.callers import PASSWORD, enrol, serving

LIST = """version = 1
[[program]]
name = "Planets"
run = "planets/start.bat"
console = true
nodes = 2
daily = "upkeep.bat tidy"
"""
ANNS_DROP_FILE = "0\n0\n38400\nA board\n1\nAnn Lee\nAnn\n50\n60\n1\n7\n"
# It waits for so many ticks of the timer, 18.2 to the second.
NAP = "mov si, {}\nagain: hlt\ndec si\njnz again\nDOS 4C00h"


@pytest.fixture
def data(tmp_path):
    (door := tmp_path / "data" / "planets").mkdir(parents=True)
    (door.parent / catalogue.DOS_LIST).write_text(LIST)
    build(door / "KEY.COM", "DOS 0800h\nDOS 4C00h")
    build(door / "NAP.COM", NAP.format(18 * 20))
    (door / "START.BAT").write_bytes(b"@echo off\r\necho in>>DIARY\r\necho Node %NODE%\r\nkey\r\n")
    (door / "UPKEEP.BAT").write_bytes(b"echo %1>>DIARY\r\nnap\r\necho done>>DIARY\r\n")
    return door.parent


def diary(data):
    return (data / "planets" / "DIARY").read_text().split()


def test_a_bbs_starts_it_by_name(data, start, tmp_path):
    (tmp_path / "DOOR32.SYS").write_text(ANNS_DROP_FILE)

    start("PLANETS", f"/P{tmp_path}").wait_for("Node 1")

    assert b"\r\nAnn" in (data / "planets" / "NODE1" / "DOOR.SYS").read_bytes()


def test_the_daily_command_runs_once_before_anybody_and_the_wait_is_not_idleness(data, start):
    options = "--screen", "ansi", "--idle", 5
    ann, bob = (start("planets", "--user", name, *options) for name in ("Ann", "Bob"))

    ann.wait_for("Node")
    bob.wait_for("Node")

    assert diary(data) == ["tidy", "done", "in", "in"]
    assert "UPKEEP.BAT ended with status 0" in (data / "DOS.LOG").read_text()


def test_the_next_days_command_waits_until_nobody_is_in(data, start):
    ann = start("planets", "--user", "Ann", "--date", "1991-09-16")
    ann.wait_for("Node")

    start("planets", "--user", "Bob", "--date", "1991-09-17").wait_for("try again", seconds=70)
    cleo = start("planets", "--user", "Cleo", "--date", "1991-09-17")
    cleo.wait(10)
    assert diary(data) == ["tidy", "done", "in"]
    ann.press("space")

    cleo.wait_for("Node")
    assert diary(data) == ["tidy", "done", "in"] * 2


def test_a_hang_up_does_not_cut_the_daily_command_short(data, start):
    ann = start("planets", "--user", "Ann", "--screen", "ansi")
    ann.wait_for("Please wait")

    ann.hang_up()
    start("planets", "--user", "Bob").wait_for("Node")

    assert diary(data) == ["tidy", "done", "in"]


def test_a_daily_command_that_fails_is_logged_and_keeps_nobody_out(data, start):
    build(data / "planets" / "NAP.COM", "db 0Fh, 0FFh")

    start("planets").wait_for("Node")

    assert "UPKEEP.BAT failed: NAP.COM" in (data / "DOS.LOG").read_text()


def test_a_caller_past_the_limit_of_nodes_is_told_so_until_one_leaves(data, start):
    ann = start("planets", "--user", "Ann")
    ann.wait_for("Node 1")
    start("planets", "--user", "Bob").wait_for("Node 2")

    start("planets", "--user", "Cleo").wait_for("This door is full.")
    ann.press("space")
    ann.wait_for_exit()

    start("planets", "--user", "Cleo").wait_for("Node 1")


def test_the_drop_files_name_the_board_and_its_sysop(data):
    (data / catalogue.DOS_LIST).write_text(LIST.replace("daily", "# daily"))
    enrol(data, "Ann")
    with serving(data, "--rlogin", 0, "--board", "The Inn", "--sysop", "Jo Boss") as server:
        server.rlogin(PASSWORD, "Ann", "xtrn=planets").expect("Node 1")

    dorinfo = (data / "planets" / "NODE1" / "DORINFO1.DEF").read_text()
    assert dorinfo.splitlines()[:3] == ["The Inn", "Jo", "Boss"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Planets", "rob", "another program or command is called rob"),
        ("Planets", "Two words", "one word"),
        ("version = 1", LIST, "program 2: another program"),
        ("nodes = 2", "nodes = 0", "from 1 to 255"),
        ("nodes = 2", "nodes = true", "a whole number"),
        ("console = true", "", "only a door has nodes"),
        ("upkeep.bat", "none.bat", "no program"),
    ],
    ids=range(7),
)
def test_a_mistake_in_the_list_is_named(data, old, new, said):
    (data / catalogue.DOS_LIST).write_text(LIST.replace(old, new))

    with pytest.raises(Failure, match=said):
        catalogue.listed_in(data)
