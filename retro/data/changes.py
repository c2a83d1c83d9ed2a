"""Changing a player in every file at once. It takes the nodes' own locks, so they can play on."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from games.kit.names import player_key
from games.kit.storage import DataFile, Store, StoreError, backups, locks
from retro.data import identity_file, pending, roster
from retro.data.accounts import ACCOUNTS_DAT
from retro.data.aliases import ALIASES_DAT
from retro.data.identity_file import IDENTITY_DAT
from retro.data.pending import Change
from retro.data.picture_store import PICTURE_DAT

# Nodes lock the first three in this order, and before a game's file, so there is no deadlock.
OWN_FILES = ACCOUNTS_DAT, ALIASES_DAT, IDENTITY_DAT, PICTURE_DAT

Everyone = dict[str, dict[str, roster.Entry]]  # by the player's key, and then by the file's name


class _Held(NamedTuple):
    """A file whose write lock we hold."""

    kind: DataFile
    store: Store
    db: Connection


def known_callers(folder: Path) -> list[tuple[str, str]]:
    """The keys and names of those who may have played a DOS door under 0.2.0, earliest first."""
    found = []
    for kind, query in (
        (ACCOUNTS_DAT, "SELECT key, name FROM accounts ORDER BY rowid"),
        (ALIASES_DAT, "SELECT key, player FROM callers ORDER BY rowid"),
    ):
        # The file may be missing, and only the server's user can read the accounts.
        with (
            suppress(StoreError),
            kind.open(folder, writable=False) as store,
            store.reading() as db,
        ):
            found += db.execute(query).fetchall()
    return found


def everyone(folder: Path, kinds: Sequence[DataFile], today: date) -> Everyone:
    players: Everyone = {}
    for kind in _present(folder, kinds):
        with kind.open(folder, writable=False) as store, store.reading() as db:
            for entry in roster.entries(kind, db, today):
                players.setdefault(entry.key, {})[kind.name] = entry
    return dict(sorted(players.items()))


def make(
    folder: Path, kinds: Sequence[DataFile], today: date, decide: Callable[[Everyone], Change]
) -> list[str]:
    """Make the change that `decide` gives while no node can add a player. Say what was done."""
    change = decide(players := everyone(folder, kinds, today))
    if change.action in ("rename", "merge", "remove"):
        # They may have played a DOS door under 0.2.0, which left no record.
        keys = [key for key in (change.key, player_key(change.name)) if key in players]
        named = [(key, roster.spelling(key, players[key].values())) for key in keys]
        with identity_file.changing(folder) as db:
            identity_file.enrol(db, [*known_callers(folder), *named])
    report = []
    with _holding(folder, kinds) as held:
        change = decide(everyone(folder, kinds, today))
        if pending.read(folder):
            raise StoreError(f"another change to {folder} is under way; try again")
        for kind, store, db in held:
            # The backup reads the last commit, so SQLite must not write any of this early.
            db.execute("PRAGMA cache_size = -1000000")
            if _apply(change, kind, db, today):
                kept = store.back_up(f"{backups.BEFORE}{change.action}")
                report.append(f"Changed {kind.name}; it was backed up as {kept}")
        pending.write(folder, change)
        _commit(folder, change, held, today)
    return report or ["There was nothing to change"]


def finish(folder: Path, kinds: Sequence[DataFile], today: date) -> None:
    """Finish a change that was cut short, if there is one."""
    if pending.read(folder):
        with _holding(folder, kinds) as held:
            if change := pending.read(folder):  # It may only have been under way.
                for kind, _, db in held:
                    _apply(change, kind, db, today)
                _commit(folder, change, held, today)


def publish(kind: DataFile, store: Store, today: date) -> None:
    """Bring up to date whatever is made from the file."""
    if kind is IDENTITY_DAT:
        return identity_file.keep_copy(store)
    try:
        with store.transaction() as db:
            kind.publish(db, store.path.parent, today)
    except OSError as error:
        raise StoreError(
            f"the change was made, but the bulletins in {store.path.parent} cannot be written: "
            f"{error.strerror}; check who may write them"
        ) from None


def _apply(change: Change, kind: DataFile, db: Connection, today: date) -> bool:
    """Say whether the file was altered."""
    if change.key and all(entry.key != change.key for entry in roster.entries(kind, db, today)):
        return False
    before = db.total_changes
    match change.action:
        case "rename" | "merge":
            roster.move(kind, db, change.key, change.name)
        case "remove":
            roster.remove(kind, db, change.key)
        case "reset":
            kind.reset(db, change.key, change.day)
        case _:
            kind.reset_month(db, change.day)
    return db.total_changes != before


def _commit(folder: Path, change: Change, held: list[_Held], today: date) -> None:
    try:
        for _, store, db in held:
            with store.transaction():  # This explains a failure.
                locks.execute(db, "COMMIT")
    except StoreError as error:
        then = "The next retro data command, or the next call, will finish the change"
        raise StoreError(f"{error}. {then}", error.cause) from error
    try:
        for kind, store, _ in held:
            publish(kind, store, today)
    finally:
        pending.clear(folder, change)


def _present(folder: Path, kinds: Sequence[DataFile]) -> list[DataFile]:
    return [kind for kind in kinds if kind.players and os.path.exists(folder / kind.name)]


@contextmanager
def _holding(folder: Path, kinds: Sequence[DataFile]) -> Iterator[list[_Held]]:
    """Lock every file, so that an error before the commits changes none of them."""
    with ExitStack() as stack:
        opened = [(it, stack.enter_context(it.open(folder))) for it in _present(folder, kinds)]
        yield [_Held(it, store, stack.enter_context(store.transaction())) for it, store in opened]
