"""Monte Carlo's side of `retro data`."""

from datetime import date
from pathlib import Path
from sqlite3 import Connection

from games.kit.names import clean_name, player_key
from games.kit.storage import Store
from games.kit.storage.roster import Roster, RosterEntry
from games.montecarlo.rules import WINNING_SCORE
from games.montecarlo.store import APPLICATION_ID, DATA_FILE, MIGRATIONS, PLAYER_TABLES


class MonteCarloRoster(Roster):
    file_name = DATA_FILE

    def open(self, path: Path, *, writable: bool = True) -> Store:
        return Store(path, APPLICATION_ID, MIGRATIONS, durable=False, writable=writable)

    def entries(self, db: Connection, today: date) -> list[RosterEntry]:
        everyone = " UNION ".join(f"SELECT player FROM {table}" for table in PLAYER_TABLES)
        rows = db.execute(
            f"""SELECT player, coalesce(name, player), total(counts), total(counts AND score = ?)
            FROM ({everyone}) LEFT JOIN names USING (player) LEFT JOIN results USING (player)
            GROUP BY player""",
            (WINNING_SCORE,),
        )
        return [
            RosterEntry(key, clean_name(str(name)), f"won {won:,.0f} of {played:,.0f}")
            for key, name, played, won in rows
        ]

    def move(self, db: Connection, key: str, name: str) -> None:
        """The results are joined. Where both played one deal, only the first result counts."""
        new = player_key(name)
        db.execute(
            "UPDATE OR IGNORE names SET player = ?, name = ? WHERE player = ?",
            (new, clean_name(name), key),
        )
        if new == key:
            return
        db.execute(
            """UPDATE results SET counts = 0 WHERE player IN (:old, :new) AND EXISTS (
                SELECT 1 FROM results AS first WHERE deal = results.deal AND rowid < results.rowid
                AND player IN (:old, :new) AND player != results.player)""",
            {"old": key, "new": new},
        )
        for table in PLAYER_TABLES:
            db.execute(f"UPDATE OR IGNORE {table} SET player = ? WHERE player = ?", (new, key))
        self.remove(db, key)

    def remove(self, db: Connection, key: str) -> None:
        for table in PLAYER_TABLES:
            db.execute(f"DELETE FROM {table} WHERE player = ?", (key,))

    def reset(self, db: Connection, key: str, today: date) -> None:
        for table in ("games", "results"):
            db.execute(f"DELETE FROM {table} WHERE player = ?", (key,))


ROSTER = MonteCarloRoster()
