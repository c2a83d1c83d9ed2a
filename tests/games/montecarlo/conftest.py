from contextlib import ExitStack

import pytest

from tests.games.montecarlo.player import Player


@pytest.fixture(params=[True, False], ids=["ega", "text"])
def start(request, tmp_path):
    """Starts the game in each view in turn, on deal 1 unless told otherwise."""
    with ExitStack() as players:
        yield lambda deal=1, **options: players.enter_context(
            Player(tmp_path, request.param, deal=deal, **options)
        )


@pytest.fixture
def text(tmp_path):
    """Starts the text view alone, for what does not depend on the view."""
    with ExitStack() as players:
        yield lambda deal=1, **options: players.enter_context(
            Player(tmp_path, False, deal=deal, **options)
        )
