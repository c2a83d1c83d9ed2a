"""The show after a win, and the film of it."""

from pathlib import Path

from PIL import Image

from games.montecarlo import fireworks
from tools import readme_animations
from tools.benchmark.celebration import measure


def test_a_win_is_cheap_on_a_slow_line(tmp_path):
    size, time = measure(tmp_path, (("tiles", 9600, 8),))

    assert size.ours < 6000
    assert 5 <= time.ours <= 8


def test_the_last_frame_spells_the_words_above_the_dialog():
    for is_lavish in (True, False):
        cards = list(fireworks.letter_cards(fireworks.Celebration(100, is_lavish)))

        assert "".join(card.letter for card in cards) == "YOUWIN!"
        assert {card.row for card in cards} == {0}


def test_the_readmes_film_is_small_and_moves():
    film = Path(readme_animations.FOLDER, "monte-carlo.gif")
    with Image.open(film) as image:
        assert image.n_frames > 50
    assert film.stat().st_size < 500_000
