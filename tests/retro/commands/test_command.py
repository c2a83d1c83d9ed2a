"""The command line: help, bad input, and `retro solve`."""

import pytest

from games.kit.cards import numbered_deck
from games.montecarlo.rules import Game
from retro import __version__
from retro.cli import COMMANDS
from tests.games.montecarlo.player import UNWINNABLE
from tests.support.desktop import picture_in
from tests.support.programs import environment, retro


def deck(number):
    return " ".join(map(str, numbered_deck(number)))


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_every_command_has_help_and_a_version(command):
    assert "usage: retro" in retro(*command, "--help").stdout
    assert retro(*command, "--version").stdout == f"retro-hal {__version__}\n"


@pytest.mark.parametrize(
    ("words", "status", "says"),
    [
        ("mc --frobnicate", 2, "--frobnicate; see retro mc --help"),
        ("poker", 2, "try one of mc, rob"),
        ("mc /VGA", 2, "/VGA"),
        ("mc --deal seven", 2, "not a deal number"),
        ("rob --baud fast", 2, "not a baud rate"),
        ("rob --baud 0", 2, "not a baud rate"),
        ("rob --date 1991-02-30", 2, "not a date"),
        ("mc --screen vga", 2, "sixel"),
        ("mc --line /dev/ttyNONE", 1, "/dev/ttyNONE does not exist"),
        ("term /dev/ttyNONE", 1, "/dev/ttyNONE does not exist"),
        ("term stdio", 1, "no display"),
        ("mc --line gopher://localhost", 1, "socket://host:port"),
        ("mc", 1, "no display"),
        ("mc --line stdio --screenshot missing/last.png", 1, "no such folder"),
        ("rob --line stdio --record missing/journal", 1, "no such folder"),
        ("mc --line stdio --data file/data", 1, "--data"),
        ("rob --line stdio --data file/data", 1, "--data"),
        ("replay missing", 1, "cannot read missing"),
    ],
)
def test_bad_input_gets_one_line_with_its_cause(tmp_path, words, status, says):
    (tmp_path / "file").touch()
    result = retro(*words.split(), cwd=tmp_path, env=environment(XDG_DATA_HOME=str(tmp_path)))

    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1)
    assert says in result.stderr


@pytest.mark.posix("X11")
def test_a_display_that_does_not_answer_is_named(tmp_path):
    result = retro("mc", "--data", tmp_path, env=environment(DISPLAY=":4321"))

    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "display cannot be opened" in result.stderr


@pytest.mark.parametrize("switch", ["/LCD", "/lcd", "/Lcd", "--lcd"])
def test_lcd_is_taken_in_any_letter_case(tmp_path, switch):
    options = "--data", tmp_path, "--line", "stdio", "--screen", "sixel"
    retro("mc", switch, "--deal", 1, *options, "--screenshot", tmp_path / "last.png", input="q")

    picture = picture_in(tmp_path / "last.png")
    assert picture.shape == (350, 640, 3)
    assert picture.any()
    assert (picture == picture[..., :1]).all()


def test_solve_prints_a_verdict_for_each_deck_and_moves_that_win():
    result = retro("solve", input=f"\ufeff{deck(1)}\r\n\n{deck(UNWINNABLE).lower()}")
    won, lost = result.stdout.splitlines()

    assert (result.returncode, lost) == (0, "unwinnable")
    assert retro("solve", "--deal", 1).stdout == won + "\n"
    verdict, *words = won.split()
    places = [
        [5 * int(at[0]) + int(at[1]) - 6 for at in w.split("-")] if w != "deal" else None
        for w in words
    ]
    assert verdict == "winnable"
    assert Game.start(1, places).table.is_won


@pytest.mark.parametrize(
    ("bad", "says"),
    [
        (deck(1)[:-3], "51 cards"),
        (deck(1).replace("AS", "KD"), "KD is there 2 times"),
        (deck(1).replace("AS", "1X"), "'1X' is not a card"),
    ],
)
def test_solve_names_a_bad_deck_by_its_line_and_goes_on(bad, says):
    result = retro("solve", input=f"{deck(1)}\n{bad}\n{deck(1)}\n")

    assert (result.returncode, result.stdout.count("winnable")) == (1, 2)
    assert result.stderr.startswith("retro: line 2: ")
    assert says in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize("end", ["\r", "\r\0\n\0"])
def test_solve_reads_any_line_end_and_counts_the_lines_right(end):
    result = retro("solve", input=end.join([deck(1)] * 30 + ["AS"]))

    assert result.stdout.count("winnable") == 30 and "line 31: " in result.stderr
