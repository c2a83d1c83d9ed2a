import pytest

from games.redorblack.play import main
from games.redorblack.rules import Shoe
from games.redorblack.store import open_store
from games.redorblack.tournament import House
from tests.games.kit.caller import Caller


@pytest.fixture
def data(tmp_path):
    """The data folder of the test's calls."""
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


@pytest.fixture
def store(data):
    with open_store(data) as store:
        yield store


@pytest.fixture
def play(start, data):
    """Start a call, type the keys, and let any deal end. Without `ansi` it is on a plain line."""

    def play(keys="", *options, user="Ann", day="1991-09-01", ansi=True):
        screen = () if ansi else ("--screen", "ascii")
        game = start("rob", "--date", day, *screen, *(("--user", user) if user else ()), *options)
        game.wait_for("any key" if user else "?")
        game.type(keys)
        game.wait(0 if game.status is not None else 12)
        return game

    return play


@pytest.fixture
def call(data):
    """For the bytes on the line, or a call at midnight: Ann takes the steps of a `Caller`."""

    def call(*steps, house=None, **terms):
        return Caller(*steps, **{"user": "Ann", "data": data, **terms}).run(main, house or House())

    return call


@pytest.fixture
def stack(monkeypatch):
    """Make every coup the given one."""
    return lambda coup: monkeypatch.setattr(Shoe, "deal", lambda shoe: coup)
