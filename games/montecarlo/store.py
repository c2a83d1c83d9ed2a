"""MC.DAT: each player's name, options, results and game in play.

Several copies of the program may use the file at once. Each gives its game a random ticket. A
ticket is in `games` or in `results`, never both, so no game is lost and none is counted twice.
"""

import os
from contextlib import suppress
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from games.kit.names import clean_name, player_key
from games.kit.storage import DataFile, Store
from games.kit.storage.audit import COUNT
from games.montecarlo import roster, schema
from games.montecarlo.rules import Game
from games.montecarlo.saved import Bookmark, SavedGame, moves_text, read_moves
from games.montecarlo.statistics import Result, Standing, Statistics


def _flaws(db: Connection) -> list[str]:
    return [
        f"a game in play of {clean_name(row.player)} is damaged, and will be dropped"
        for row in _saved_rows(db)
        if row.saved is None
    ]


MC_DAT = DataFile(
    "MC.DAT",
    int.from_bytes(b"MCAR"),
    schema.MIGRATIONS,
    players=[f"{it}.player" for it in ("players", "names", "games", "results", "bookmarks")],
    shown_name="names.name",
    starts_afresh=True,
    audit=schema.audit,
    durable=False,
    flaws=_flaws,
    summaries=roster.summaries,
    before_move=roster.before_move,
    reset=roster.reset,
)


class Options(NamedTuple):
    sound: bool = True
    session_statistics: bool = True
    winnable: bool = False
    background: str = ""  # by name; one that is unknown means the first
    back: str = ""
    strict: bool = False
    speed: str = ""  # likewise


_OPTIONS = ", ".join(Options._fields)
_RESULT = "deal, score, seconds, assisted, day"


def new_ticket() -> str:
    return os.urandom(12).hex()


def open_store(folder: Path, writable: bool = True) -> Store:
    return MC_DAT.open(folder, writable=writable)


def chosen_name(store: Store) -> str | None:
    """The name that was last chosen in the game, for a start at which nobody gives one."""
    with store.reading() as db:
        row = db.execute("SELECT name FROM names WHERE chosen ORDER BY rowid DESC").fetchone()
    return row and str(row[0])


class PlayerRecord:
    """One player's part of the file. `alias` is shown in place of the name, if there is one."""

    def __init__(self, store: Store, name: str, alias: str | None = None) -> None:
        self._store, self._player = store, player_key(name)
        self.name = clean_name(alias or name)

    def of_another(self, name: str) -> "PlayerRecord":
        return PlayerRecord(self._store, name)

    def choose(self) -> None:
        """Make this the player that `chosen_name` gives."""
        with self._store.transaction() as db:
            db.execute("UPDATE names SET chosen = 0")
            db.execute("REPLACE INTO names VALUES (?, ?, 1)", [self._player, self.name])

    def other_names(self) -> list[str]:
        """The other players who have a name on file, the most recently chosen first."""
        with self._store.reading() as db:
            query = "SELECT name FROM names WHERE player != ? ORDER BY rowid DESC"
            return [clean_name(str(name)) for (name,) in db.execute(query, [self._player])]

    def options(self) -> Options:
        with self._store.reading() as db:
            query = f"SELECT {_OPTIONS} FROM players WHERE player = ?"
            row = db.execute(query, [self._player]).fetchone() or Options()
        sound, session, winnable, background, back, strict, speed = row
        flags = map(bool, (sound, session, winnable))
        return Options._make([*flags, str(background), str(back), bool(strict), str(speed)])

    def save_options(self, options: Options) -> None:
        with self._store.transaction() as db:
            query = f"REPLACE INTO players (player, {_OPTIONS}) VALUES (?{', ?' * len(options)})"
            db.execute(query, [self._player, *options])

    def statistics(self) -> Statistics:
        return Statistics(self._results("AND counts ORDER BY rowid"))

    def past_games(self) -> list[Result]:
        """Every result, even from before a reset, with the latest first."""
        return self._results("ORDER BY rowid DESC")

    def reset_statistics(self) -> None:
        """The results stay on file, so that nobody gets a second first try at a deal this way."""
        with self._store.transaction() as db:
            db.execute("UPDATE results SET counts = 0 WHERE player = ?", [self._player])

    def has_result(self, number: int) -> bool:
        """Whether the player has finished that deal with a score."""
        with self._store.reading() as db:
            return self._has_result(db, number)

    def board(self, number: int, day: date) -> list[Standing]:
        """Every player's first result on a deal, if it is of that day: the best first."""
        query = f"""
            SELECT player, coalesce(name, player), {_RESULT}
            FROM results LEFT JOIN names USING (player)
            WHERE day = ? AND results.rowid IN (
                SELECT min(rowid) FROM results WHERE deal = ? GROUP BY player)
            ORDER BY assisted, score DESC, seconds IS NULL, seconds, results.rowid"""
        with self._store.reading() as db:
            rows = db.execute(query, [day.isoformat(), number]).fetchall()
        return [
            Standing(clean_name(str(name)), self._result(*result), who == self._player)
            for who, name, *result in rows
        ]

    def games_in_play(self) -> dict[str, SavedGame]:
        """The saved games by ticket, with the latest last. Any that is damaged is left out."""
        with self._store.reading() as db:
            return {row.ticket: row.saved for row in _saved_rows(db, self._player) if row.saved}

    def drop_damaged_games(self) -> bool:
        """Say whether the player had a game in play that could not be read."""
        with self._store.reading() as db:
            if all(row.saved for row in _saved_rows(db, self._player)):
                return False
        with self._store.transaction() as db:
            damaged = [[row.rowid] for row in _saved_rows(db, self._player) if row.saved is None]
            db.executemany("DELETE FROM games WHERE rowid = ?", damaged)
        return True

    def keep(
        self,
        ticket: str,
        game: Game,
        seconds: int | None = None,
        instead_of: str = "",
        is_assisted: bool = False,
    ) -> None:
        with self._store.transaction() as db:
            _forget(db, ticket)
            db.execute("DELETE FROM games WHERE ticket = ?", [instead_of])
            row = ticket, self._player, game.number, moves_text(game.moves), seconds, is_assisted
            columns = "ticket, player, deal, moves, seconds, assisted"
            db.execute(f"INSERT INTO games ({columns}) VALUES (?, ?, ?, ?, ?, ?)", row)

    def finish(
        self,
        ticket: str,
        played: SavedGame,
        day: date,
        repeats_count: bool = False,
        is_borrowed: bool = False,
    ) -> bool:
        """End a game, and say whether it counted: it needs a score, and to be the deal's first.

        A borrowed game came from the file. If its own copy has ended it meanwhile, that stands.
        """
        number, score = played.game.number, played.game.table.score
        with self._store.transaction() as db:
            query = "SELECT 1 FROM games WHERE ticket = ?"
            if is_borrowed and not db.execute(query, [ticket]).fetchone():
                return False
            _forget(db, ticket)
            if not score or (not repeats_count and self._has_result(db, number)):
                return False
            row = ticket, self._player, number, score, played.seconds, played.is_assisted
            query = f"INSERT INTO results (ticket, player, {_RESULT}) VALUES (?, ?, ?, ?, ?, ?, ?)"
            db.execute(query, [*row, day.isoformat()])
            db.execute("INSERT OR IGNORE INTO names VALUES (?, '', 0)", [self._player])
            db.execute("UPDATE names SET name = ? WHERE player = ?", [self.name, self._player])
        return True

    def keep_time(self, ticket: str, seconds: int | None) -> None:
        with self._store.transaction() as db:
            db.execute("UPDATE games SET seconds = ? WHERE ticket = ?", [seconds, ticket])

    def keep_bookmark(self, mark: Bookmark) -> None:
        with self._store.transaction() as db:
            query = "REPLACE INTO bookmarks (player, mark) VALUES (?, ?)"
            db.execute(query, [self._player, mark.as_text()])

    def take_bookmark(self) -> Bookmark | None:
        """It is taken off the file, so that only the very next start can use it."""
        with self._store.transaction() as db:
            query = "SELECT CAST(mark AS BLOB) FROM bookmarks WHERE player = ?"
            row = db.execute(query, [self._player]).fetchone()
            db.execute("DELETE FROM bookmarks WHERE player = ?", [self._player])
        return Bookmark.read(row[0]) if row else None

    def drop(self, ticket: str) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM games WHERE ticket = ?", [ticket])

    def _has_result(self, db: Connection, number: int) -> bool:
        query = "SELECT 1 FROM results WHERE deal = ? AND player = ?"
        return bool(db.execute(query, [number, self._player]).fetchone())

    def _results(self, clauses: str) -> list[Result]:
        with self._store.reading() as db:
            query = f"SELECT {_RESULT} FROM results WHERE player = ? {clauses}"
            return [self._result(*row) for row in db.execute(query, [self._player])]

    def _result(self, deal: int, score: int, seconds: int | None, helped: int, day: str) -> Result:
        """SQLite lets any column hold any type, so the numbers are checked as they are read."""
        for value in deal, score, seconds or 0:
            if not COUNT.allows(value):
                raise self._store.damaged(f"a result holds {value!r:.40}, not a number")
        return Result(deal, score, seconds, bool(helped), str(day))


def _forget(db: Connection, ticket: str) -> None:
    for table in ("games", "results"):
        db.execute(f"DELETE FROM {table} WHERE ticket = ?", [ticket])


class _SavedRow(NamedTuple):
    rowid: int
    player: str
    ticket: str
    saved: SavedGame | None  # None if it is damaged


def _saved_rows(db: Connection, player: str | None = None) -> list[_SavedRow]:
    """One player's games in play, or everybody's. Damaged text may not even be UTF-8."""
    rows = db.execute(
        """SELECT rowid, player, ticket, CAST(moves AS BLOB),
            CASE typeof(deal) WHEN 'integer' THEN deal ELSE -1 END,
            CASE WHEN typeof(seconds) IN ('integer', 'null') THEN seconds ELSE -1 END,
            assisted IS NOT 0
        FROM games WHERE player = coalesce(?, player) ORDER BY rowid""",
        [player],
    )
    found = []
    for rowid, key, ticket, moves, deal, seconds, is_assisted in rows.fetchall():
        saved = None
        with suppress(ValueError):
            if COUNT.allows(deal) and COUNT.allows(seconds or 0):
                game = Game.start(deal, read_moves(moves.decode()))
                saved = SavedGame(game, seconds, bool(is_assisted))
        found.append(_SavedRow(rowid, key, ticket, saved))
    return found
