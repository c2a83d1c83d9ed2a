"""What ROB.DAT says of the tournament: standings, news, champions and a player's record."""

from datetime import date
from sqlite3 import Connection

from games.redorblack.rules import Bet
from games.redorblack.schema import month_of
from games.redorblack.tournament import (
    WINNERS,
    Champion,
    Event,
    Headline,
    Month,
    Scores,
    Standing,
    Tally,
)

EVERYONE = -1  # as a LIMIT
TALLY_COLUMNS = ", ".join(Tally._fields)
_LATEST_EVENTS = 5


def scores(db: Connection, today: date, count: int) -> Scores:
    best, headlines = standings(db, month_of(today), count), news(db, today)
    if month := winners_month(db, today):
        return Scores(today, best, _first_day(month), winners(db, month), headlines)
    return Scores(today, best, None, [], headlines)


def standings(db: Connection, month: str, count: int) -> list[Standing]:
    rows = db.execute(
        """SELECT name, bankroll, coups FROM months JOIN players ON key = player WHERE month = ?
        ORDER BY bankroll DESC, reached LIMIT ?""",
        (month, count),
    )
    return [Standing(*row) for row in rows]


def winners(db: Connection, month: str) -> list[Standing]:
    """Nobody wins with nothing."""
    return [it for it in standings(db, month, WINNERS) if it.score]


def winners_month(db: Connection, today: date) -> str | None:
    query = "SELECT max(month) FROM months WHERE month < ?"
    month: str | None = db.execute(query, (month_of(today),)).fetchone()[0]
    return month


def leader(db: Connection, month: str) -> str | None:
    """The key of whoever stands first."""
    query = "SELECT player FROM months WHERE month = ? ORDER BY bankroll DESC, reached LIMIT 1"
    return next((key for (key,) in db.execute(query, [month]).fetchall()), None)


def place(db: Connection, key: str, month: str) -> int | None:
    """None for a player who has had no coup in that month."""
    row = db.execute(
        """SELECT 1 + (
            SELECT count(*) FROM months WHERE month = me.month AND (bankroll > me.bankroll
            OR bankroll = me.bankroll AND reached < me.reached)
        ) FROM months AS me WHERE player = ? AND month = ?""",
        (key, month),
    ).fetchone()
    return row[0] if row else None


def news(db: Connection, day: date) -> list[Headline]:
    """The day's biggest win, and then its latest events, newest first."""
    coups = "name, bet, gain, bankroll FROM coups JOIN players ON key = player WHERE day = ?"
    biggest = db.execute(
        f"SELECT ?, {coups} AND gain > 0 ORDER BY gain DESC, id LIMIT 1",
        (Event.BIGGEST_WIN.value, day.isoformat()),
    ).fetchall()
    latest = db.execute(
        f"SELECT event, {coups} AND event IS NOT NULL ORDER BY id DESC LIMIT ?",
        (day.isoformat(), _LATEST_EVENTS),
    ).fetchall()
    return [
        Headline(Event(event), name, Bet(bet), gain, bankroll or 0)
        for event, name, bet, gain, bankroll in biggest + latest
    ]


def champions(db: Connection, today: date) -> list[Champion]:
    """The winner of each month before this one, newest first."""
    query = "SELECT DISTINCT month FROM months WHERE month < ? ORDER BY month DESC"
    return [
        Champion(_first_day(month), first.name, first.score)
        for (month,) in db.execute(query, [month_of(today)]).fetchall()
        for first in winners(db, month)[:1]
    ]


def record(db: Connection, key: str, today: date) -> list[Month]:
    """Each month up to this one in which the player has had a coup, oldest first."""
    rows = db.execute(
        f"""SELECT month, bankroll, coups, {TALLY_COLUMNS} FROM months
        WHERE player = ? AND month <= ? ORDER BY month""",
        (key, month_of(today)),
    )
    return [
        Month(_first_day(month), place(db, key, month) or 0, bankroll, coups, Tally(*tally))
        for month, bankroll, coups, *tally in rows.fetchall()
    ]


def _first_day(month: str) -> date:
    return date.fromisoformat(f"{month}-01")
