"""Journals recorded by release 0.1.0 (edition 1) and release 0.2.0 (edition 2).

Each `expected.json` holds the coups and the bankroll that its release saved for each journal.
"""

import json
from pathlib import Path
from unittest import mock

import pytest

from games.redorblack import editions
from games.redorblack.store import Entrant
from retro.session import recording
from retro.session.replay import replay_unseen

EXPECTED = {
    f"{path.parent.name}/{name}": expected
    for path in sorted(Path(__file__).parent.glob("samples/edition-*/expected.json"))
    for name, expected in json.loads(path.read_text()).items()
}
UNCHANGED = {"edition-2/help"}  # The help has new pages, but as many.


def outcome(journal):
    found, play = {"coups": []}, Entrant.play

    def watched(account, *arguments):
        player = play(account, *arguments)
        (last,) = account.last_coups(1)
        found["coups"].append(f"{last.bet.value} {last.wager} {last.gain}")
        found["bankroll"] = player.bankroll
        return player

    with mock.patch.object(Entrant, "play", watched):
        replay_unseen(journal)
    return found


@pytest.mark.parametrize("name", EXPECTED)
def test_an_old_journal_ends_as_it_did_and_would_not_by_the_new_meanings(name):
    journal = recording.load(Path(__file__).parent / "samples" / f"{name}.journal")

    assert outcome(journal) == EXPECTED[name]
    as_if_new = outcome(journal._replace(edition=editions.LATEST))
    assert (as_if_new == EXPECTED[name]) == (name in UNCHANGED)
