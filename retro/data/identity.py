"""Who a caller is. Every program knows a player by `Call.user`, and a DOS door by a `DosUser`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from games.kit.call import Call
from games.kit.names import MAX_NAME_LENGTH, player_key
from games.kit.storage import StoreError
from games.kit.storage.files import require_writable
from hal import clock
from retro.data import aliases, changes, dos_names, files, identity_file, pending
from retro.data.accounts import Accounts
from retro.data.identity_file import IDENTITY_DAT, DosUser

AllFiles = Callable[[], files.Files]  # It is seldom called, because finding every program is slow.


def identify(
    call: Call, all_files: AllFiles, *, board: str = "", may_have_namesakes: bool = False
) -> Call:
    """The call with the player as its user. `board` is another board that vouches for it."""
    if not (name := call.user):
        return call
    folder = call.data
    was_changed = _finish_change(folder, all_files)
    if board:
        call = replace(call, user=_visitor(folder, board, name, all_files), alias=None)
    else:
        if may_have_namesakes and call.alias:
            name = aliases.player_for(folder, name, call.alias, all_files)
        if _is_a_visitors(folder, name):
            name = _visitor(folder, "", name, all_files)
        call = replace(call, user=name)
    if was_changed and was_changed.involves(call.user or ""):
        cause = "the sysop has just changed your record, so please call again"
        raise StoreError(f"{call.user} called during a retro data {was_changed.action}", cause)
    return call


def in_dos(folder: Path, user: str | None) -> DosUser:
    """The name and number that this player has in every DOS door, now and for ever."""
    name = user or dos_names.NAMELESS
    key = player_key(name)
    if identity_file.is_kept(folder):
        with identity_file.open_mended(folder, writable=False) as store, store.reading() as db:
            if (found := identity_file.dos_user(db, key)) and found.has_called:
                return found
    else:
        try:
            require_writable(folder / IDENTITY_DAT.name)
        except StoreError:  # Nobody can have been renamed in a folder that cannot be written.
            return DosUser(dos_names.dos_name(name), dos_names.dos_number(key))
    with identity_file.changing(folder) as db:
        identity_file.enrol(db, [*changes.known_callers(folder), (key, name)])
        identity_file.note_first_call(db, name)
        found = identity_file.dos_user(db, key)
    assert found
    return found


def _finish_change(folder: Path, all_files: AllFiles) -> pending.Change | None:
    """If that fails, only the players whom it concerns are turned away."""
    with suppress(StoreError):
        if change := pending.read(folder):
            with suppress(StoreError):
                kinds = files.of_folder(folder, [*changes.OWN_FILES, *all_files()])
                changes.finish(folder, kinds, clock.today())
            return change
    return None


def _is_a_visitors(folder: Path, name: str) -> bool:
    """Trouble with the identities must not stop a game that has no need of them."""
    with suppress(StoreError):
        return identity_file.is_a_visitors(folder, name)
    return False


def _visitor(folder: Path, board: str, name: str, all_files: AllFiles) -> str:
    """The player of a board's caller: "Name (board)", with a number if somebody has that name."""
    caller = player_key(board), player_key(name)
    query = """SELECT players.name FROM visitors JOIN players USING (key)
        WHERE board = ? AND visitors.name = ?"""
    with identity_file.open_mended(folder) as store, store.reading() as db:
        if row := db.execute(query, caller).fetchone():
            return str(row[0])
    accounts = Accounts(folder, all_files())
    with accounts.closed_to_newcomers(), identity_file.changing(folder) as db:
        if row := db.execute(query, caller).fetchone():  # The same caller, on another node
            return str(row[0])
        taken, place = accounts.keys_in_use(), (board or "here")[: MAX_NAME_LENGTH // 2]
        tags = (f" ({place}{f' {number}' * (number > 1)})" for number in count(1))
        names = (name.strip()[: MAX_NAME_LENGTH - len(tag)].rstrip() + tag for tag in tags)
        player = next(it for it in names if player_key(it) not in taken)
        identity_file.enrol(db, changes.known_callers(folder))
        identity_file.enrol(db, [(player_key(player), player)], is_visitor=True)
        db.execute("INSERT INTO visitors VALUES (?, ?, ?)", (*caller, player_key(player)))
    return player
