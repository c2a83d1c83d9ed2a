"""BOARDS.DAT: the boards whose callers need no log-in, and the hashes of their secrets.

RLogin gives a secret but no board's name. So all the secrets share one salt, and a single hash
finds the board however many there are.
"""

import os
from pathlib import Path
from sqlite3 import Connection

from games.kit.names import player_key
from games.kit.storage import DataFile
from games.kit.storage.audit import TEXT, require
from retro.data.passwords import Cost, Hash
from retro.failure import Failure

APPLICATION_ID = int.from_bytes(b"RBRD")
MIGRATIONS = [
    [
        """CREATE TABLE boards (
            key TEXT PRIMARY KEY, name TEXT NOT NULL, salt BLOB NOT NULL,
            n INTEGER NOT NULL, r INTEGER NOT NULL, p INTEGER NOT NULL, digest BLOB NOT NULL)"""
    ]
]


def _read(db: Connection) -> dict[str, Hash]:
    rows = db.execute("SELECT name, salt, n, r, p, digest FROM boards ORDER BY key")
    return {name: Hash(salt, Cost(*cost), digest) for name, salt, *cost, digest in rows}


def _audit(db: Connection) -> None:
    require(db, "boards", key=TEXT, name=TEXT)
    if not all(hashed.is_usable for hashed in _read(db).values()):
        raise ValueError("the hash of a secret is damaged")


BOARDS_DAT = DataFile("BOARDS.DAT", APPLICATION_ID, MIGRATIONS, private=True, audit=_audit)


def trusted(folder: Path) -> dict[str, Hash]:
    if not os.path.exists(folder / BOARDS_DAT.name):
        return {}
    with BOARDS_DAT.open(folder, writable=False) as store, store.reading() as db:
        return _read(db)


def owner_of(secret: str, boards: dict[str, Hash]) -> str | None:
    hashed = _hash_like(boards, secret)
    return next((name for name, known in boards.items() if known == hashed), None)


def trust(folder: Path, board: str, secret: str) -> None:
    with BOARDS_DAT.open(folder) as store, store.transaction() as db:
        boards = _read(db)
        hashed, key = _hash_like(boards, secret), player_key(board)
        for other, known in boards.items():
            if known == hashed and player_key(other) != key:
                raise Failure(f"that is the secret of {other}; give each board its own")
        row = key, board, hashed.salt, *hashed.cost, hashed.digest
        db.execute("REPLACE INTO boards VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def distrust(folder: Path, board: str) -> None:
    if player_key(board) not in map(player_key, names := trusted(folder)):
        cure = f"give one of {', '.join(names)}" if names else "check --data"
        raise Failure(f"no board called {board} is trusted in {folder}; {cure}")
    with BOARDS_DAT.open(folder) as store, store.transaction() as db:
        db.execute("DELETE FROM boards WHERE key = ?", (player_key(board),))


def _hash_like(boards: dict[str, Hash], secret: str) -> Hash:
    model = next(iter(boards.values()), None)
    return model.of_another(secret) if model else Hash.of(secret)
