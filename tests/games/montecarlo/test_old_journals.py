"""Journals recorded by release 700ca2f, when some keys and clicks meant other things.

`expected.json` holds the table and the scores at which that release left each of them.
"""

import json
from pathlib import Path
from unittest import mock

import pytest

from games.kit.call import Call
from games.montecarlo import play
from games.montecarlo.controller import Controller
from hal import Machine
from retro.programs.own_games import MONTE_CARLO
from retro.session import recording

SAMPLES = Path(__file__).parent / "samples" / "edition-1"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


def outcome(journal):
    found = {}

    class Watched(Controller):
        def run(self):
            try:
                super().run()
            finally:  # The data file is still open here.
                game = self._sitting.game
                found["deal"], found["score"] = game.number, game.table.score
                found["table"] = " ".join(str(card or "--") for card in game.table.tableau)
                found["scores"] = self._sitting.account.statistics().scores

    with mock.patch.object(play, "Controller", Watched):
        recording.replay_unseen(journal, recording.program_of(journal))
    return found


@pytest.mark.parametrize("name", EXPECTED)
def test_an_old_journal_ends_as_it_did_and_would_not_by_the_new_meanings(name):
    journal = recording.load(SAMPLES / f"{name}.journal")

    assert outcome(journal) == EXPECTED[name]
    assert outcome(journal._replace(edition=2)) != EXPECTED[name]


def test_a_journal_of_edition_2_drags_changes_its_mind_declines_a_new_game_and_redoes():
    found = outcome(recording.load(SAMPLES.parent / "edition-2.journal"))

    assert (found["deal"], found["score"], found["scores"]) == (1, 4, [])


def test_a_new_journal_says_that_it_uses_the_new_meanings(tmp_path):
    with recording.recorder(tmp_path / "new")(Machine(), Call(data=tmp_path), MONTE_CARLO):
        pass

    assert recording.load(tmp_path / "new").edition == 2
