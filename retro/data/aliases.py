"""ALIASES.DAT, which tells apart callers who share a real name.

DOOR.SYS names a player by their real name, which a board does not keep unique. The first alias that
is seen with a name keeps that player. Any other alias becomes the player "Name (alias)".
"""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from sqlite3 import Connection

from games.kit.names import clean_name, player_key
from games.kit.storage import DataFile
from games.kit.storage.audit import TEXT, require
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


def _audit(db: Connection) -> None:
    require(db, "callers", name=TEXT, alias=TEXT, key=TEXT, player=TEXT)


def _summaries(db: Connection, today: date) -> dict[str, str]:
    return dict(db.execute("SELECT key, group_concat(alias, ', ') FROM callers GROUP BY key"))


def _before_move(db: Connection, key: str, name: str) -> None:
    db.execute("UPDATE callers SET player = ? WHERE key = ?", (name, key))
    # Some boards give the name as the alias too. Such a caller comes under the new name from now
    # on, and whoever comes under the old one is a stranger.
    if (new_key := player_key(name)) != key:
        keys = {"old": key, "new": new_key}
        known_by_name = "key = :old AND name = :old AND alias = :old"
        db.execute(
            f"UPDATE OR IGNORE callers SET name = :new, alias = :new WHERE {known_by_name}", keys
        )
        db.execute(f"DELETE FROM callers WHERE {known_by_name}", keys)


ALIASES_DAT = DataFile(
    "ALIASES.DAT",
    APPLICATION_ID,
    MIGRATIONS,
    players=["callers.key"],
    shown_name="callers.player",
    audit=_audit,
    summaries=_summaries,
    before_move=_before_move,
)


def player_for(folder: Path, name: str, alias: str, all_files: Callable[[], files.Files]) -> str:
    caller = player_key(name), player_key(alias)
    files.back_up_daily(folder, [ALIASES_DAT], clock.today(), lambda failure: None)
    with ALIASES_DAT.open(folder) as store, store.transaction() as db:
        query = "SELECT player FROM callers WHERE name = ? AND alias = ?"
        if row := db.execute(query, caller).fetchone():
            return str(row[0])
        query = "SELECT alias FROM callers WHERE key = ?"
        if owners := {owner for (owner,) in db.execute(query, caller[:1])}:
            is_owner = caller[1] in owners
        else:  # Data from before this file was kept belongs to the alias that it shows.
            everyone = files.entries(folder, files.described(all_files()))
            owners = {player_key(entry.name) for entry in everyone if entry.key == caller[0]}
            owners.discard(player_key(clean_name(name)))
            is_owner = not owners or player_key(clean_name(alias)) in owners
        player = name if is_owner else f"{name} ({alias})"
        db.execute("INSERT INTO callers VALUES (?, ?, ?, ?)", (*caller, player_key(player), player))
    return player
