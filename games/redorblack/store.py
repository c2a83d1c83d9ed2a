"""ROB.DAT, the only source of truth, which any number of nodes share."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from sqlite3 import Connection

from games.kit.names import clean_name, player_key
from games.kit.storage import Store
from games.redorblack.rules import Bet, Coup
from games.redorblack.tournament import STAKE, WINNERS, House, Player, Scores, Standing

DATA_FILE = "ROB.DAT"
APPLICATION_ID = int.from_bytes(b"ROB!")
MIGRATIONS = [
    [
        # `day` is the latest date seen, so a clock that is set back changes nothing.
        "CREATE TABLE tournament (day TEXT, moves INTEGER NOT NULL, winners_month TEXT)",
        "INSERT INTO tournament VALUES (NULL, 0, NULL)",
        # `reached` is the move that brought the bankroll to its amount: it breaks ties.
        """CREATE TABLE players (
            key TEXT PRIMARY KEY, name TEXT NOT NULL, day TEXT NOT NULL, delay INTEGER NOT NULL,
            bankroll INTEGER NOT NULL CHECK (bankroll >= 0), stakes INTEGER NOT NULL,
            coups INTEGER NOT NULL, days_played INTEGER NOT NULL, days_made_up INTEGER NOT NULL,
            turns_taken INTEGER NOT NULL, make_ups_today INTEGER NOT NULL,
            reached INTEGER NOT NULL DEFAULT 0)""",
        "CREATE INDEX standings ON players (bankroll DESC, reached) WHERE coups > 0",
        """CREATE TABLE coups (
            id INTEGER PRIMARY KEY, player TEXT NOT NULL, day TEXT NOT NULL, bet TEXT NOT NULL,
            wager INTEGER NOT NULL, black TEXT NOT NULL, red TEXT NOT NULL,
            gain INTEGER NOT NULL)""",
        """CREATE TABLE winners (
            month TEXT NOT NULL, place INTEGER NOT NULL, name TEXT NOT NULL,
            score INTEGER NOT NULL, coups INTEGER NOT NULL, PRIMARY KEY (month, place))""",
    ]
]
_COLUMNS = ", ".join(Player._fields)
_PLACES = ", ".join("?" * len(Player._fields))
_EVERYONE = -1  # as a LIMIT


def open_store(folder: Path, *, writable: bool = True) -> Store:
    return Store(folder / DATA_FILE, APPLICATION_ID, MIGRATIONS, durable=True, writable=writable)


def check_folder(folder: Path) -> None:
    """Create ROB.DAT if need be, and raise `StoreError` unless a call could be played on it."""
    open_store(folder).close()


def has_player(folder: Path, name: str) -> bool:
    if not _has_data(folder):
        return False
    with open_store(folder, writable=False) as store, store.reading() as db:
        return _load(db, player_key(name)) is not None


def read_scores(folder: Path, today: date) -> Scores:
    """The scores as a caller would find them today. Nothing is written."""
    if not _has_data(folder):
        return Scores(today, [], None, [])
    with open_store(folder, writable=False) as store, store.reading() as db:
        return _scores(db, today, _EVERYONE)


class Entrant:
    """One player's moves. Each is one transaction, which first catches up with the calendar."""

    def __init__(
        self, store: Store, house: House, today: Callable[[], date], user: str, alias: str | None
    ) -> None:
        self._store = store
        self._house = house
        self._today = today
        self._key = player_key(user)
        self._name = clean_name(alias or user)

    def visit(self) -> Player:
        """The player as of now: midnight or another node may have changed things."""
        return self._move(lambda player: player)

    def set_delay(self, delay: int) -> Player:
        return self._move(lambda player: player._replace(delay=delay))

    def take_make_up(self) -> Player:
        return self._move(lambda player: player.after_make_up(self._house))

    def play(self, bet: Bet, wager: int, coup: Coup) -> Player:
        """Settle a coup, or raise `Refused`."""
        gain = coup.settle(bet, wager, casino_odds=self._house.casino_odds)
        black, red = (" ".join(map(str, row)) for row in coup)
        with self._store.transaction() as db:
            player = self._arrive(db).after_coup(self._house, wager, gain)
            _save(db, player)
            db.execute(
                "INSERT INTO coups VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                (player.key, player.day.isoformat(), bet.value, wager, black, red, gain),
            )
        return player

    def place(self) -> int | None:
        """Where the player stands this month; None before their first coup."""
        with self._store.reading() as db:
            row = db.execute(
                """SELECT 1 + (
                    SELECT count(*) FROM players WHERE coups > 0 AND (bankroll > me.bankroll
                    OR bankroll = me.bankroll AND reached < me.reached)
                ) FROM players AS me WHERE key = ? AND coups > 0""",
                (self._key,),
            ).fetchone()
        return row[0] if row else None

    def _move(self, change: Callable[[Player], Player]) -> Player:
        with self._store.transaction() as db:
            player = change(self._arrive(db))
            _save(db, player)
        return player

    def _arrive(self, db: Connection) -> Player:
        day = _advance_calendar(db, self._today())
        player = _load(db, self._key) or Player(self._key, self._name, day)
        return player.on(day)._replace(name=self._name)


@contextmanager
def held_scores(store: Store, today: date, count: int) -> Iterator[Scores]:
    """The best `count` scores, which no node can change until the block ends."""
    with store.transaction() as db:
        yield _scores(db, today, count)


def _has_data(folder: Path) -> bool:
    try:
        return os.stat(folder / DATA_FILE).st_size > 0
    except FileNotFoundError:
        return False
    except OSError:
        return True  # opening it will say what is wrong


def _latest_day(db: Connection) -> date | None:
    (text,) = db.execute("SELECT day FROM tournament").fetchone()
    return date.fromisoformat(text) if text else None


def _advance_calendar(db: Connection, today: date) -> date:
    latest = _latest_day(db)
    if latest and today <= latest:
        return latest
    if latest and today.replace(day=1) > latest:
        _end_month(db, latest.replace(day=1))
    db.execute("UPDATE tournament SET day = ?", (today.isoformat(),))
    return today


def _end_month(db: Connection, first_day: date) -> None:
    month = first_day.isoformat()[:7]
    db.executemany(
        "INSERT OR REPLACE INTO winners VALUES (?, ?, ?, ?, ?)",
        [(month, place, *winner) for place, winner in enumerate(_standings(db, WINNERS), start=1)],
    )
    db.execute("UPDATE tournament SET winners_month = ?", (month,))
    db.execute(
        """UPDATE players SET bankroll = ?, stakes = 1, coups = 0, days_played = 0,
        days_made_up = 0, turns_taken = 0, make_ups_today = 0 WHERE coups > 0""",
        (STAKE,),
    )
    # The month just ended is kept for disputes. Older coups go, so the file stops growing.
    db.execute("DELETE FROM coups WHERE day < ?", (first_day.isoformat(),))


def _load(db: Connection, key: str) -> Player | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM players WHERE key = ?", (key,)).fetchone()
    return Player(row[0], row[1], date.fromisoformat(row[2]), *row[3:]) if row else None


def _save(db: Connection, player: Player) -> None:
    saved = _load(db, player.key)
    if player == saved:
        return  # a transaction that writes nothing does not wait for the disk
    db.execute(
        f"""INSERT INTO players ({_COLUMNS}) VALUES ({_PLACES})
        ON CONFLICT (key) DO UPDATE SET ({_COLUMNS}) = ({_PLACES})""",
        (player.key, player.name, player.day.isoformat(), *player[3:]) * 2,
    )
    if player.coups and not (saved and saved.coups and saved.bankroll == player.bankroll):
        db.execute("UPDATE tournament SET moves = moves + 1")
        db.execute(
            "UPDATE players SET reached = (SELECT moves FROM tournament) WHERE key = ?",
            (player.key,),
        )


def _standings(db: Connection, count: int) -> list[Standing]:
    rows = db.execute(
        """SELECT name, bankroll, coups FROM players WHERE coups > 0
        ORDER BY bankroll DESC, reached LIMIT ?""",
        (count,),
    )
    return [Standing(*row) for row in rows]


def _scores(db: Connection, today: date, count: int) -> Scores:
    latest = _latest_day(db) or today
    if today.replace(day=1) > latest:  # a month end is due
        return Scores(today, [], latest.replace(day=1), _standings(db, WINNERS))
    (month,) = db.execute("SELECT winners_month FROM tournament").fetchone()
    rows = db.execute(
        "SELECT name, score, coups FROM winners WHERE month = ? ORDER BY place", (month,)
    )
    return Scores(
        max(today, latest),
        _standings(db, count),
        date.fromisoformat(f"{month}-01") if month else None,
        [Standing(*row) for row in rows],
    )
