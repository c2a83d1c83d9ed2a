"""PICTURE.DAT: what each player has chosen with Ctrl-T. The file is made at the first choice."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from games.kit.storage import Store

DATA_FILE = "PICTURE.DAT"
APPLICATION_ID = 0x52485043  # "RHPC"
MIGRATIONS = (
    (
        """CREATE TABLE choices (
            player TEXT PRIMARY KEY,  -- games.kit.names.player_key; empty for no name
            text INTEGER NOT NULL,
            plain INTEGER NOT NULL
        )""",
    ),
)


class Choice(NamedTuple):
    text: bool = False  # in place of graphics
    plain: bool = False  # ASCII characters only, with letters for suits

    def next(self, has_graphics: bool) -> "Choice":
        """Graphics, text, plain text, and round again. Without graphics, only the last two."""
        if not has_graphics:
            return self._replace(plain=not self.plain)
        if not self.text:
            return Choice(text=True)
        return Choice() if self.plain else Choice(text=True, plain=True)


def open_store(folder: Path, writable: bool = True) -> "Store":
    from games.kit.storage import Store

    return Store(folder / DATA_FILE, APPLICATION_ID, MIGRATIONS, durable=True, writable=writable)


def recall(folder: Path, user: str) -> Choice:
    """A locked or unreadable file counts as no choice, because it must not hold up a game."""
    if not (folder / DATA_FILE).is_file():
        return Choice()
    from games.kit.names import player_key
    from games.kit.storage import StoreError
    from games.kit.storage.locks import unless_locked

    query = "SELECT text, plain FROM choices WHERE player = ?"
    with (
        suppress(StoreError),
        unless_locked(),
        open_store(folder, writable=False) as file,
        file.reading() as db,
    ):
        return Choice(*map(bool, db.execute(query, [player_key(user)]).fetchone() or ()))
    return Choice()


def remember(folder: Path, user: str, choice: Choice) -> None:
    """If the file is locked or cannot be written, the choice lasts only for this call."""
    from games.kit.names import player_key
    from games.kit.storage import StoreError
    from games.kit.storage.locks import unless_locked

    with (
        suppress(StoreError),
        unless_locked(),
        open_store(folder) as file,
        file.transaction() as db,
    ):
        db.execute("INSERT OR REPLACE INTO choices VALUES (?, ?, ?)", [player_key(user), *choice])
