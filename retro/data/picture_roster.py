"""Lets `retro data` list, rename and remove the players in PICTURE.DAT."""

from datetime import date
from pathlib import Path
from sqlite3 import Connection

from games.kit.names import clean_name, player_key
from games.kit.storage import Store
from games.kit.storage.roster import Roster, RosterEntry
from retro.data.picture_store import APPLICATION_ID, DATA_FILE, MIGRATIONS


class PictureRoster(Roster):
    file_name = DATA_FILE

    def open(self, path: Path, *, writable: bool = True) -> Store:
        return Store(path, APPLICATION_ID, MIGRATIONS, writable=writable)

    def entries(self, db: Connection, today: date) -> list[RosterEntry]:
        rows = db.execute("SELECT player, text, plain FROM choices WHERE player != ''")
        return [
            RosterEntry(
                key, clean_name(key), "plain text" if plain else "text" if text else "graphics"
            )
            for key, text, plain in rows
        ]

    def move(self, db: Connection, key: str, name: str) -> None:
        if key != player_key(name):
            new = player_key(name), key
            db.execute("UPDATE OR IGNORE choices SET player = ? WHERE player = ?", new)
            self.remove(db, key)

    def remove(self, db: Connection, key: str) -> None:
        db.execute("DELETE FROM choices WHERE player = ?", (key,))


ROSTER = PictureRoster()
