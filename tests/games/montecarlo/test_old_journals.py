"""Journals of each release, in which some keys and clicks meant other things.

Each folder's `expected.json` says how the release itself left each of them. Those of edition 2
click every button of the table and of each dialog, in both views, and those of edition 3 all that
it has moved or added.
"""

import json
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest

from games.kit.call import Call
from games.montecarlo import editions, play, store
from games.montecarlo.controller import Controller
from retro.programs.monte_carlo import MONTE_CARLO
from retro.session import recording
from retro.session.replay import replay_unseen

SAMPLES = Path(__file__).parent / "samples"
FOLDERS = [SAMPLES / f"edition-{number}" for number in editions.EDITIONS]
FIRST, SECOND, THIRD = (json.loads((it / "expected.json").read_text()) for it in FOLDERS)
QUERIES = {
    "games": "SELECT player, deal, moves FROM games",
    "results": "SELECT player, deal, score, counts FROM results",
    "players": "SELECT player, sound, session_statistics, winnable, background, back FROM players",
}


def last_table(journal):
    found = {}

    class Watched(Controller):
        def run(self, *arguments):
            try:
                super().run(*arguments)
            finally:  # The data file is still open here.
                game = self._sitting.game
                found["deal"], found["score"] = game.number, game.table.score
                found["table"] = " ".join(str(card or "--") for card in game.table.tableau)
                found["scores"] = self._sitting.account.statistics().scores

    with mock.patch.object(play, "Controller", Watched):
        replay_unseen(journal)
    return found


def stored_rows(journal, graphics=None):
    found = {}

    def main(pc, **settings):
        call = Call.of(pc)
        replace(call, graphics=call.graphics if graphics is None else graphics).connect(pc)
        try:
            MONTE_CARLO.main(pc, **settings)
        finally:
            with store.open_store(call.data) as file, file.reading() as db:
                for name, query in QUERIES.items():
                    found[name] = [list(row) for row in db.execute(f"{query} ORDER BY rowid")]

    replay_unseen(journal, replace(MONTE_CARLO, main=main))
    return found


@pytest.mark.parametrize("name", FIRST)
def test_edition_1_ends_as_it_did_and_would_not_by_later_meanings(name):
    journal = recording.load(SAMPLES / f"edition-1/{name}.journal")

    assert last_table(journal) == FIRST[name]
    assert last_table(journal._replace(edition=2)) != FIRST[name]


@pytest.mark.parametrize("name", SECOND)
def test_edition_2_stores_what_it_did_even_when_shown_as_text(name):
    journal = recording.load(SAMPLES / f"edition-2/{name}.journal")

    assert stored_rows(journal, graphics=False) == SECOND[name]


@pytest.mark.parametrize("name", ["table-graphics", "options-graphics"])
def test_edition_2_plays_in_graphics_and_would_not_by_later_meanings(name):
    journal = recording.load(SAMPLES / f"edition-2/{name}.journal")

    assert stored_rows(journal) == SECOND[name]
    assert stored_rows(journal._replace(edition=3), graphics=False) != SECOND[name]


@pytest.mark.parametrize("name", THIRD)
def test_edition_3_stores_what_it_did(name):
    journal = recording.load(SAMPLES / f"edition-3/{name}.journal")

    assert stored_rows(journal, graphics=False) == THIRD[name]


def test_a_new_journal_has_the_latest_edition():
    assert MONTE_CARLO.edition == editions.LATEST == 3
