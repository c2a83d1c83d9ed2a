"""What `retro data` needs to know about a data file in order to look after its players."""

from abc import ABC, abstractmethod
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from games.kit.names import clean_name, player_key
from games.kit.storage import players
from games.kit.storage.store import Store


class RosterEntry(NamedTuple):
    key: str  # who the player is, as `player_key` gives it
    name: str  # what other callers see
    summary: str  # a few words for the sysop


class Roster(ABC):
    """The methods that take a connection are called inside a transaction."""

    file_name: str

    @abstractmethod
    def open(self, path: Path, *, writable: bool = True) -> Store:
        """`path` is the file itself, or a backup of it."""

    @abstractmethod
    def entries(self, db: Connection, today: date) -> list[RosterEntry]: ...

    @abstractmethod
    def move(self, db: Connection, key: str, name: str) -> None:
        """Give a player's data to the player called `name`, who may have some already."""

    @abstractmethod
    def remove(self, db: Connection, key: str) -> None: ...

    def reset(self, db: Connection, key: str, today: date) -> None:  # noqa: B027
        """Let a player start again."""

    def reset_month(self, db: Connection, today: date) -> None:  # noqa: B027
        """Start this month's tournament again, if the game has one."""

    def publish(self, store: Store, today: date) -> None:  # noqa: B027
        """Rewrite any files that the game makes from this one."""


class PlayersRoster(Roster):
    """For any file that was made by `Players`."""

    def __init__(self, file_name: str) -> None:
        self.file_name = file_name

    def open(self, path: Path, *, writable: bool = True) -> Store:
        return players.open_store(path, writable=writable)

    def entries(self, db: Connection, today: date) -> list[RosterEntry]:
        rows = db.execute("SELECT key, name, substr(record, 1, 60) FROM players")
        return [RosterEntry(*row) for row in rows]

    def move(self, db: Connection, key: str, name: str) -> None:
        """If both have a record, keep `name`'s. Only the door could add two records up."""
        new = player_key(name), clean_name(name), key
        db.execute("UPDATE OR IGNORE players SET key = ?, name = ? WHERE key = ?", new)
        if key != player_key(name):
            self.remove(db, key)

    def remove(self, db: Connection, key: str) -> None:
        db.execute("DELETE FROM players WHERE key = ?", (key,))

    def reset(self, db: Connection, key: str, today: date) -> None:
        db.execute("UPDATE players SET record = '{}' WHERE key = ?", (key,))
