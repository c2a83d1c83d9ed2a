"""Red Or Black's side of `retro data`."""

from datetime import date
from pathlib import Path
from sqlite3 import Connection

from games.kit.names import clean_name, player_key
from games.kit.storage import Store
from games.kit.storage.roster import Roster, RosterEntry
from games.redorblack import bulletins
from games.redorblack.store import DATA_FILE, held_scores, month_of, open_file

_MONTH_OF_ROW = {"months": "month", "days": "substr(day, 1, 7)", "coups": "substr(day, 1, 7)"}


class RedOrBlackRoster(Roster):
    file_name = DATA_FILE

    def open(self, path: Path, *, writable: bool = True) -> Store:
        return open_file(path, writable=writable)

    def entries(self, db: Connection, today: date) -> list[RosterEntry]:
        rows = db.execute(
            """SELECT key, name, bankroll, coups FROM players
            LEFT JOIN months ON player = key AND month = ?""",
            (month_of(today),),
        )
        return [
            RosterEntry(key, name, _summary(bankroll, coups)) for key, name, bankroll, coups in rows
        ]

    def move(self, db: Connection, key: str, name: str) -> None:
        """Where both played in a month the better score stays, so that a merge makes no money."""
        new = player_key(name)
        db.execute(
            "UPDATE OR IGNORE players SET key = ?, name = ? WHERE key = ?",
            (new, clean_name(name), key),
        )
        if new == key:
            return
        beaten = db.execute(
            """SELECT a.player, a.month FROM months AS a JOIN months AS b USING (month)
            WHERE a.player IN (:old, :new) AND b.player IN (:old, :new)
            AND (a.bankroll, b.reached, a.player) < (b.bankroll, a.reached, b.player)""",
            {"old": key, "new": new},
        ).fetchall()
        for table in ("months", "coups"):
            where = f"player = ? AND {_MONTH_OF_ROW[table]} = ?"
            db.executemany(f"DELETE FROM {table} WHERE {where}", beaten)
            db.execute(f"UPDATE {table} SET player = ? WHERE player = ?", (new, key))
        db.execute(
            """REPLACE INTO days SELECT :new, day, max(turns_taken), max(make_ups) FROM days
            WHERE player IN (:old, :new) GROUP BY day""",
            {"old": key, "new": new},
        )
        self.remove(db, key)

    def remove(self, db: Connection, key: str) -> None:
        db.execute("DELETE FROM players WHERE key = ?", (key,))
        for table in _MONTH_OF_ROW:
            db.execute(f"DELETE FROM {table} WHERE player = ?", (key,))

    def reset(self, db: Connection, key: str, today: date) -> None:
        for table, month in _MONTH_OF_ROW.items():
            db.execute(
                f"DELETE FROM {table} WHERE player = ? AND {month} = ?", (key, month_of(today))
            )

    def reset_month(self, db: Connection, today: date) -> None:
        for table, month in _MONTH_OF_ROW.items():
            db.execute(f"DELETE FROM {table} WHERE {month} = ?", (month_of(today),))

    def publish(self, store: Store, today: date) -> None:
        with held_scores(store, today, bulletins.BULLETIN_PLACES) as scores:
            bulletins.publish(store.path.parent, scores)


def _summary(bankroll: int | None, coups: int | None) -> str:
    return f"${bankroll:,} in {coups:,} coup{'s' * (coups != 1)}" if coups else "no coup this month"


ROSTER = RedOrBlackRoster()
