"""A dictionary for each of a door's players, kept in a `Store`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any, Self

from games.kit import rtc
from games.kit.call import Call
from games.kit.names import clean_name, player_key
from games.kit.storage import audit
from games.kit.storage.data_file import DataFile
from games.kit.storage.errors import StoreError

if TYPE_CHECKING:
    from hal import Machine

DEFAULT_PLAYER = "Player"  # plays a call that has no user, as in our games and the drop files
APPLICATION_ID = int.from_bytes(b"RPLY")
MIGRATIONS = [
    [
        "CREATE TABLE players (key TEXT PRIMARY KEY, name TEXT NOT NULL, record TEXT NOT NULL)",
        "CREATE TABLE world (key TEXT PRIMARY KEY, name TEXT NOT NULL, record TEXT NOT NULL)",
    ]
]

Record = dict[str, Any]


def described(file_name: str) -> DataFile:
    """Any file that `Players` makes. A merge keeps one record: only the door could add two up."""
    return DataFile(
        file_name,
        APPLICATION_ID,
        MIGRATIONS,
        players=["players.key"],
        shown_name="players.name",
        audit=_audit,
        summaries=_summaries,
        reset=_reset,
    )


def _audit(db: Connection) -> None:
    record = audit.Rule("a JSON object", lambda text: isinstance(json.loads(text), dict))
    for table in ("players", "world"):
        audit.require(db, table, key=audit.TEXT, name=audit.SHOWN_NAME, record=record)


def _summaries(db: Connection, today: date) -> dict[str, str]:
    return dict(db.execute("SELECT key, substr(record, 1, 60) FROM players"))


def _reset(db: Connection, key: str, today: date) -> None:
    db.execute("UPDATE players SET record = '{}' WHERE key = ?", (key,))


class Players:
    """The file `file_name` in the call's data folder. Use it in a `with`.

    A record holds whatever JSON can, and `defaults` fill in the fields that it lacks. Wherever a
    name is left out, the caller is meant, who is "Player" if the call has no user.
    """

    def __init__(self, pc: Machine, file_name: str, /, **defaults: object) -> None:
        self._call = Call.of(pc)
        self._defaults = json.dumps(defaults)
        self._editing: dict[tuple[str, str], Record] = {}
        path = Path(self._call.data, file_name)
        self._store = described(path.name).open(path.parent)
        with suppress(StoreError):  # A backup that fails is no reason to turn the caller away.
            self._store.back_up_daily(rtc.today(pc))

    def get(self, name: str | None = None) -> Record:
        """A copy of the player's record. Changing it saves nothing."""
        with self._store.reading() as db:
            return self._load(db, "players", self._key(name), self._defaults)

    @contextmanager
    def edit(self, name: str | None = None) -> Iterator[Record]:
        """The player's record, which is saved when the block ends without an exception.

        Other nodes wait meanwhile, so do not wait for the caller inside it. Blocks inside one
        another are saved together, or not at all.
        """
        shown = (self._call.name or DEFAULT_PLAYER) if name is None else None
        with self._edited("players", self._key(name), name, shown, self._defaults) as record:
            yield record

    @contextmanager
    def world(self, **defaults: object) -> Iterator[Record]:
        """Like `edit`, for the one record that belongs to no player, such as a jackpot."""
        with self._edited("world", "", "", None, json.dumps(defaults)) as record:
            yield record

    def top(
        self, field: str, count: int | None = 10, *, lowest_first: bool = False
    ) -> list[tuple[str, Record]]:
        """Names fit to show, with their records, in the order of `field`. `None` gives everyone."""
        with self._store.reading() as db:
            rows = db.execute("SELECT name, record FROM players ORDER BY rowid").fetchall()
        everyone = [(name, self._decode(text, self._defaults)) for name, text in rows]
        ranked = [player for player in everyone if player[1].get(field) is not None]
        return sorted(ranked, key=lambda player: player[1][field], reverse=not lowest_first)[:count]

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _key(self, name: str | None) -> str:
        return player_key((self._call.user or DEFAULT_PLAYER) if name is None else name)

    @contextmanager
    def _edited(
        self, table: str, key: str, name: str | None, shown: str | None, defaults: str
    ) -> Iterator[Record]:
        """`name` is stored only in a new row. `shown` is stored in an existing row too."""
        if (table, key) in self._editing:  # Two copies of one record would lose a change.
            yield self._editing[table, key]
            return
        with self._store.transaction() as db:
            record = self._editing[table, key] = self._load(db, table, key, defaults)
            try:
                yield record
            finally:
                del self._editing[table, key]
            db.execute(
                f"""INSERT INTO {table} VALUES (?, ?, ?) ON CONFLICT (key)
                DO UPDATE SET record = excluded.record, name = {"excluded." * bool(shown)}name""",
                (key, clean_name(shown or name or ""), json.dumps(record)),
            )

    def _load(self, db: Connection, table: str, key: str, defaults: str) -> Record:
        row = db.execute(f"SELECT record FROM {table} WHERE key = ?", (key,)).fetchone()
        return self._decode(row[0] if row else "{}", defaults)

    def _decode(self, text: str, defaults: str) -> Record:
        try:
            return {**json.loads(defaults), **json.loads(text)}
        except (ValueError, TypeError):
            raise self._store.damaged("a record is not a JSON object") from None
