"""MC.DAT: each player's options, results and game in play.

Every copy of the program that moves in a game gives it a ticket of its own. A ticket is either in
play or a result, never both, so copies running at once neither lose a game nor count one twice.
"""

import os
from contextlib import suppress
from datetime import date
from itertools import count, groupby
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from games.kit.names import player_key
from games.kit.storage import DamagedStore, ForeignStore, Store, StoreError
from games.montecarlo.rules import SIZE, WINNING_SCORE, Game, Move

DATA_FILE = "MC.DAT"
APPLICATION_ID = int.from_bytes(b"MCAR")
MIGRATIONS = [
    [
        """CREATE TABLE players (
            player TEXT PRIMARY KEY, sound INTEGER NOT NULL, session_statistics INTEGER NOT NULL,
            winnable INTEGER NOT NULL, background TEXT NOT NULL, back TEXT NOT NULL) STRICT""",
        """CREATE TABLE games (
            ticket TEXT UNIQUE NOT NULL, player TEXT NOT NULL, deal INTEGER NOT NULL,
            moves TEXT NOT NULL) STRICT""",
        """CREATE TABLE results (
            ticket TEXT UNIQUE NOT NULL, player TEXT NOT NULL, deal INTEGER NOT NULL,
            score INTEGER NOT NULL, day TEXT NOT NULL) STRICT""",
        "CREATE INDEX results_by_player ON results (player)",
    ]
]
_DEAL = "D"


class Options(NamedTuple):
    sound: bool = True
    session_statistics: bool = True
    winnable: bool = False
    background: str = ""  # by name; one that is unknown means the first
    back: str = ""


class Statistics(NamedTuple):
    scores: list[int]  # oldest first

    @property
    def played(self) -> int:
        return len(self.scores)

    @property
    def won(self) -> int:
        return self.scores.count(WINNING_SCORE)

    @property
    def average(self) -> float:
        return sum(self.scores) / (self.played or 1)

    @property
    def runs(self) -> list[tuple[bool, int]]:
        """Each streak: whether it is of wins, and its length."""
        outcomes = groupby(score == WINNING_SCORE for score in self.scores)
        return [(won, len(list(run))) for won, run in outcomes]

    @property
    def best_streak(self) -> int:
        return max((length for won, length in self.runs if won), default=0)


def new_ticket() -> str:
    return os.urandom(12).hex()


def open_store(folder: Path, writable: bool = True) -> Store:
    return Store(folder / DATA_FILE, APPLICATION_ID, MIGRATIONS, durable=False, writable=writable)


def check_folder(folder: Path) -> None:
    """Raise what would stop the game. A damaged file does not: the game sets it aside."""
    with suppress(DamagedStore, ForeignStore):
        open_store(folder).close()


def has_player(folder: Path, name: str) -> bool:
    if not (folder / DATA_FILE).exists():
        return False
    queries = (f"SELECT 1 FROM {t} WHERE player = ?" for t in ("players", "games", "results"))
    try:
        with open_store(folder, writable=False) as store, store.reading() as db:
            return any(db.execute(query, [player_key(name)]).fetchone() for query in queries)
    except (DamagedStore, ForeignStore):  # the game will set it aside and start a new one
        return False


def set_aside(folder: Path) -> str:
    """Give a damaged file a name that nothing has yet, and return that name."""
    names = (f"{DATA_FILE}.damaged-{number}" for number in count(1))
    name = next(name for name in names if not (folder / name).exists())
    try:
        for suffix in ("-wal", "-shm", "-journal", ""):
            with suppress(FileNotFoundError):
                os.rename(folder / (DATA_FILE + suffix), folder / (name + suffix))
    except OSError as error:
        raise StoreError(
            f"{folder / DATA_FILE} is damaged and cannot be renamed: {error.strerror}; move it away"
        ) from error
    return name


class PlayerRecord:
    """One player's part of the file."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._player = store, player_key(name)

    def options(self) -> Options:
        with self._store.reading() as db:
            query = f"SELECT {', '.join(Options._fields)} FROM players WHERE player = ?"
            row = db.execute(query, [self._player]).fetchone()
        return Options(bool(row[0]), bool(row[1]), bool(row[2]), *row[3:]) if row else Options()

    def save_options(self, options: Options) -> None:
        with self._store.transaction() as db:
            db.execute("REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?)", [self._player, *options])

    def statistics(self) -> Statistics:
        with self._store.reading() as db:
            query = "SELECT score FROM results WHERE player = ? ORDER BY rowid"
            return Statistics([score for (score,) in db.execute(query, [self._player])])

    def games_in_play(self) -> dict[str, Game]:
        """By ticket, the latest last."""
        with self._store.reading() as db:
            query = "SELECT ticket, deal, moves FROM games WHERE player = ? ORDER BY rowid"
            rows = db.execute(query, [self._player]).fetchall()
        try:
            return {ticket: Game.start(deal, _read_moves(moves)) for ticket, deal, moves in rows}
        except ValueError:
            raise DamagedStore(f"{self._store.path}: a saved game is damaged") from None

    def keep(self, ticket: str, game: Game, instead_of: str = "") -> None:
        moves = " ".join(f"{move[0]}-{move[1]}" if move else _DEAL for move in game.moves)
        with self._store.transaction() as db:
            _forget(db, ticket)
            db.execute("DELETE FROM games WHERE ticket = ?", [instead_of])
            row = ticket, self._player, game.number, moves
            db.execute("INSERT INTO games VALUES (?, ?, ?, ?)", row)

    def finish(self, ticket: str, game: Game, day: date) -> None:
        """Only a score above zero counts."""
        with self._store.transaction() as db:
            _forget(db, ticket)
            if game.table.score:
                row = ticket, self._player, game.number, game.table.score, day.isoformat()
                db.execute("INSERT INTO results VALUES (?, ?, ?, ?, ?)", row)

    def drop(self, ticket: str) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM games WHERE ticket = ?", [ticket])


def _forget(db: Connection, ticket: str) -> None:
    for table in ("games", "results"):
        db.execute(f"DELETE FROM {table} WHERE ticket = ?", [ticket])


def _read_moves(text: str) -> list[Move]:
    def read(word: str) -> Move:
        if word == _DEAL:
            return None
        a, b = map(int, word.split("-"))
        if max(a, b) >= SIZE:
            raise ValueError(word)
        return a, b

    return [read(word) for word in text.split()]
