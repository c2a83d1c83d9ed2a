"""ALIASES.DAT, which tells apart callers who share a real name.

DOOR.SYS names a player by their real name, which a board does not keep unique. The first alias that
is seen with a name keeps that player. Any other alias becomes the player "Name (alias)".
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from sqlite3 import Connection

from games.kit.call import Call
from games.kit.names import clean_name, player_key
from games.kit.storage import DataFile, Store
from hal import clock
from retro.data import files

APPLICATION_ID = int.from_bytes(b"RALS")
MIGRATIONS = [
    [
        """CREATE TABLE callers (
            name TEXT NOT NULL, alias TEXT NOT NULL, key TEXT NOT NULL, player TEXT NOT NULL,
            PRIMARY KEY (name, alias))"""
    ]
]


def _summaries(db: Connection, today: date) -> dict[str, str]:
    return dict(db.execute("SELECT key, group_concat(alias, ', ') FROM callers GROUP BY key"))


def _before_move(db: Connection, key: str, name: str) -> None:
    db.execute("UPDATE callers SET player = ? WHERE key = ?", (name, key))


ALIASES_DAT = DataFile(
    "ALIASES.DAT",
    APPLICATION_ID,
    MIGRATIONS,
    players=["callers.key"],
    shown_name="callers.player",
    summaries=_summaries,
    before_move=_before_move,
)


def identify(
    call: Call,
    all_files: Callable[[], files.Files],
    *,
    board: str = "",
    may_have_namesakes: bool = False,
) -> Call:
    name, alias = call.user, call.alias
    if not (name and alias and may_have_namesakes):
        return call

    def shown_as() -> set[str]:
        everyone = files.entries(call.data, files.described(all_files()))
        return {entry.name for entry in everyone if entry.key == player_key(name)}

    files.back_up_daily(call.data, [ALIASES_DAT], clock.today(), lambda line: None)
    with ALIASES_DAT.open(call.data) as store:
        return replace(call, user=player_for(store, name, alias, shown_as))


def player_for(store: Store, name: str, alias: str, shown_as: Callable[[], set[str]]) -> str:
    """`shown_as` gives the names under which the games show the player `name` so far."""
    caller = player_key(name), player_key(alias)
    with store.transaction() as db:
        query = "SELECT player FROM callers WHERE name = ? AND alias = ?"
        if row := db.execute(query, caller).fetchone():
            return str(row[0])
        query = "SELECT alias FROM callers WHERE key = ?"
        if owners := {owner for (owner,) in db.execute(query, caller[:1])}:
            is_owner = caller[1] in owners
        else:  # Data from before this file was kept belongs to the alias that it shows.
            owners = set(map(player_key, shown_as())) - {player_key(clean_name(name))}
            is_owner = not owners or player_key(clean_name(alias)) in owners
        player = name if is_owner else f"{name} ({alias})"
        db.execute("INSERT INTO callers VALUES (?, ?, ?, ?)", (*caller, player_key(player), player))
    return player
