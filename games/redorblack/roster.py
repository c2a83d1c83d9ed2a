"""Where `retro data` must treat Red Or Black's players in a way of their own."""

from datetime import date
from sqlite3 import Connection

from games.kit.names import player_key
from games.redorblack.schema import month_of

_MONTH_OF_ROW = {"months": "month", "days": "substr(day, 1, 7)", "coups": "substr(day, 1, 7)"}


def summaries(db: Connection, today: date) -> dict[str, str]:
    rows = db.execute(
        "SELECT key, bankroll, coups FROM players LEFT JOIN months ON player = key AND month = ?",
        (month_of(today),),
    )
    return {key: _summary(bankroll, coups) for key, bankroll, coups in rows}


def before_move(db: Connection, key: str, name: str) -> None:
    """Where both played in a month the better score stays, so that a merge makes no money."""
    both = {"old": key, "new": player_key(name)}
    beaten = db.execute(
        """SELECT a.player, a.month FROM months AS a JOIN months AS b USING (month)
        WHERE a.player IN (:old, :new) AND b.player IN (:old, :new)
        AND (a.bankroll, b.reached, a.player) < (b.bankroll, a.reached, b.player)""",
        both,
    ).fetchall()
    for table in ("months", "coups"):
        db.executemany(
            f"DELETE FROM {table} WHERE player = ? AND {_MONTH_OF_ROW[table]} = ?", beaten
        )
    db.execute(
        """REPLACE INTO days SELECT :new, day, max(turns_taken), max(make_ups) FROM days
        WHERE player IN (:old, :new) GROUP BY day""",
        both,
    )


def reset(db: Connection, key: str, today: date) -> None:
    for table, month in _MONTH_OF_ROW.items():
        db.execute(f"DELETE FROM {table} WHERE player = ? AND {month} = ?", (key, month_of(today)))


def reset_month(db: Connection, day: date) -> None:
    for table, month in _MONTH_OF_ROW.items():
        db.execute(f"DELETE FROM {table} WHERE {month} = ?", (month_of(day),))


def _summary(bankroll: int | None, coups: int | None) -> str:
    return f"${bankroll:,} in {coups:,} coup{'s' * (coups != 1)}" if coups else "no coup this month"
