"""Where `retro data` must treat Monte Carlo's players in a way of their own."""

from datetime import date
from sqlite3 import Connection

from games.kit.names import player_key
from games.montecarlo.rules import WINNING_SCORE


def summaries(db: Connection, today: date) -> dict[str, str]:
    rows = db.execute(
        """SELECT player, total(counts), total(counts AND score = ? AND NOT assisted)
        FROM (SELECT player FROM players UNION SELECT player FROM names
            UNION SELECT player FROM games UNION SELECT player FROM results)
        LEFT JOIN results USING (player) GROUP BY player""",
        (WINNING_SCORE,),
    )
    return {key: f"won {won:,.0f} of {played:,.0f}" for key, played, won in rows}


def before_move(db: Connection, key: str, name: str) -> None:
    """Where two players who are joined both played one deal, only the first result counts."""
    db.execute(
        """UPDATE results SET counts = 0 WHERE player IN (:old, :new) AND EXISTS (
            SELECT 1 FROM results AS first WHERE deal = results.deal AND rowid < results.rowid
            AND player IN (:old, :new) AND player != results.player)""",
        {"old": key, "new": player_key(name)},
    )


def reset(db: Connection, key: str, today: date) -> None:
    for table in ("games", "results", "bookmarks"):
        db.execute(f"DELETE FROM {table} WHERE player = ?", (key,))
