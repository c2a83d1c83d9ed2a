"""ALIASES.DAT, which tells apart callers who share a real name.

DOOR.SYS names a player by their real name, which a board does not keep unique. The first alias that
is seen with a name keeps that player. Any other alias becomes the player "Name (alias)".
"""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from sqlite3 import Connection

from games.kit.names import clean_name, player_key
from games.kit.storage import Store
from games.kit.storage.roster import Roster, RosterEntry

APPLICATION_ID = int.from_bytes(b"RALS")
MIGRATIONS = [
    [
        """CREATE TABLE callers (
            name TEXT NOT NULL, alias TEXT NOT NULL, key TEXT NOT NULL, player TEXT NOT NULL,
            PRIMARY KEY (name, alias))"""
    ]
]


class Aliases(Roster):
    file_name = "ALIASES.DAT"

    def open(self, path: Path, *, writable: bool = True) -> Store:
        return Store(path, APPLICATION_ID, MIGRATIONS, writable=writable)

    def player_for(
        self, store: Store, name: str, alias: str, shown_as: Callable[[], set[str]]
    ) -> str:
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
            db.execute(
                "INSERT INTO callers VALUES (?, ?, ?, ?)", (*caller, player_key(player), player)
            )
        return player

    def entries(self, db: Connection, today: date) -> list[RosterEntry]:
        rows = db.execute("SELECT key, player, group_concat(alias, ', ') FROM callers GROUP BY key")
        return [RosterEntry(key, clean_name(player), aliases) for key, player, aliases in rows]

    def move(self, db: Connection, key: str, name: str) -> None:
        db.execute(
            "UPDATE callers SET key = ?, player = ? WHERE key = ?", (player_key(name), name, key)
        )

    def remove(self, db: Connection, key: str) -> None:
        db.execute("DELETE FROM callers WHERE key = ?", (key,))


ROSTER = Aliases()
