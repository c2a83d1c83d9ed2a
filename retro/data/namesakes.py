"""Gives a caller a player of their own, even if another user of the board has the same name."""

from contextlib import suppress
from dataclasses import replace

from games.kit.aliases import ROSTER
from games.kit.call import Call
from games.kit.names import player_key
from games.kit.storage import StoreError
from hal import clock


def told_apart(call: Call) -> Call:
    name, alias = call.user, call.alias
    assert name and alias

    def shown_as() -> set[str]:
        from retro.data import (
            rosters,  # It loads both games, and only a caller's first call needs it.
        )

        everyone = rosters.entries(call.data, rosters.of_own_games())
        return {entry.name for entry in everyone if entry.key == player_key(name)}

    with ROSTER.open(call.data / ROSTER.file_name) as store:
        with suppress(StoreError):  # A backup that fails is no reason to turn the caller away.
            store.back_up_daily(clock.today())
        return replace(call, user=ROSTER.player_for(store, name, alias, shown_as))
