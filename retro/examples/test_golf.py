"""Tests of golf.py, with no window and no waiting. Run them with: pytest test_golf.py"""

from pathlib import Path

import pytest
from golf import GOLF  # type: ignore[import-not-found]

from retro.testing import start

DEAL = "--seed", "9"
WINNING_KEYS = "t71t4t355tt44t6tt42766123t3216577t2t437tt116253tt5"


@pytest.mark.parametrize("view", [[], ["--screen", "ansi"]], ids=["graphics", "text"])
def test_a_game_is_won_by_keys_and_counted(view: list[str]) -> None:
    with start(GOLF, *DEAL, *view) as game:
        game.wait_for("Options")
        game.type(WINNING_KEYS)
        game.wait_for("You win!")
        game.type("ns")
        game.wait_for("Played 1, won 1")


def test_the_mouse_plays_and_the_game_resumes(tmp_path: Path) -> None:
    with start(GOLF, *DEAL, "--data", tmp_path) as game:
        game.click(220, 240)  # the stock
        game.drag(580, 160, 310, 240)  # from the last column to the pile
        game.click(40, 160)  # the first column
        game.hang_up()

    with start(GOLF, "--data", tmp_path, "--screen", "ansi") as game:
        game.wait_for("Left 33")
        game.press("u")
        game.wait_for("Left 34")


def test_help_opens_and_quit_ends_the_game() -> None:
    with start(GOLF) as game:
        game.press("h")
        assert "Clear all seven columns." in game.text
        game.press("escape", "q")
        assert game.wait_for_exit() == 0
