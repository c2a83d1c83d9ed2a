"""The files in a data folder that hold players, each with the roster that knows its tables."""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from games.kit.storage import DamagedStore, ForeignStore, backups, files, players
from games.kit.storage.roster import PlayersRoster, Roster, RosterEntry
from hal import clock
from retro.programs.own_games import OWN_GAMES

_WORKING_FILES = ".tmp", "-journal", "-wal", "-shm"


def of_own_games() -> list[Roster]:
    """Our games' rosters. Each is in the module `roster`, beside the game's store."""
    packages = (game.store.rpartition(".")[0] for game in OWN_GAMES.values())
    return [import_module(f"{package}.roster").ROSTER for package in packages]


def of_games(folder: Path, others: Iterable[str] = ()) -> list[Roster]:
    """Our games' rosters, and one for each file that a door keeps with `Players`.

    The files named in `others` are known to be something else.
    """
    rosters = of_own_games()
    known = {*others, *(roster.file_name for roster in rosters)}
    for name in sorted(set(os.listdir(folder) if os.path.isdir(folder) else []) - known):
        if (
            not name.endswith(_WORKING_FILES)
            and ".damaged-" not in name
            and _is_players(folder / name)
        ):
            rosters.append(PlayersRoster(name))
    return rosters


def _is_players(path: Path) -> bool:
    """A file that is too damaged to tell is judged by its last backup."""
    for candidate in [path, *(backup.path for backup in backups.of(path)[-1:])]:
        if os.path.isfile(candidate):
            with suppress(sqlite3.Error), files.peek(candidate) as db:
                if db.execute("PRAGMA application_id").fetchone()[0] == players.APPLICATION_ID:
                    return True
    return False


def entries(folder: Path, rosters: Iterable[Roster]) -> list[RosterEntry]:
    """Every player in these files. A file that is missing or damaged has none."""
    found = []
    for roster in rosters:
        if os.path.exists(path := folder / roster.file_name):
            with (
                suppress(DamagedStore, ForeignStore),
                roster.open(path, writable=False) as store,
                store.reading() as db,
            ):
                found += roster.entries(db, clock.today())
    return found
