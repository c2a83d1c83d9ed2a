"""Who else is playing, on the other nodes that share the data folder.

Each call keeps an empty SQLite file locked, and its name in a file beside that. The system takes a
lock away when its process ends, however it ends, so nobody is listed who has gone.
"""

import json
import os
import re
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NamedTuple, Self

from games.kit.call import Call
from games.kit.names import clean_name
from games.kit.sharing import follow_folder
from games.kit.storage import files
from games.kit.storage.errors import result_code
from hal import Machine

FOLDER = "online"  # in the data folder
_VERSION = 1


class Visitor(NamedTuple):
    name: str  # fit to show
    node: int | None


class Company:
    """Use it in a `with`, during which the other callers of `game` see this one, as `name`.

    A caller who cannot be listed, as on a full disk, plays on unseen.
    """

    def __init__(self, pc: Machine, game: str, name: str | None = None) -> None:
        if not (isinstance(game, str) and re.fullmatch("[A-Za-z0-9_-]{1,40}", game)):
            raise ValueError(f"`game` must be a word of letters and digits, not {game!r:.40}")
        call = Call.of(pc)
        self._game, self._folder = game, Path(call.data, FOLDER)
        self._visitor = Visitor(clean_name(name or call.name or ""), call.node)
        self._card = self._folder / f"{game}.{os.urandom(8).hex()}.json"
        self._leaving = ExitStack()

    def __enter__(self) -> Self:
        self.others()  # This clears away what killed nodes have left.
        self._leaving.callback(_remove, self._card)
        with suppress(OSError, sqlite3.Error):
            self._folder.mkdir(parents=True, exist_ok=True)
            follow_folder(self._folder)
            _lock_of(self._card).touch(exist_ok=False)
            lock = self._leaving.enter_context(_connect(self._card, "rw"))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            # The name comes second, so that it is never found without its lock.
            self._card.write_text(json.dumps({"version": _VERSION, **self._visitor._asdict()}))
        return self

    def __exit__(self, *exception: object) -> None:
        self._leaving.close()

    def others(self) -> list[Visitor]:
        """The callers who are in the game now, by node and then by name."""
        visitors = []
        for card in set(self._folder.glob(f"{self._game}.*.json")) - {self._card}:
            if not _is_locked(card):
                _remove(card)
                continue
            with suppress(OSError, ValueError):  # It is being written, or has just gone.
                match json.loads(card.read_bytes()):
                    case {"name": str(name), "node": int() | None as node}:
                        visitors.append(Visitor(clean_name(name), node))
        return sorted(visitors, key=lambda it: (it.node or 0, it.name))


def _lock_of(card: Path) -> Path:
    return card.with_suffix(".lock")


def _connect(card: Path, mode: str) -> closing[sqlite3.Connection]:
    db = files.connect(_lock_of(card), mode)
    db.execute("PRAGMA busy_timeout = 0")
    return closing(db)


def _is_locked(card: Path) -> bool:
    try:
        with _connect(card, "ro") as db:
            db.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        return result_code(error) == sqlite3.SQLITE_BUSY
    return False


def _remove(card: Path) -> None:
    for path in (card, _lock_of(card)):
        with suppress(OSError):
            path.unlink()
