"""ACCOUNTS.DAT: the names that callers have taken, and the hashes of their passwords."""

from contextlib import suppress
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from games.kit.names import appearance, player_key
from games.kit.storage import DamagedStore, DataFile, Store, StoreError
from retro.data import files, roster
from retro.data.passwords import Cost, Hash

DATA_FILE = "ACCOUNTS.DAT"
APPLICATION_ID = int.from_bytes(b"RACC")
MIGRATIONS = [
    [
        """CREATE TABLE accounts (
            key TEXT PRIMARY KEY, name TEXT NOT NULL, salt BLOB NOT NULL,
            n INTEGER NOT NULL, r INTEGER NOT NULL, p INTEGER NOT NULL, digest BLOB NOT NULL)"""
    ]
]
LONGEST_NAME = 60  # New callers get 30 characters. The sysop may let in a BBS's longer names.
_INSERT = "INSERT INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO "


def _summaries(db: Connection, today: date) -> dict[str, str]:
    return {key: "has a password" for (key,) in db.execute("SELECT key FROM accounts")}


def _before_move(db: Connection, key: str, name: str) -> None:
    """The log-in passes this name on as the user, so it must be spelt exactly."""
    db.execute("UPDATE accounts SET name = ? WHERE key = ?", (name, key))


ACCOUNTS_DAT = DataFile(
    DATA_FILE,
    APPLICATION_ID,
    MIGRATIONS,
    players=["accounts.key"],
    shown_name="accounts.name",
    private=True,
    summaries=_summaries,
    before_move=_before_move,
)


class Account(NamedTuple):
    name: str  # as it was first spelt
    password: Hash

    @property
    def row(self) -> tuple[object, ...]:
        salt, cost, digest = self.password
        return player_key(self.name), self.name, salt, *cost, digest


class Accounts:
    """Each method opens the file afresh, so a caller at a prompt holds nothing."""

    def __init__(self, folder: Path, all_files: files.Files = ()) -> None:
        """`all_files` are those of every program, in which a name may have played."""
        self._folder, self._files = folder, [*all_files] or [*files.of_own_games()]
        self._path = folder / DATA_FILE

    def check(self) -> None:
        """Create the file if need be, and raise `StoreError` unless it can be used."""
        self._open().close()

    def find(self, name: str) -> Account | None:
        with self._open() as store, store.reading() as db:
            row = db.execute(
                "SELECT name, salt, n, r, p, digest FROM accounts WHERE key = ?",
                (player_key(name),),
            ).fetchone()
        if row is None:
            return None
        password = Hash(row[1], Cost(*row[2:5]), row[5])
        if not password.is_usable:
            cause = "the account is damaged"
            raise DamagedStore(f"{self._path}: {cause}; mend it with --set-password", cause)
        return Account(row[0], password)

    def has_played(self, name: str) -> bool:
        """Whether any game has data under this name, wherever it was played."""
        return any(entry.key == player_key(name) for entry in self._players())

    def has_lookalike(self, name: str) -> bool:
        """Whether a scoreboard would show this name just as it shows some other player."""
        everyone = [*self._players(), *files.entries(self._folder, [ACCOUNTS_DAT])]
        return appearance(name) in {appearance(entry.name) for entry in everyone}

    def _players(self) -> list[roster.Entry]:
        return files.entries(self._folder, files.of_folder(self._folder, self._files))

    def claim(self, account: Account) -> bool:
        """Add a caller's own new account, unless the name is someone's by now."""
        with self._open() as store, store.transaction() as db:
            if self.has_played(account.name) or self.has_lookalike(account.name):
                return False
            return db.execute(_INSERT + "NOTHING", account.row).rowcount == 1

    def set_password(self, account: Account) -> None:
        """Make the account or change its password. Only the sysop does this, for any name."""
        with self._open() as store, store.transaction() as db:
            db.execute(
                _INSERT + "UPDATE SET (salt, n, r, p, digest) = (?, ?, ?, ?, ?)",
                account.row + account.row[2:],
            )

    def back_up_daily(self, today: date) -> None:
        with suppress(StoreError), self._open() as store:  # A failure must not stop the log-in.
            store.back_up_daily(today)

    def _open(self) -> Store:
        return ACCOUNTS_DAT.open(self._folder)
