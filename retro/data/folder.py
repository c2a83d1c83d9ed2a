"""A sysop's work on the data folder. It takes the same locks as the nodes, so they can play on."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from games.kit.names import player_key
from games.kit.storage import DamagedStore, DataFile, ForeignStore, StoreError, backups, recovery
from games.kit.storage.files import identity, require_writable
from retro.data import changes, files, identity_file, roster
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

    def find_backup(self, name: Path) -> Path:
        backup = name if os.path.exists(name) else self._folder / backups.FOLDER / name
        if not os.path.isfile(backup):
            raise Failure(f"there is no backup {backup}; retro data restore alone lists them")
        return backup

    def restore(self, backup: Path) -> list[str]:
        kind = self._kind_of(backup)
        path = self._folder / kind.name
        if os.path.exists(path) and os.path.samefile(path, backup):
            raise Failure(f"{backup} is the file in use; name a backup of it")
        try:
            kind.open_copy(backup).close()
        except DamagedStore:
            sound = recovery.newest_sound_backup(kind, self._folder)
            cure = f"the last sound one is {sound.name}" if sound else "restore another backup"
            raise Failure(f"{backup} is damaged; {cure}") from None
        require_writable(path)
        with suppress(StoreError):  # The damaged file may be what stops it.
            changes.finish(self._folder, self._kinds, self._today)
        report = self._put_back(kind, backup)
        with kind.open(self._folder) as store:
            changes.publish(kind, store, self._today)
        return [*report, f"Restored {path} from {backup}"]

    def _put_back(self, kind: DataFile, backup: Path) -> list[str]:
        path = self._folder / kind.name
        if kind is IDENTITY_DAT:  # What was given out after the backup must be known.
            with suppress(DamagedStore, ForeignStore):
                identity_file.open_mended(self._folder).close()
        if (found := identity(path)) is None:
            recovery.replace(kind, self._folder, None, backup)
            return []
        try:
            # A file that nobody describes may be of another version than its backup.
            store = next((it for it in self._kinds if it.name == kind.name), kind).open(
                self._folder
            )
        except (DamagedStore, ForeignStore):
            if kept_as := recovery.replace(kind, self._folder, found, backup):
                return [f"The damaged {kind.name} was kept as {kept_as}"]
            return self._put_back(kind, backup)  # A node has just replaced it.
        with store, kind.open_copy(backup) as source:
            # The oldest backup may be the one in use, so none is deleted until later.
            kept = store.back_up(f"{backups.BEFORE}restore", prune=False)
            if kind is IDENTITY_DAT:
                with store.transaction() as db, source.reading() as earlier:
                    identity_file.go_back(db, earlier)
            else:
                store.replace_with(source)
        return [f"{kind.name} as it was is in {kept}"]

    def _kind_of(self, backup: Path) -> DataFile:
        """What is inside says which file it is from, so a sysop's own copy may have any name."""
        if not os.path.getsize(backup):
            raise Failure(f"{backup} is empty; restore another backup")
        name = backups.original_of(backup.name)
        if not (found := files.by_header(backup, name or backup.name)):
            raise Failure(f"{backup} is damaged, or is no game's data; restore another backup")
        described, present = (
            [it for it in kinds if it.application_id == found.application_id]
            for kinds in (self._described, self._kinds)
        )
        if name is None:
            names = [it.name for it in described or present]
            if not described and backup.parent.samefile(self._folder):
                names = [it for it in names if it != backup.name]
            # Several files may be of one kind, as all that `Players` makes are.
            name = names[0] if len(names) == 1 else backup.name
            if len(names) > 1 and name not in names:
                raise Failure(
                    f"{backup} could be a copy of {' or '.join(names)}; give it that name"
                )
        return next((it for it in described if it.name == name), replace(found, name=name))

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
