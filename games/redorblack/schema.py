"""ROB.DAT's tables, the check of what they hold, and the migrations between its versions."""

from datetime import date
from sqlite3 import Connection

from games.kit.names import player_key
from games.kit.storage.audit import (
    COUNT,
    DAY,
    LARGEST,
    MONTH,
    SHOWN_NAME,
    SIGNED,
    TEXT,
    matching,
    number,
    require,
)
from games.kit.storage.layout import Step
from games.redorblack.tournament import DELAYS, STAKE, Tally

_VERSION_1 = [
    "CREATE TABLE tournament (day TEXT, moves INTEGER NOT NULL, winners_month TEXT)",
    "INSERT INTO tournament VALUES (NULL, 0, NULL)",
    """CREATE TABLE players (
        key TEXT PRIMARY KEY, name TEXT NOT NULL, day TEXT NOT NULL, delay INTEGER NOT NULL,
        bankroll INTEGER NOT NULL CHECK (bankroll >= 0), stakes INTEGER NOT NULL,
        coups INTEGER NOT NULL, days_played INTEGER NOT NULL, days_made_up INTEGER NOT NULL,
        turns_taken INTEGER NOT NULL, make_ups_today INTEGER NOT NULL,
        reached INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE coups (
        id INTEGER PRIMARY KEY, player TEXT NOT NULL, day TEXT NOT NULL, bet TEXT NOT NULL,
        wager INTEGER NOT NULL, black TEXT NOT NULL, red TEXT NOT NULL, gain INTEGER NOT NULL)""",
    """CREATE TABLE winners (
        month TEXT NOT NULL, place INTEGER NOT NULL, name TEXT NOT NULL,
        score INTEGER NOT NULL, coups INTEGER NOT NULL, PRIMARY KEY (month, place))""",
]
# Each month and each day has rows of its own, so a call with a wrong date changes no other date.
_VERSION_2_TABLES = [
    # `champion_told` is the month whose champion was last announced to the player.
    """CREATE TABLE players (
        key TEXT PRIMARY KEY, name TEXT NOT NULL, delay INTEGER NOT NULL,
        champion_told TEXT NOT NULL DEFAULT '')""",
    # `reached` rises with each change of a bankroll in the month, and breaks ties.
    """CREATE TABLE months (
        player TEXT NOT NULL, month TEXT NOT NULL,
        bankroll INTEGER NOT NULL CHECK (bankroll >= 0), stakes INTEGER NOT NULL,
        coups INTEGER NOT NULL, last_day TEXT NOT NULL, reached INTEGER NOT NULL,
        stakes_told INTEGER NOT NULL DEFAULT 1, PRIMARY KEY (player, month))""",
    "CREATE INDEX standings ON months (month, bankroll DESC, reached)",
    "CREATE INDEX moves ON months (month, reached)",
    """CREATE TABLE days (
        player TEXT NOT NULL, day TEXT NOT NULL, turns_taken INTEGER NOT NULL,
        make_ups INTEGER NOT NULL, PRIMARY KEY (player, day)) WITHOUT ROWID""",
    "CREATE INDEX coups_by_player ON coups (player)",
]
# The cards of old months are dropped, so what a player's record needs is kept in `months`.
_VERSION_3_COLUMNS = [
    "ALTER TABLE players ADD has_sound INTEGER NOT NULL DEFAULT 1",
    *(
        f"ALTER TABLE months ADD {column} INTEGER NOT NULL DEFAULT 0"
        for column in ("wins", "losses", "run", "best_run", "best_win", "peak")
    ),
    "ALTER TABLE coups ADD bankroll INTEGER",
    "ALTER TABLE coups ADD event TEXT",
    "CREATE INDEX biggest_wins ON coups (day, gain DESC)",
    "CREATE INDEX events ON coups (day) WHERE event IS NOT NULL",
]
_EVENT = matching("an event", "bust|lead|fall")
_BET = matching("a bet", "[RBCI]")
_CARD = "[A2-9TJQK][CDHS]"
_ROW = matching("a row of cards", f"{_CARD}( {_CARD}){{3,30}}")
_DELAY = number(DELAYS[0], DELAYS[-1])


def month_of(day: date) -> str:
    return day.isoformat()[:7]


def audit(db: Connection) -> None:
    """Raise `ValueError` for a value that the game could not have written."""
    _audit_version_2(db)
    require(db, "players", has_sound=number(0, 1))
    require(db, "months", **dict.fromkeys(Tally._fields, COUNT))
    require(db, "coups", bankroll=COUNT.or_null(), event=_EVENT.or_null())


def _audit_version_2(db: Connection) -> None:
    require(db, "players", key=TEXT, name=SHOWN_NAME, delay=_DELAY, champion_told=TEXT)
    counts = dict.fromkeys(("bankroll", "stakes", "coups", "stakes_told"), COUNT)
    require(db, "months", player=TEXT, month=MONTH, last_day=DAY, reached=SIGNED, **counts)
    require(db, "days", player=TEXT, day=DAY, turns_taken=COUNT, make_ups=COUNT)
    _audit_coups(db)


def _audit_coups(db: Connection) -> None:
    require(db, "coups", player=TEXT, day=DAY, bet=_BET, wager=number(1), gain=SIGNED)
    require(db, "coups", black=_ROW, red=_ROW)
    db.execute("SELECT max(id) FROM coups")  # It can hold only numbers, but it must be there.


def _to_version_2(db: Connection) -> None:
    counts = "bankroll", "stakes", "coups", "days_made_up", "turns_taken", "make_ups_today"
    require(db, "players", key=TEXT, name=SHOWN_NAME, day=DAY, **dict.fromkeys(counts, COUNT))
    require(db, "players", delay=_DELAY, reached=SIGNED)
    require(db, "tournament", day=DAY.or_null())
    require(db, "winners", month=MONTH, name=SHOWN_NAME, score=COUNT, place=COUNT, coups=COUNT)
    _audit_coups(db)
    db.execute("ALTER TABLE players RENAME TO old")
    db.execute("DROP INDEX IF EXISTS standings")
    for statement in _VERSION_2_TABLES:
        db.execute(statement)
    db.execute("INSERT INTO players (key, name, delay) SELECT key, name, delay FROM old")
    _rebuild_months(db)
    _carry_over_winners(db)
    _carry_over_this_month(db)
    # A node of the earlier release that is still running fails without these, and changes nothing.
    for table in ("old", "winners", "tournament"):
        db.execute(f"DROP TABLE {table}")


def _rebuild_months(db: Connection) -> None:
    """Work out bankrolls from the coups. This brings back a month that a wrong clock ended."""
    months: dict[tuple[str, str], tuple[int, int, int, str, int]] = {}
    rows = db.execute("SELECT id, player, day, gain FROM coups ORDER BY id")
    for move, player, day, gain in rows.fetchall():
        bankroll, stakes, coups, _, reached = months.get((player, day[:7]), (0, 0, 0, "", 0))
        if not bankroll:
            bankroll, stakes, reached = STAKE, stakes + 1, move
        bankroll, reached = max(0, bankroll + gain), move if gain else reached
        months[player, day[:7]] = bankroll, stakes, coups + 1, day, reached
    db.executemany(
        "INSERT INTO months VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [(*key, *row, row[1]) for key, row in months.items()],
    )
    db.execute("INSERT INTO days SELECT player, day, count(*), 0 FROM coups GROUP BY player, day")


def _carry_over_winners(db: Connection) -> None:
    """Version 1 kept a winner's name as it was shown, and not who the player was."""
    for month, place, name, score, coups in db.execute("SELECT * FROM winners").fetchall():
        # A negative `reached` keeps the order of the places, and marks a row as taken.
        found = db.execute(
            """SELECT key FROM players LEFT JOIN months ON player = key AND month = :month
            WHERE coalesce(reached, 0) >= 0 AND (name = :name OR coups = :coups
                AND :score IN (bankroll, bankroll + :stake * (bankroll = 0)))
            ORDER BY coups IS :coups DESC, name = :name DESC, bankroll IS :score DESC LIMIT 1""",
            {"month": month, "name": name, "score": score, "coups": coups, "stake": STAKE},
        ).fetchone()
        key = found[0] if found else player_key(f"{name} ({month}, {place})")
        db.execute("INSERT OR IGNORE INTO players VALUES (?, ?, 1000, '')", (key, name))
        db.execute(
            """INSERT INTO months VALUES (?, ?, ?, 1, ?, ?, ?, 1) ON CONFLICT (player, month)
            DO UPDATE SET stakes = stakes + (bankroll = 0 AND excluded.bankroll > 0),
                bankroll = excluded.bankroll, reached = excluded.reached""",
            (key, month, score, coups, f"{month}-01", place - 100),
        )


def _carry_over_this_month(db: Connection) -> None:
    db.execute(
        """REPLACE INTO months SELECT key, substr(day, 1, 7), bankroll, stakes, coups, day, reached,
        stakes FROM old WHERE coups > 0"""
    )
    db.execute(
        """REPLACE INTO days SELECT key, day, turns_taken, make_ups_today FROM old
        WHERE turns_taken + make_ups_today > 0"""
    )
    # Version 1 has only the total of the earlier make-up days, so they go on the first day played.
    earlier = "SELECT key, day, days_made_up - make_ups_today FROM old WHERE coups > 0"
    for key, day, make_ups in db.execute(earlier).fetchall():
        db.execute(
            """UPDATE days SET make_ups = make_ups + :make_ups WHERE player = :key AND day = (
                SELECT min(day) FROM days WHERE player = :key AND day > :month)""",
            {"make_ups": make_ups, "key": key, "month": day[:7]},
        )


def _to_version_3(db: Connection) -> None:
    """Tally the coups that are still there. Of an older month, only the bankroll is known."""
    _audit_version_2(db)
    for statement in _VERSION_3_COLUMNS:
        db.execute(statement)
    months: dict[tuple[str, str], tuple[Tally, int]] = {}
    for player, day, gain in db.execute("SELECT player, day, gain FROM coups ORDER BY id"):
        tally, bankroll = months.get((player, day[:7]), (Tally(), 0))
        bankroll = min(max(0, (bankroll or STAKE) + gain), LARGEST)
        months[player, day[:7]] = tally.after(gain, bankroll), bankroll
    db.executemany(
        """UPDATE months SET (wins, losses, run, best_run, best_win, peak) = (?, ?, ?, ?, ?, ?)
        WHERE player = ? AND month = ?""",
        [(*tally, *key) for key, (tally, _) in months.items()],
    )
    db.execute("UPDATE months SET peak = max(peak, bankroll, ?)", [STAKE])


MIGRATIONS: list[list[Step]] = [[*_VERSION_1], [_to_version_2], [_to_version_3]]
