"""Putting a backup in the place of a data file, whether that is sound, damaged or missing."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from games.kit.storage import DamagedStore, DataFile, ForeignStore, backups, recovery
from games.kit.storage.files import identity, require_writable
from retro.data import files, identity_file
from retro.data.identity_file import IDENTITY_DAT
from retro.failure import Failure


def find_backup(folder: Path, name: Path) -> Path:
    backup = name if os.path.exists(name) else folder / backups.FOLDER / name
    if not os.path.isfile(backup):
        raise Failure(f"there is no backup {backup}; retro data restore alone lists them")
    return backup


def kind_of(backup: Path, folder: Path, described: Sequence[DataFile]) -> DataFile:
    """What is inside says which file it is from, so a sysop's own copy may have any name."""
    if not os.path.getsize(backup):
        raise Failure(f"{backup} is empty; restore another backup")
    name = backups.original_of(backup.name)
    if not (found := files.by_header(backup, name or backup.name)):
        raise Failure(f"{backup} is damaged, or is no game's data; restore another backup")
    alike = [it for it in described if it.application_id == found.application_id]
    name = name or _original_of_own_copy(
        backup, files.names(alike) or _others_alike(backup, folder, found)
    )
    return next((it for it in alike if it.name == name), replace(found, name=name))


def _others_alike(copy: Path, folder: Path, kind: DataFile) -> list[str]:
    """The folder's files of this kind, apart from the copy itself."""
    own_name = copy.name if copy.parent.samefile(folder) else None
    return [
        it.name
        for it in files.of_folder(folder, [])
        if it.application_id == kind.application_id and it.name != own_name
    ]


def _original_of_own_copy(copy: Path, names: list[str]) -> str:
    """Several files may be of one kind, as all that `Players` makes are."""
    if len(names) > 1 and copy.name not in names:
        raise Failure(f"{copy} could be a copy of {' or '.join(names)}; give it that name")
    return names[0] if len(names) == 1 else copy.name


def require_restorable(backup: Path, folder: Path, kind: DataFile) -> None:
    path = folder / kind.name
    if os.path.exists(path) and os.path.samefile(path, backup):
        raise Failure(f"{backup} is the file in use; name a backup of it")
    try:
        kind.open_copy(backup).close()
    except DamagedStore:
        sound = recovery.newest_sound_backup(kind, folder)
        cure = f"the last sound one is {sound.name}" if sound else "restore another backup"
        raise Failure(f"{backup} is damaged; {cure}") from None
    require_writable(path)


def put_back(backup: Path, folder: Path, kind: DataFile, present: DataFile) -> list[str]:
    """`kind` describes the backup, and `present` the file. Say where what it held is kept."""
    if kind is IDENTITY_DAT:  # What was given out after the backup must be known.
        with suppress(DamagedStore, ForeignStore):
            identity_file.open_mended(folder).close()
    if (found := identity(folder / kind.name)) is None:
        recovery.replace(kind, folder, None, backup)
        return []
    try:
        store = present.open(folder)
    except (DamagedStore, ForeignStore):
        if kept_as := recovery.replace(kind, folder, found, backup):
            return [f"The damaged {kind.name} was kept as {kept_as}"]
        return put_back(backup, folder, kind, present)  # A node has just replaced it.
    with store, kind.open_copy(backup) as source:
        # The oldest backup may be the one in use, so none is deleted until later.
        kept = store.back_up(f"{backups.BEFORE}restore", prune=False)
        if kind is IDENTITY_DAT:
            with store.transaction() as db, source.reading() as earlier:
                identity_file.go_back(db, earlier)
        else:
            store.replace_with(source)
    return [f"{kind.name} as it was is in {kept}"]
