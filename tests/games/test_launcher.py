"""The menu of games."""

import subprocess
import sys
from dataclasses import replace

import pytest

from games.kit.call import Call
from games.launcher import choose_game
from hal import Key
from retro import Program

GAMES = [
    ("Monte Carlo", "Solitaire"),
    ("Legend of the Red Dragon", "Slay it, " * 20),
    *((f"Door {number}", "A DOS door") for number in range(3, 26)),
]
LOOKS = {"graphics": (), "ansi": ("--screen", "ansi"), "ascii": ("--screen", "ascii")}
any_look = pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)


@pytest.fixture
def menu(start):
    """A menu of so many games. Its `chosen` gets what `choose_game` returns."""

    def menu(count, *options, **call):
        def main(pc):
            replace(Call.of(pc), **call).connect(pc)
            chosen.append(choose_game(pc, GAMES[:count]))

        chosen = []
        game = start(Program(main, has_text_view=True), *options)
        game.chosen = chosen
        game.wait_for("Quit")
        return game

    return menu


@any_look
@pytest.mark.parametrize("count", [2, 5, 25])
def test_titles_and_words_are_whole(menu, look, count):
    text = menu(count, *look).text

    assert "Legend of the Red Dragon" in text and "Monte Carlo" in text
    assert {word.strip(".,") for word in text.split() if word.startswith("Sl")} == {"Slay"}


@pytest.mark.parametrize(
    ("count", "keys", "chosen"),
    [
        (2, "2", 1),
        (2, "L", 1),
        (2, "down enter", 1),
        (2, "up enter", None),
        (2, "3", None),
        (2, "q", None),
        (2, "0 7 x escape", None),
        (25, "1 2", 11),
        (25, "2 5", 24),
        (25, "3", 2),
        (25, "1 enter", 0),
        (25, "1 escape 4", 3),
        (25, "2 9 5", 4),
        (25, "pagedown pagedown space", 24),
    ],
)
def test_any_game_can_be_chosen_by_keys(menu, count, keys, chosen):
    game = menu(count, "--screen", "ansi")

    game.press(*keys.split())

    assert game.chosen == [chosen]


def test_an_enter_after_the_number_goes_no_further(start):
    game = start("--user", "Ann")
    game.wait_for("Quit")

    game.post(Key.of("2"), seconds=0.15)
    game.press("enter")
    game.wait(5)

    assert "John Parlin" in game.text


def test_an_enter_that_was_left_over_starts_no_game(start):
    def main(pc):
        pc.post(Key.of("enter"))
        choose_game(pc, GAMES)

    game = start(main)
    game.wait(5)

    assert game.status is None


def test_a_digit_that_could_begin_a_number_counts_alone_after_a_while(menu):
    game = menu(25, "--screen", "ansi")

    game.press("2")
    assert not game.chosen and "another digit" in game.text
    game.wait(2)

    assert game.chosen == [1]


@pytest.mark.parametrize("look", ["graphics", "ansi"])
def test_a_game_on_the_second_page_can_be_clicked(menu, look):
    game = menu(25, *LOOKS[look])

    for words in ("More", "Door 14"):
        row, line = next(it for it in enumerate(game.text.split("\n")) if words in it[1])
        game.click(8 * line.index(words), 14 * row + 3)

    assert game.chosen == [13]


@any_look
def test_a_board_has_its_name_up(menu, look):
    assert "Café Noir, run by Tom" in menu(2, *look, board="Café Noir", sysop="Tom").text.replace(
        "Cafe", "Café"
    )


@pytest.mark.parametrize("baud", [2400, 9600])
def test_a_slow_line_gets_the_whole_menu_as_text_in_six_seconds(menu, baud):
    game = menu(2, "--baud", baud)

    assert len(game.sent) * 10 / baud < 6 and not game.pc.ega.attributes.graphics


def test_playing_only_monte_carlo_makes_no_rob_dat(start):
    game = start("--user", "Ann")
    game.wait_for("Quit")

    game.press("m")
    game.wait(5)

    assert [path.name for path in game.data.glob("*.DAT")] == ["MC.DAT"]


def test_a_text_caller_loads_no_numpy():
    program = """
import sys
from games.kit.call import Call
from games.launcher import choose_game
from hal import Key, Machine
Call(graphics=False).connect(pc := Machine())
pc.post(Key.of("1"))
print(choose_game(pc, [("Nim", "")]), "numpy" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)

    assert done.stdout.split() == ["0", "False"], done.stderr
