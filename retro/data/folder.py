"""A sysop's work on the data folder. It takes the same locks as the nodes, so they can play on."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from games.kit.names import player_key
from games.kit.storage import DamagedStore, DataFile, ForeignStore, Store, StoreError, backups
from games.kit.storage.files import set_aside
from retro.data import files as data_files
from retro.data import roster
from retro.data.accounts import ACCOUNTS_DAT
from retro.data.identity import ALIASES_DAT
from retro.data.picture_store import PICTURE_DAT
from retro.failure import Failure


class Held(NamedTuple):
    """A file whose write lock we hold."""

    kind: DataFile
    store: Store
    db: Connection
    keys: set[str]


class DataFolder:
    """The methods that change something return the lines to tell the sysop."""

    def __init__(self, folder: Path, today: date, all_files: data_files.Files) -> None:
        if not os.path.isdir(folder):
            raise Failure(f"there is no data folder {folder}; give the games' own --data")
        self._folder, self._today = folder, today
        # Nodes lock the first two before they read a game's file, so this order cannot deadlock.
        self._kinds = data_files.of_folder(
            folder, [ACCOUNTS_DAT, ALIASES_DAT, PICTURE_DAT, *all_files]
        )

    def players(self) -> dict[str, dict[str, roster.Entry]]:
        """Every player's entries, by the player's key and then by the name of the file."""
        players: dict[str, dict[str, roster.Entry]] = {}
        for kind, path in self._files():
            with kind.open(self._folder, writable=False) as store, store.reading() as db:
                for entry in roster.entries(kind, db, self._today):
                    players.setdefault(entry.key, {})[path.name] = entry
        return dict(sorted(players.items()))

    def rename(self, old: str, new: str) -> list[str]:
        with self._holding() as files:
            key = self._key(old, files)
            if player_key(new) != key and any(player_key(new) in file.keys for file in files):
                raise Failure(f"{new} is a player already; to join the two, use retro data merge")
            return self._change(
                files, key, "rename", lambda it: roster.move(it.kind, it.db, key, new)
            )

    def merge(self, name: str, into: str) -> list[str]:
        with self._holding() as files:
            key, target = self._key(name, files), self._key(into, files)
            if key == target:
                raise Failure(f"{name} and {into} are one player; name two")
            if target != player_key(into):
                raise Failure(f"no caller can have the name {into}; rename that player first")
            return self._change(
                files, key, "merge", lambda it: roster.move(it.kind, it.db, key, into)
            )

    def remove(self, name: str) -> list[str]:
        with self._holding() as files:
            key = self._key(name, files)
            return self._change(files, key, "remove", lambda it: roster.remove(it.kind, it.db, key))

    def reset(self, name: str) -> list[str]:
        with self._holding() as files:
            key = self._key(name, files)
            return self._change(
                files, key, "reset", lambda it: it.kind.reset(it.db, key, self._today)
            )

    def reset_month(self, day: date) -> list[str]:
        with self._holding() as files:
            return self._change(
                files, None, "reset-month", lambda it: it.kind.reset_month(it.db, day)
            )

    def check(self) -> Iterator[str | StoreError]:
        """A line or an error for each file. Nothing is written."""
        for kind in self._kinds:
            path = self._folder / kind.name
            # It may have been moved away on purpose, so this is no error.
            if not os.path.exists(path) and (kept := backups.of(path)):
                yield f"{path.name} is missing; the last backup is {kept[-1].path.name}"
        for kind, path in self._files():
            try:
                with kind.open(self._folder, writable=False) as store, store.reading() as db:
                    store.check_fully()
                    count = len(roster.entries(kind, db, self._today))
            except StoreError as error:
                yield error
                continue
            kept = backups.of(path)
            latest = f"the last backup is {kept[-1].path.name}" if kept else "no backup yet"
            yield f"{path.name} is sound: {count:,} player{'s' * (count != 1)}; {latest}"

    def back_up(self) -> Iterator[str | StoreError]:
        for kind, _ in self._files():
            try:
                with kind.open(self._folder) as store:
                    yield str(store.back_up(f"manual-{self._today}"))
            except StoreError as error:
                yield error

    def backups(self) -> list[Path]:
        paths = (self._folder / kind.name for kind in self._kinds)
        return [backup.path for path in paths for backup in backups.of(path)]

    def restore(self, backup: Path) -> list[str]:
        if not os.path.exists(backup):
            backup = self._folder / backups.FOLDER / backup
        if not os.path.isfile(backup):
            raise Failure(f"there is no backup {backup}; retro data restore alone lists them")
        kind, source = self._open_backup(backup)
        path, report = self._folder / kind.name, []
        with source:
            if os.path.exists(path) and os.path.samefile(path, backup):
                raise Failure(f"{backup} is the file in use; name a backup of it")
            existed = os.path.exists(path)
            try:
                store = kind.open(self._folder)
            except (DamagedStore, ForeignStore):
                report.append(f"The damaged {path.name} was kept as {set_aside(path)}")
                store, existed = kind.open(self._folder), False
            with store:
                if existed:
                    # The oldest backup may be the one in use, so none is deleted until later.
                    kept = store.back_up(f"{backups.BEFORE}restore", prune=False)
                    report.append(f"{path.name} as it was is in {kept}")
                store.replace_with(source)
                self._publish(kind, store)
        return [*report, f"Restored {path} from {backup}"]

    def _open_backup(self, backup: Path) -> tuple[DataFile, Store]:
        """What is inside says which game it is from, so a sysop's own copy may have any name."""
        if not os.path.getsize(backup):
            raise Failure(f"{backup} is empty; restore another backup")
        name = backups.original_of(backup.name) or backup.name
        found = data_files.by_header(backup, name)
        kinds = [it for it in self._kinds if found and it.application_id == found.application_id]
        if found is None:
            raise Failure(f"{backup} is damaged, or is no game's data; restore another backup")
        kinds = [it for it in kinds if it.name != backup.name] or kinds
        if len(kinds) != 1 or backups.original_of(backup.name):
            kinds = [it for it in kinds if it.name == name] or [found]
        try:
            return kinds[0], kinds[0].open_copy(backup)
        except DamagedStore:
            raise Failure(f"{backup} is damaged; restore another backup") from None

    def _files(self) -> list[tuple[DataFile, Path]]:
        files = [(kind, self._folder / kind.name) for kind in self._kinds]
        if found := [(kind, path) for kind, path in files if os.path.exists(path)]:
            return found
        raise Failure(f"{self._folder} holds no players' data; give the games' own --data")

    @contextmanager
    def _holding(self) -> Iterator[list[Held]]:
        """Lock every file, so that an error before the end changes none of them."""
        with ExitStack() as stores:
            opened = [
                (it, stores.enter_context(it.open(self._folder)))
                for it, _ in self._files()
                if it.players
            ]
            with ExitStack() as transactions:
                files = []
                for kind, store in opened:
                    db = transactions.enter_context(store.transaction())
                    keys = {entry.key for entry in roster.entries(kind, db, self._today)}
                    files.append(Held(kind, store, db, keys))
                yield files
            for kind, store in opened:
                self._publish(kind, store)

    def _publish(self, kind: DataFile, store: Store) -> None:
        try:
            with store.transaction() as db:
                kind.publish(db, self._folder, self._today)
        except OSError as error:
            raise Failure(
                f"the change was made, but the bulletins in {self._folder} cannot be written: "
                f"{error.strerror}; check who may write them"
            ) from None

    def _key(self, name: str, files: list[Held]) -> str:
        keys = {key for file in files for key in file.keys}
        # A key with a control code in it is listed with an escape, and may be typed that way.
        for key in (player_key(name), name):
            if key in keys:
                return key
        shown = {
            entry.key
            for file in files
            for entry in roster.entries(file.kind, file.db, self._today)
            if player_key(entry.name) == player_key(name)
        }
        if shown:
            raise Failure(f"{name} is only an alias; name the player: {' or '.join(sorted(shown))}")
        raise Failure(f"there is no player {name}; retro data list shows them all")

    def _change(
        self, files: list[Held], key: str | None, verb: str, change: Callable[[Held], None]
    ) -> list[str]:
        """Apply `change` to each file that has the player, and back up each that it alters."""
        report = []
        for file in files:
            if key is None or key in file.keys:
                # The backup reads the last commit, so SQLite must not write any of this early.
                file.db.execute("PRAGMA cache_size = -1000000")
                before = file.db.total_changes
                change(file)
                if file.db.total_changes != before:
                    kept = file.store.back_up(f"{backups.BEFORE}{verb}")
                    report.append(f"Changed {file.store.path.name}; it was backed up as {kept}")
        return report or ["There was nothing to change"]
