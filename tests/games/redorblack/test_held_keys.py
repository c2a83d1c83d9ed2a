"""A held key hurries a deal, and never stakes or confirms."""

import pytest

from hal import Key
from tests.games.redorblack.coups import account


@pytest.mark.parametrize("delay", [50, 1000])
@pytest.mark.parametrize("line", [(), ("--baud", 2400)], ids=["window", "2400 baud"])
@pytest.mark.parametrize(("first", "rate"), [(0.25, 30), (0.66, 25), (1.0, 10)])
def test_holding_again_stakes_once(play, store, delay, line, first, rate):
    """A keyboard repeats after `first` seconds, `rate` times a second. No release is sent."""
    game = play(f" D{delay}\rP1\rR", *line)
    game.wait(30)

    game.post(Key.of("a"), seconds=first)
    for _ in range(rate):
        game.post(Key.of("a"), seconds=1 / rate)

    assert account(store).visit().coups == 2


def test_a_key_held_in_the_window_hurries_the_deal_and_leaves_its_result_in_sight(play):
    game = play(" P1\rR")

    game.hold("a", 1.2)

    assert "Turns 3" in game.text and "Again, Play" in game.text and " Red " in game.text


def test_each_press_of_again_still_stakes(play, store):
    play(" P1\rRAAA")

    assert account(store).visit().coups == 4


@pytest.mark.parametrize(("key", "page"), [("h", "page 1 of 2"), ("s", "Hall of fame")])
def test_a_held_key_opens_its_page_and_does_not_close_it(play, key, page):
    game = play(" ")
    game.hold(key, 2)

    assert page in game.text
    assert game.sent.count(page.encode()) == 1
