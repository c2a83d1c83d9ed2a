"""ACCOUNTS.DAT: the names that callers have taken, and the hashes of their passwords."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from games.kit.names import appearance, clean_name, player_key
from games.kit.storage import DamagedStore, DataFile, Store, StoreError
from games.kit.storage.audit import TEXT, require
from retro.data import dos_names, files, identity_file, pending, roster
from retro.data.identity_file import IDENTITY_DAT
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
_HASH = "salt, n, r, p, digest"
_INSERT = "INSERT INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO "


def _audit(db: Connection) -> None:
    require(db, "accounts", key=TEXT, name=TEXT)


def _flaws(db: Connection) -> list[str]:
    """A damaged password shuts out only its own player."""
    return [
        f"the account of {clean_name(name)} is damaged; mend it with retro serve --set-password"
        for name, *values in db.execute(f"SELECT name, {_HASH} FROM accounts")
        if not _hash_from(values).is_usable
    ]


def _hash_from(values: Sequence[Any]) -> Hash:
    return Hash(values[0], Cost(*values[1:4]), values[4])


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
    audit=_audit,
    flaws=_flaws,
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

    def __init__(self, folder: Path, all_files: files.Files = (), sysop: str = "") -> None:
        """`all_files` are those of every program, in which a name may have played."""
        self._folder, self._files = folder, list(all_files)
        # A call with no user is the sysop's own, and may have a character in a DOS door.
        sysops = dos_names.SYSOP, dos_names.NAMELESS, sysop
        self._sysops = {appearance(name) for name in sysops if name}
        self._path = folder / DATA_FILE

    def check(self) -> None:
        """Create the file if need be, and raise `StoreError` unless it can be used."""
        self._open().close()

    def find(self, name: str) -> Account | None:
        with self._open() as store, store.reading() as db:
            row = db.execute(
                f"SELECT name, {_HASH} FROM accounts WHERE key = ?",
                (player_key(name),),
            ).fetchone()
        if row is None:
            return None
        password = _hash_from(row[1:])
        if not password.is_usable:
            cause = "the account is damaged"
            raise DamagedStore(f"{self._path}: {cause}; mend it with --set-password", cause)
        return Account(row[0], password)

    def has_played(self, name: str) -> bool:
        """Whether any program has data under this name, wherever it was played."""
        if (change := pending.read(self._folder)) and change.involves(name):
            return True
        return any(entry.key == player_key(name) for entry in self._players())

    def is_the_sysops(self, name: str) -> bool:
        """A DOS door may give its editor to the caller whom the drop files name as the sysop."""
        return appearance(name) in self._sysops

    def has_lookalike(self, name: str) -> bool:
        """Whether a scoreboard would show this name just as it shows some other player."""
        return appearance(name) in {appearance(entry.name) for entry in self._everyone()}

    def keys_in_use(self) -> set[str]:
        return {entry.key for entry in self._everyone()}

    @contextmanager
    def closed_to_newcomers(self) -> Iterator[None]:
        """Nobody can take a name until the block ends."""
        with self._open() as store, store.transaction():
            yield

    def _everyone(self) -> list[roster.Entry]:
        return [*self._players(), *files.entries(self._folder, [ACCOUNTS_DAT])]

    def _players(self) -> list[roster.Entry]:
        if identity_file.is_kept(self._folder):
            identity_file.open_mended(self._folder, writable=False).close()
        kinds = files.of_folder(self._folder, [IDENTITY_DAT, *self._files])
        return files.entries(self._folder, kinds)

    def claim(self, account: Account) -> bool:
        """Add a caller's own new account, unless the name is someone's by now."""
        with self._open() as store, store.transaction() as db:
            refusals = self.is_the_sysops, self.has_played, self.has_lookalike
            if any(refuses(account.name) for refuses in refusals):
                return False
            return db.execute(_INSERT + "NOTHING", account.row).rowcount == 1

    def set_password(self, account: Account) -> None:
        """Make the account or change its password. Only the sysop does this."""
        if identity_file.is_a_visitors(self._folder, account.name):
            raise StoreError(
                f"{clean_name(account.name)} is another board's caller, and logs in there; "
                "give another name"
            )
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
