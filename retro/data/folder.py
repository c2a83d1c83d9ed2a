"""A sysop's work on the data folder. It takes the same locks as the nodes, so they can play on."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from games.kit.names import player_key
from games.kit.storage import DataFile, StoreError, backups, recovery
from retro.data import changes, files, identity_file, restoring, roster
from retro.data.changes import Everyone
from retro.data.identity_file import IDENTITY_DAT, DosUser
from retro.data.pending import Change
from retro.failure import Failure


class DataFolder:
    """The methods that change something return the lines to tell the sysop."""

    def __init__(self, folder: Path, today: date, all_files: files.Files) -> None:
        if not os.path.isdir(folder):
            raise Failure(f"there is no data folder {folder}; give the games' own --data")
        self._folder, self._today = folder, today
        self._described = files.described([*changes.OWN_FILES, *all_files])
        self._kinds = files.of_folder(folder, self._described)

    def players(self) -> Everyone:
        self._get_ready()
        return {
            # A name and number that are only held for a player are not worth a line.
            key: {file: it for file, it in entries.items() if it.summary} or entries
            for key, entries in changes.everyone(self._folder, self._kinds, self._today).items()
        }

    def rename(self, old: str, new: str) -> list[str]:
        def decide(players: Everyone) -> Change:
            key = _key(old, players)
            if player_key(new) != key and player_key(new) in players:
                raise Failure(f"{new} is a player already; to join the two, use retro data merge")
            return Change("rename", self._today, key, new)

        return self._change(decide, old)

    def merge(self, name: str, into: str) -> list[str]:
        def decide(players: Everyone) -> Change:
            key, target = _key(name, players), _key(into, players)
            if key == target:
                raise Failure(f"{name} and {into} are one player; name two")
            if target != player_key(into):
                raise Failure(f"no caller can have the name {into}; rename that player first")
            return Change("merge", self._today, key, into)

        return self._change(decide, name, into)

    def remove(self, name: str) -> list[str]:
        return self._change(
            lambda players: Change("remove", self._today, _key(name, players)), name
        )

    def reset(self, name: str) -> list[str]:
        return self._change(lambda players: Change("reset", self._today, _key(name, players)))

    def reset_month(self, day: date) -> list[str]:
        return self._change(lambda players: Change("reset-month", day))

    def check(self) -> Iterator[str | StoreError]:
        """A line or an error for each file."""
        try:
            changes.finish(self._folder, self._kinds, self._today)
        except StoreError as error:
            yield StoreError(f"a change was cut short, and cannot be finished: {error}")
        for kind in self._kinds:
            # It may have been moved away on purpose, so this is no error.
            if not os.path.exists(path := self._folder / kind.name) and backups.of(path):
                yield f"{kind.name} is missing; {self._last_backup(kind)}"
        for kind in self._present():
            try:
                with kind.open(self._folder, writable=False) as store, store.reading() as db:
                    count = len(roster.entries(kind, db, self._today))
                    flaws = [StoreError(f"{store.path}: {flaw}") for flaw in kind.flaws(db) or ()]
            except StoreError as error:
                yield error
                continue
            players = f": {count:,} player{'s' * (count != 1)}" * bool(kind.players)
            yield from flaws
            if not flaws:
                yield f"{kind.name} is sound{players}; {self._last_backup(kind)}"
        for path in sorted(self._folder.glob("*.damaged-*[0-9]")):
            yield f"{path.name} was set aside as damaged; delete it when you have no use for it"

    def back_up(self) -> Iterator[str | StoreError]:
        with suppress(StoreError):  # The files that are sound are still worth a backup.
            changes.finish(self._folder, self._kinds, self._today)
        for kind in self._present():
            try:
                with kind.open(self._folder) as store:
                    yield str(store.back_up(f"manual-{self._today}"))
            except StoreError as error:
                yield error

    def has_data(self) -> bool:
        return any(os.path.exists(self._folder / kind.name) for kind in self._kinds)

    def backups(self) -> list[Path]:
        names = sorted(backups.originals(self._folder))
        return [backup.path for name in names for backup in backups.of(self._folder / name)]

    def restore(self, backup: Path) -> list[str]:
        kind = restoring.kind_of(backup, self._folder, self._described)
        restoring.require_restorable(backup, self._folder, kind)
        with suppress(StoreError):  # The damaged file may be what stops it.
            changes.finish(self._folder, self._kinds, self._today)
        # A file that nobody describes may be of another version than its backup.
        present = next((it for it in self._kinds if it.name == kind.name), kind)
        report = restoring.put_back(backup, self._folder, kind, present)
        with kind.open(self._folder) as store:
            changes.publish(kind, store, self._today)
        return [*report, f"Restored {self._folder / kind.name} from {backup}"]

    def _last_backup(self, kind: DataFile) -> str:
        if backup := recovery.newest_sound_backup(kind, self._folder):
            return f"the last backup is {backup.name}"
        return "no sound backup" if backups.of(self._folder / kind.name) else "no backup yet"

    def _present(self) -> list[DataFile]:
        if not self.has_data():
            raise Failure(f"{self._folder} holds no players' data; give the games' own --data")
        return [kind for kind in self._kinds if os.path.exists(self._folder / kind.name)]

    def _get_ready(self) -> None:
        if identity_file.is_kept(self._folder):
            identity_file.open_mended(self._folder, writable=False).close()
        self._present()
        changes.finish(self._folder, self._kinds, self._today)

    def _change(self, decide: Callable[[Everyone], Change], *names: str) -> list[str]:
        """Also say what becomes of the characters that these players have in DOS doors."""
        self._get_ready()
        before = self._dos_users()
        report = changes.make(self._folder, self._kinds, self._today, decide)
        holders = {user.number: name for name, user in self._dos_users().values()}
        for key in dict.fromkeys(map(player_key, names)):
            if key in before and (user := before[key][1]).has_called:
                holder = holders.get(user.number)
                report.append(
                    f"DOS doors know {holder} as {user}"
                    if holder
                    else f"Nobody will be {user} in DOS doors again"
                )
        return report

    def _dos_users(self) -> dict[str, tuple[str, DosUser]]:
        """Each player's name, and who they are in DOS doors, by key."""
        if not identity_file.is_kept(self._folder):
            return {}
        with IDENTITY_DAT.open(self._folder, writable=False) as store, store.reading() as db:
            names = db.execute("SELECT key, name FROM players").fetchall()
            return {
                key: (name, user)
                for key, name in names
                if (user := identity_file.dos_user(db, key))
            }


def _key(name: str, players: Everyone) -> str:
    # A key with a control code in it is listed with an escape, and may be typed that way.
    for key in (player_key(name), name):
        if key in players:
            return key
    shown = [
        key
        for key, entries in players.items()
        if any(player_key(entry.name) == player_key(name) for entry in entries.values())
    ]
    if shown:
        raise Failure(f"{name} is only an alias; name the player: {' or '.join(shown)}")
    raise Failure(f"there is no player {name}; retro data list shows them all")
