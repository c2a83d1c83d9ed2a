"""ACCOUNTS.DAT: the names that callers have taken, and the hashes of their passwords."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from games.kit.names import player_key
from games.kit.storage import DamagedStore, Store
from retro import programs
from retro.serve.caller.passwords import Cost, Hash

DATA_FILE = "ACCOUNTS.DAT"
APPLICATION_ID = int.from_bytes(b"RACC")
MIGRATIONS = [
    [
        """CREATE TABLE accounts (
            key TEXT PRIMARY KEY, name TEXT NOT NULL, salt BLOB NOT NULL,
            n INTEGER NOT NULL, r INTEGER NOT NULL, p INTEGER NOT NULL, digest BLOB NOT NULL)"""
    ]
]
LONGEST_NAME = 60  # a new caller gets less, but the sysop may let in a BBS's longer names
_OWNER_ONLY = 0o600
_INSERT = "INSERT INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO "


class Account(NamedTuple):
    name: str  # as it was first spelt
    password: Hash

    @property
    def row(self) -> tuple[object, ...]:
        salt, cost, digest = self.password
        return player_key(self.name), self.name, salt, *cost, digest


class Accounts:
    """Each method opens the file afresh, so a caller at a prompt holds nothing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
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
        return any(game.has_player(self._folder, name) for game in programs.installed())

    def claim(self, account: Account) -> bool:
        """Add a caller's own new account, unless the name is someone's by now."""
        with self._open() as store, store.transaction() as db:
            if self.has_played(account.name):
                return False
            return db.execute(_INSERT + "NOTHING", account.row).rowcount == 1

    def set_password(self, account: Account) -> None:
        """For the sysop, who may give out any name."""
        with self._open() as store, store.transaction() as db:
            db.execute(
                _INSERT + "UPDATE SET (salt, n, r, p, digest) = (?, ?, ?, ?, ?)",
                account.row + account.row[2:],
            )

    def _open(self) -> Store:
        # Made here so that it is never open to others; SQLite gives its journal the same mode.
        with suppress(OSError):  # it exists, or the store will say what is wrong
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path.touch(_OWNER_ONLY, exist_ok=False)
        store = Store(self._path, APPLICATION_ID, MIGRATIONS, durable=True)
        with suppress(OSError):  # a restored copy may have come back readable by all
            if (mode := self._path.stat().st_mode) & 0o007:
                os.chmod(self._path, mode & _OWNER_ONLY)
        return store
