"""The switches of the 1991 manual, with its ranges and its examples."""

import itertools
import sys

import pytest

from retro.cli import main, parser_for
from tests.games.kit import dropfiles
from tests.support.programs import retro

DEFAULTS = {"turns": 5, "max_bet": 10_000, "make_up_days": 3, "casino_odds": False}


def parse(*words):
    return parser_for("rob").parse(words)


@pytest.mark.parametrize(
    ("typed", "changed"),
    [
        ("", {}),
        ("/T1 /M1 /B1", {"turns": 1, "make_up_days": 1, "max_bet": 1}),
        ("/t99 /m5 /b$25,000", {"turns": 99, "make_up_days": 5, "max_bet": 25_000}),
        ("/T0 /M0 /B0", {}),
        ("/T100 /M6", {}),
        ("/T-1 /M-1 /B-1", {}),
        ("/T07", {"turns": 7}),
        ("--turns 7 --make-up-days 2 --max-bet 50", {"turns": 7, "make_up_days": 2, "max_bet": 50}),
        ("--odds casino", {"casino_odds": True}),
    ],
)
def test_the_terms_have_the_manuals_ranges_and_fall_backs(typed, changed):
    assert parse(*typed.split()).programs[0].settings == DEFAULTS | changed


def test_switches_go_in_any_order_and_letter_case():
    long = parse("--turns=7", "--max-bet=9", "--make-up-days=2", "--drop-file=/Bbs", "--door-sys")

    for words in itertools.permutations(["/t7", "/B9", "/m2", "/p/Bbs", "/d"]):
        assert parse(*words) == long


def test_an_options_value_is_never_a_switch():
    args = parse("--line", "/dev/ttyS0", "--user", "/D", "--drop-file", "/tmp", "--data", "/b5")

    assert (args.line, args.user, args.drop_file) == ("/dev/ttyS0", "/D", "/tmp")
    assert not args.door_sys
    assert args.programs[0].settings == DEFAULTS


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("/X", "there is no switch /X"),
        ("/dev/ttyS0", "there is no switch /dev/ttyS0"),
        ("/Tfive", "'five' is not a whole number"),
        ("/tmp/node1", "there is no switch /tmp/node1"),
        ("/P /ptys/node1", "/P needs its value straight after it"),
        ("--dta /tmp/x", "unrecognized arguments: --dta"),
        ("--odds long", "casino"),
        ("--node one", "not a node number"),
    ],
)
def test_a_wrong_switch_gets_one_line(typed, words, capsys):
    assert main(["rob", *typed.split()]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert words in line


@pytest.mark.skipif(sys.platform == "win32", reason="makes a folder called C:")
@pytest.mark.parametrize(
    ("typed", "name", "turns", "make_up_days", "highest_bet"),
    [
        ("/t7 /m2 /b25000 /pC:\\RA\\", "ANNA DE LA RUE", 7, 2, "$25,000"),
        ("/m5 /p{root}\\RA\\", "ANNA DE LA RUE", 5, 5, "$10,000"),
        ("/pC:\\RA\\ /D", "JUNE ABERNATHY", 5, 3, "$10,000"),
        ("/t10 /m3 /pC:\\RA\\", "ANNA DE LA RUE", 10, 3, "$10,000"),
    ],
)
def test_the_manuals_examples_work(typed, name, turns, make_up_days, highest_bet, tmp_path):
    drive = tmp_path / "C:"
    dropfiles.copy("synchronet-dorinfo-node10", drive / "RA", name="DORINFO1.DEF")
    dropfiles.copy("gap-doorsys-31-ctrl-z", drive / "RA")
    switches = [word.format(root=str(drive).replace("/", "\\")) for word in typed.split()]

    options = "--data", tmp_path, "--date", "1991-09-16"
    shown = retro("rob", *switches, *options, input=" h    q", cwd=tmp_path).stdout

    assert f"Welcome, {name}." in shown
    assert f"Turns {turns}  Make-up days {make_up_days} " in shown
    assert highest_bet in shown
