"""Listing, moving and removing the players of any data file, as its `DataFile` describes them."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from sqlite3 import Connection
from typing import NamedTuple

from games.kit.names import clean_name, player_key
from games.kit.storage import DataFile, StoreError


class Entry(NamedTuple):
    key: str  # who the player is, as `player_key` gives it
    name: str  # what other callers see
    summary: str  # a few words for the sysop


def entries(file: DataFile, db: Connection, today: date) -> list[Entry]:
    _require_columns(file, db)
    rows: Counter[str] = Counter()
    for table, column in _key_columns(file):
        query = f"SELECT {column}, count(*) FROM {table} WHERE typeof({column}) = 'text' GROUP BY 1"
        rows.update(dict(db.execute(query)))
    del rows[""]  # It stands for whoever plays without a name.
    names = {}
    if file.shown_name:
        table, column, shown = _name_column(file)
        names = dict(db.execute(f"SELECT {column}, {shown} FROM {table}"))
    summaries = file.summaries(db, today) or {}
    return [
        Entry(
            key,
            clean_name(str(names.get(key) or key)),
            summaries.get(key, f"{count:,} row{'s' * (count != 1)}"),
        )
        for key, count in sorted(rows.items())
    ]


def spelling(key: str, entries: Iterable[Entry]) -> str:
    """The player's own name as some file spells it. A key is only its lower case."""
    spelt = (entry.name for entry in entries if player_key(entry.name) == key != entry.name)
    return next(spelt, key)


def move(file: DataFile, db: Connection, key: str, name: str) -> None:
    """Give a player's rows to the player called `name`, who may have some already."""
    new_key = player_key(name)
    if file.shown_name:
        table, column, shown = _name_column(file)
        db.execute(f"UPDATE {table} SET {shown} = ? WHERE {column} = ?", (clean_name(name), key))
    file.before_move(db, key, name)
    if new_key != key:
        for table, column in _key_columns(file):
            db.execute(
                f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?", (new_key, key)
            )
        remove(file, db, key)


def remove(file: DataFile, db: Connection, key: str) -> None:
    for table, column in _key_columns(file):
        db.execute(f"DELETE FROM {table} WHERE {column} = ?", (key,))


def _require_columns(file: DataFile, db: Connection) -> None:
    """Or else a slip in the description would be reported as damage."""
    for name in filter(None, [*file.players, file.shown_name]):
        query = "SELECT 1 FROM pragma_table_info(?) WHERE name = ? COLLATE NOCASE"
        if not db.execute(query, name.split(".")).fetchone():
            raise StoreError(
                f"{file.name} has no column {name}; mend its program's DataFile, or restore it"
            )


def _key_columns(file: DataFile) -> list[list[str]]:
    return [_quoted(column) for column in file.players]


def _name_column(file: DataFile) -> tuple[str, str, str]:
    """The table that has the shown names, its column of keys, and its column of names."""
    table, shown = _quoted(file.shown_name)
    return table, next(column for its, column in _key_columns(file) if its == table), shown


def _quoted(column: str) -> list[str]:
    # SQLite would take a misspelt name in double quotes for a text.
    return [f"[{word}]" for word in column.split(".")]
