"""PICTURE.DAT: what each player has chosen with Ctrl-T. The file is made at the first choice."""

from contextlib import suppress
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from games.kit.names import player_key
from games.kit.storage import DataFile, StoreError
from games.kit.storage.locks import unless_locked

_TABLE = """CREATE TABLE choices (
    player TEXT PRIMARY KEY,  -- games.kit.names.player_key; empty for no name
    text INTEGER NOT NULL,
    plain INTEGER NOT NULL
)"""


def _summaries(db: Connection, today: date) -> dict[str, str]:
    return {
        key: "plain text" if plain else "text" if text else "graphics"
        for key, text, plain in db.execute("SELECT player, text, plain FROM choices")
    }


PICTURE_DAT = DataFile(
    "PICTURE.DAT",
    int.from_bytes(b"RHPC"),
    [[_TABLE]],
    players=["choices.player"],
    summaries=_summaries,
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


def recall(folder: Path, user: str) -> Choice:
    """A locked or unreadable file counts as no choice, because it must not hold up a game."""
    if not (folder / PICTURE_DAT.name).is_file():
        return Choice()
    query = "SELECT text, plain FROM choices WHERE player = ?"
    with (
        suppress(StoreError),
        unless_locked(),
        PICTURE_DAT.open(folder, writable=False) as file,
        file.reading() as db,
    ):
        return Choice(*map(bool, db.execute(query, [player_key(user)]).fetchone() or ()))
    return Choice()


def remember(folder: Path, user: str, choice: Choice) -> None:
    """If the file is locked or cannot be written, the choice lasts only for this call."""
    with (
        suppress(StoreError),
        unless_locked(),
        PICTURE_DAT.open(folder) as file,
        file.transaction() as db,
    ):
        db.execute("INSERT OR REPLACE INTO choices VALUES (?, ?, ?)", [player_key(user), *choice])
