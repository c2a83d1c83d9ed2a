"""Journals recorded by release 700ca2f, to which A, Esc, Ctrl-L and clicks meant other things.

`expected.json` holds the coups and the bankroll that that release saved for each of them.
"""

import json
from pathlib import Path
from unittest import mock

import pytest

from games.redorblack.store import Entrant
from retro.programs.own_games import RED_OR_BLACK
from retro.session import recording

SAMPLES = Path(__file__).parent / "samples" / "edition-1"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


def outcome(journal):
    found, play = {"coups": []}, Entrant.play

    def watched(account, *arguments):
        player = play(account, *arguments)
        (last,) = account.last_coups(1)
        found["coups"].append(f"{last.bet.value} {last.wager} {last.gain}")
        found["bankroll"] = player.bankroll
        return player

    with mock.patch.object(Entrant, "play", watched):
        recording.replay_unseen(journal, recording.program_of(journal))
    return found


@pytest.mark.parametrize("name", EXPECTED)
def test_an_old_journal_ends_as_it_did_and_would_not_by_the_new_meanings(name):
    journal = recording.load(SAMPLES / f"{name}.journal")

    assert outcome(journal) == EXPECTED[name]
    assert outcome(journal._replace(edition=RED_OR_BLACK.edition)) != EXPECTED[name]
