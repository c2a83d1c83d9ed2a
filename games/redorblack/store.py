"""ROB.DAT, the only source of truth, which any number of nodes share."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from games.kit.cards import Card
from games.kit.limits import LimitReached
from games.kit.names import clean_name, player_key
from games.kit.storage import DataFile, Store
from games.redorblack import bulletins, history, roster, schema
from games.redorblack.rules import Bet, Coup
from games.redorblack.schema import month_of
from games.redorblack.tournament import Event, House, Player, Scores, Standing, Tally

_DAYS_OF_PLAY_KEPT = 62


class PastCoup(NamedTuple):
    bet: Bet
    wager: int
    coup: Coup
    gain: int
    event: Event | None


class Untold(NamedTuple):
    """What the player has not been told yet."""

    new_stake: bool  # The house has staked them again after a bust.
    champion: Standing | None  # the winner of `Scores.winners_month`


def _publish(db: Connection, folder: Path, today: date) -> None:
    bulletins.publish(folder, history.scores(db, today, bulletins.BULLETIN_PLACES))


ROB_DAT = DataFile(
    "ROB.DAT",
    int.from_bytes(b"ROB!"),
    schema.MIGRATIONS,
    players=["players.key", "months.player", "days.player", "coups.player"],
    shown_name="players.name",
    audit=schema.audit,
    companions=("ROB.DTE", "ROB.HSC", "ROBSCORE.ANS", "ROBSCORE.ASC", "ROBNEWS.ANS", "ROBNEWS.ASC"),
    summaries=roster.summaries,
    before_move=roster.before_move,
    reset=roster.reset,
    reset_month=roster.reset_month,
    publish=_publish,
)
open_store = ROB_DAT.open


def read_scores(folder: Path, today: date) -> Scores:
    """The scores as a caller would find them today. Nothing is written."""
    if _is_missing(folder):
        return Scores(today, [], None, [], [])
    with open_store(folder, writable=False) as store, store.reading() as db:
        return history.scores(db, today, history.EVERYONE)


@contextmanager
def held_scores(store: Store, today: date, count: int) -> Iterator[Scores]:
    """The best `count` scores, which no node can change until the block ends."""
    with store.transaction() as db:
        yield history.scores(db, today, count)


def latest_coup_day(store: Store) -> date | None:
    """The date of the coup that was played last."""
    with store.reading() as db:
        row = db.execute("SELECT day FROM coups ORDER BY id DESC LIMIT 1").fetchone()
    return date.fromisoformat(row[0]) if row else None


class Entrant:
    """One player's moves. Each is one transaction, and starts from the file as it is then."""

    def __init__(
        self, store: Store, house: House, today: Callable[[], date], user: str, alias: str | None
    ) -> None:
        self._store = store
        self._house = house
        self._today = today
        self._key = player_key(user)
        self._name = clean_name(alias or user)
        self._is_on_file = False

    def visit(self) -> Player:
        """The player as of now, because midnight or another node may have changed things."""
        return self._move(lambda player: player)

    def set_delay(self, delay: int) -> Player:
        return self._move(lambda player: player._replace(delay=delay))

    def set_sound(self, is_on: bool) -> Player:
        return self._move(lambda player: player._replace(has_sound=is_on))

    def take_make_up(self) -> Player:
        return self._move(lambda player: player.after_make_up(self._house))

    def play(self, bet: Bet, wager: int, coup: Coup) -> Player:
        """Settle a coup, or raise `Refused`."""
        gain = coup.settle(bet, wager, casino_odds=self._house.casino_odds)
        black, red = (" ".join(map(str, row)) for row in coup)

        with self._store.transaction() as db:
            day = self._today()
            _forget_old_coups(db, day)
            led_before = history.leader(db, month_of(day)) == self._key
            player = self._move(lambda player: player.after_coup(self._house, wager, gain))
            leads_now = history.leader(db, month_of(player.day)) == self._key
            event = Event.of(gain, player.is_bust, led_before, leads_now)
            row = player.key, player.day.isoformat(), bet.value, wager, black, red, gain
            db.execute(
                """INSERT INTO coups (player, day, bet, wager, black, red, gain, bankroll, event)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                (*row, player.bankroll, event and event.value),
            )
        return player

    def place(self) -> int | None:
        """Where the player stands this month, or None before their first coup in it."""
        with self._store.reading() as db:
            return history.place(db, self._key, month_of(self._today()))

    def last_coups(self, count: int) -> list[PastCoup]:
        """The player's latest coups, newest first. The first has their last wager and bet."""
        with self._store.reading() as db:
            rows = db.execute(
                """SELECT bet, wager, black, red, gain, event FROM coups WHERE player = ?
                ORDER BY id DESC LIMIT ?""",
                (self._key, count),
            ).fetchall()
        try:
            return [
                PastCoup(
                    Bet(bet),
                    wager,
                    _coup(black, red),
                    gain,
                    event and Event(event),
                )
                for bet, wager, black, red, gain, event in rows
            ]
        except (ValueError, TypeError) as error:
            raise self._store.damaged(f"a coup cannot be read: {error}") from None

    def take_untold(self) -> Untold:
        """Each thing is told once, to whichever of the player's nodes asks first."""
        with self._store.transaction() as db:
            day = self.visit().day
            new_stake = db.execute(
                """UPDATE months SET stakes_told = stakes
                WHERE player = ? AND month = ? AND stakes_told < stakes""",
                (self._key, month_of(day)),
            ).rowcount
            month = history.winners_month(db, day) or ""
            is_untold = db.execute(
                "UPDATE players SET champion_told = ? WHERE key = ? AND champion_told != ?",
                (month, self._key, month),
            ).rowcount
            champions = history.winners(db, month) if is_untold else []
        return Untold(bool(new_stake), champions[0] if champions else None)

    def _move(self, change: Callable[[Player], Player]) -> Player:
        with self._store.transaction() as db:
            day = self._today()
            saved = _load(db, self._key, day)
            if saved is None and self._is_on_file:  # Playing on would bring the old name back.
                raise LimitReached("The sysop has just changed your record. Please call again.")
            player = (saved or Player(self._key, self._name, day)).on(day)
            player = change(player._replace(name=self._name))
            if player != saved:
                _save(db, player, saved)
        self._is_on_file = True
        return player


def _is_missing(folder: Path) -> bool:
    try:
        os.stat(folder / ROB_DAT.name)
    except OSError as error:  # For any other error, opening the file will say what is wrong.
        return isinstance(error, FileNotFoundError)
    return False


def _coup(black: str, red: str) -> Coup:
    return Coup(*(tuple(map(Card.parse, row.split())) for row in (black, red)))


def _load(db: Connection, key: str, day: date) -> Player | None:
    """The player on `day`, before any new stake. A bust player's `day` is that of the bust."""
    row = db.execute("SELECT name, delay, has_sound FROM players WHERE key = ?", (key,)).fetchone()
    if row is None:
        return None
    player, month = Player(key, row[0], day, row[1], bool(row[2])), month_of(day)
    query = f"""SELECT bankroll, stakes, coups, last_day, {history.TALLY_COLUMNS} FROM months
        WHERE player = ? AND month = ?"""
    if row := db.execute(query, (key, month)).fetchone():
        player = player._replace(
            bankroll=row[0], stakes=row[1], coups=row[2], tally=Tally(*row[4:])
        )
        if player.is_bust:
            player = player._replace(day=date.fromisoformat(row[3]))
    days_played, days_made_up, turns_taken, make_ups_today = db.execute(
        """SELECT count(*), total(make_ups), total(turns_taken * (day = :day)),
        total(make_ups * (day = :day)) FROM days
        WHERE player = :key AND day BETWEEN :month AND :day""",
        {"key": key, "month": month, "day": day.isoformat()},
    ).fetchone()
    return player._replace(
        days_played=days_played,
        days_made_up=int(days_made_up),
        turns_taken=int(turns_taken),
        make_ups_today=int(make_ups_today),
    )


def _save(db: Connection, player: Player, saved: Player | None) -> None:
    key, month, day = player.key, month_of(player.day), player.day.isoformat()
    db.execute(
        """INSERT INTO players (key, name, delay, has_sound) VALUES (?, ?, ?, ?) ON CONFLICT (key)
        DO UPDATE SET name = excluded.name, delay = excluded.delay,
            has_sound = excluded.has_sound""",
        (key, player.name, player.delay, player.has_sound),
    )
    if player.played_today:
        db.execute(
            "REPLACE INTO days VALUES (?, ?, ?, ?)",
            (key, day, player.turns_taken, player.make_ups_today),
        )
    if player.coups:
        has_moved = not (saved and saved.coups and saved.bankroll == player.bankroll)
        (move,) = db.execute("SELECT max(reached) FROM months WHERE month = ?", [month]).fetchone()
        db.execute(
            f"""INSERT INTO months (player, month, bankroll, stakes, coups, last_day, reached)
            VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (player, month)
            DO UPDATE SET bankroll = excluded.bankroll, stakes = excluded.stakes,
                coups = excluded.coups, last_day = excluded.last_day,
                reached = {"excluded." * has_moved}reached""",
            (key, month, player.bankroll, player.stakes, player.coups, day, (move or 0) + 1),
        )
        db.execute(
            f"""UPDATE months SET ({history.TALLY_COLUMNS}) = (?, ?, ?, ?, ?, ?)
            WHERE player = ? AND month = ?""",
            (*player.tally, key, month),
        )


def _forget_old_coups(db: Connection, day: date) -> None:
    """At a month's first coup, drop the cards and turns of old months, so the file stays small.

    The clock may be wrong, so no date can prove that a month is over. It counts as over once coups
    have been played on many other days since its last. Scores are never dropped.
    """
    if history.leader(db, month_of(day)) is not None:
        return
    query = "SELECT day FROM coups GROUP BY day ORDER BY max(id) DESC LIMIT ?"
    latest = db.execute(query, [_DAYS_OF_PLAY_KEPT]).fetchall()
    kept = {month_of(day), *(played[:7] for (played,) in latest)}
    for (month,) in db.execute("SELECT DISTINCT substr(day, 1, 7) FROM coups").fetchall():
        if month not in kept:
            for table in ("coups", "days"):
                db.execute(f"DELETE FROM {table} WHERE substr(day, 1, 7) = ?", [month])
