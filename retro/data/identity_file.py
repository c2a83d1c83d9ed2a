"""IDENTITY.DAT: the name and number that each player has in DOS doors, and other boards' callers.

A DOS door keeps its characters under those, in files that we cannot change. So they stay with a
player through a rename, and no row of `dos_users` is ever deleted, even by a restore.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from games.kit.names import player_key
from games.kit.storage import DamagedStore, DataFile, ForeignStore, Store, StoreError, backups
from games.kit.storage.audit import TEXT, Rule, number, require
from games.kit.storage.recovery import newest_sound_backup, recover, replace
from retro.data import dos_names

_TABLES = [
    # `first_key` is who first had it. `is_spare` says that the usual name was somebody else's.
    """CREATE TABLE dos_users (
        number INTEGER PRIMARY KEY, name TEXT NOT NULL, name_key TEXT UNIQUE NOT NULL,
        first_key TEXT NOT NULL, is_spare INTEGER NOT NULL, has_called INTEGER NOT NULL)""",
    # `is_visitor` keeps the name from this board's own callers.
    """CREATE TABLE players (
        key TEXT PRIMARY KEY, name TEXT NOT NULL, dos_number INTEGER UNIQUE NOT NULL,
        is_visitor INTEGER NOT NULL)""",
    """CREATE TABLE visitors (
        board TEXT NOT NULL, name TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (board, name))""",
]
_FLAG = number(0, 1)
_WITH_DOS_USERS = "players JOIN dos_users ON number = dos_number"


class DosUser(NamedTuple):
    name: str
    number: int
    is_spare: bool = False
    has_called: bool = False  # a DOS door, since this file has been kept

    def __str__(self) -> str:
        return f"{self.name}, user {self.number}"


def _audit(db: Connection) -> None:
    require(db, "dos_users", name=Rule("a name for DOS", dos_names.is_harmless))
    require(db, "dos_users", number=number(1, dos_names.HIGHEST_NUMBER), name_key=TEXT)
    require(db, "dos_users", first_key=TEXT, is_spare=_FLAG, has_called=_FLAG)
    require(db, "players", key=TEXT, name=TEXT, is_visitor=_FLAG)
    require(db, "visitors", board=TEXT, name=TEXT, key=TEXT)
    for query, complaint in (
        ("players WHERE dos_number NOT IN (SELECT number FROM dos_users)", "a DOS user"),
        ("visitors WHERE key NOT IN (SELECT key FROM players)", "a visitor's player"),
    ):
        if db.execute(f"SELECT 1 FROM {query}").fetchone():
            raise ValueError(f"{complaint} is missing")


def _summaries(db: Connection, today: date) -> dict[str, str]:
    """A player whose name and number are only held for them has nothing to show."""
    query = f"SELECT key, dos_users.name, number, has_called FROM {_WITH_DOS_USERS}"
    found = {
        key: [f"in DOS doors {DosUser(name, its_number)}"] * has_called
        for key, name, its_number, has_called in db.execute(query)
    }
    for key, board, name in db.execute("SELECT key, board, name FROM visitors"):
        found[key].append(f"{name} of {board or 'this board'}")
    return {key: "; ".join(words) for key, words in found.items()}


def _before_move(db: Connection, key: str, name: str) -> None:
    """Who stays keeps their DOS name, unless only the other is known to have used theirs."""
    both = {"old": key, "new": player_key(name), "name": name}
    old, new = dos_user(db, key), dos_user(db, player_key(name))
    db.execute("UPDATE players SET name = :name WHERE key = :old", both)
    db.execute(
        """UPDATE players SET is_visitor = (
            SELECT min(is_visitor) FROM players WHERE key IN (:old, :new))
        WHERE key IN (:old, :new)""",
        both,
    )
    if old and new and old.has_called and not new.has_called:
        db.execute("DELETE FROM players WHERE key = :new", both)


IDENTITY_DAT = DataFile(
    "IDENTITY.DAT",
    int.from_bytes(b"RWHO"),
    [_TABLES],
    players=["players.key", "visitors.key"],
    shown_name="players.name",
    starts_afresh=True,
    audit=_audit,
    summaries=_summaries,
    before_move=_before_move,
)


def is_kept(folder: Path) -> bool:
    path = folder / IDENTITY_DAT.name
    return os.path.exists(path) or bool(backups.of(path))


def open_mended(folder: Path, *, writable: bool = True) -> Store:
    """A lost or damaged file is put back from its backups, which follow every change."""
    path = folder / IDENTITY_DAT.name
    if not os.path.exists(path) and (backup := newest_sound_backup(IDENTITY_DAT, folder)):
        replace(IDENTITY_DAT, folder, None, backup)
    try:
        return IDENTITY_DAT.open(folder, writable=writable)
    except (DamagedStore, ForeignStore):
        if not newest_sound_backup(IDENTITY_DAT, folder):
            raise  # Starting afresh could give a character to a stranger, so the sysop decides.
        recover(IDENTITY_DAT, folder)
        return IDENTITY_DAT.open(folder, writable=writable)


@contextmanager
def changing(folder: Path) -> Iterator[Connection]:
    """A transaction, after which the file is copied into the backups."""
    with open_mended(folder) as store:
        with store.transaction() as db:
            yield db
        keep_copy(store)


def keep_copy(store: Store) -> None:
    with suppress(StoreError):  # The change itself is saved.
        store.back_up(backups.LATEST)


def dos_user(db: Connection, key: str) -> DosUser | None:
    row = db.execute(
        f"SELECT dos_users.name, number, is_spare, has_called FROM {_WITH_DOS_USERS} WHERE key = ?",
        [key],
    ).fetchone()
    return row and DosUser(row[0], row[1], bool(row[2]), bool(row[3]))


def is_a_visitors(folder: Path, name: str) -> bool:
    if not is_kept(folder):
        return False
    with open_mended(folder, writable=False) as store, store.reading() as db:
        query = "SELECT 1 FROM players WHERE key = ? AND is_visitor"
        return bool(db.execute(query, [player_key(name)]).fetchone())


def enrol(db: Connection, players: Iterable[tuple[str, str]], is_visitor: bool = False) -> None:
    """Give a DOS name and number to each of these keys and names that has none, in their order."""
    known = {key for (key,) in db.execute("SELECT key FROM players")}
    numbers = {given for (given,) in db.execute("SELECT number FROM dos_users")}
    names = {given for (given,) in db.execute("SELECT name_key FROM dos_users")}
    spare_numbers = (it for it in dos_names.spare_numbers() if it not in numbers)
    for key, name in players:
        if key in known:
            continue
        in_dos, its_number = dos_names.dos_name(name, key), dos_names.dos_number(key)
        if is_spare := player_key(in_dos) in names:
            spares = dos_names.spare_names(name, key)
            in_dos = next(it for it in spares if player_key(it) not in names)
        if its_number in numbers and not (its_number := next(spare_numbers, 0)):
            cause = "every user number for DOS doors has been given"
            raise StoreError(f"{IDENTITY_DAT.name}: {cause}; use another --data", cause)
        row = its_number, in_dos, player_key(in_dos), key, is_spare
        db.execute("INSERT INTO dos_users VALUES (?, ?, ?, ?, ?, 0)", row)
        db.execute("INSERT INTO players VALUES (?, ?, ?, ?)", (key, name, its_number, is_visitor))
        known.add(key)
        numbers.add(its_number)
        names.add(player_key(in_dos))


def note_first_call(db: Connection, name: str) -> None:
    """Until now the name may have been known only in lower case, so it is spelt afresh."""
    key, in_dos = player_key(name), dos_names.dos_name(name)
    own = "number = (SELECT dos_number FROM players WHERE key = :key)"
    values = {"key": key, "name": in_dos, "name_key": player_key(in_dos)}
    db.execute(
        f"""UPDATE OR IGNORE dos_users SET name = :name, name_key = :name_key
        WHERE {own} AND first_key = :key AND NOT is_spare AND NOT has_called""",
        values,
    )
    db.execute(f"UPDATE dos_users SET has_called = 1 WHERE {own}", values)


def go_back(db: Connection, backup: Connection) -> None:
    """Take a backup's word for who is who, and keep all that has been given out since."""
    tables = "dos_users", "players", "visitors"
    users, players, visitors = (db.execute(f"SELECT * FROM {it}").fetchall() for it in tables)
    for table in tables:
        db.execute(f"DELETE FROM {table}")
        for row in backup.execute(f"SELECT * FROM {table}"):
            db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    kept = set()
    for user in users:
        # The two disagree about a number only if the file was once lost, and begun again.
        db.execute("DELETE FROM dos_users WHERE number = ? AND name_key = ?", (user[0], user[2]))
        if db.execute("INSERT OR IGNORE INTO dos_users VALUES (?, ?, ?, ?, ?, ?)", user).rowcount:
            kept.add(user[0])
    players = [player for player in players if player[2] in kept]
    db.executemany("INSERT OR IGNORE INTO players VALUES (?, ?, ?, ?)", players)
    db.executemany("INSERT OR IGNORE INTO visitors VALUES (?, ?, ?)", visitors)
    db.execute("DELETE FROM visitors WHERE key NOT IN (SELECT key FROM players)")
