"""A program's description of its data file, from which `retro` knows how to look after it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import date
from pathlib import Path
from sqlite3 import Connection

from games.kit.storage.layout import Step
from games.kit.storage.store import Store


def _nothing(*arguments: object) -> None:
    pass


@dataclass(frozen=True)
class DataFile:
    """A `Store` in the data folder. List it in `Program.files`.

    A player's rows are found by their key, which is `player_key(call.user)`. Every hook is called
    inside a transaction, and most files need none.
    """

    name: str
    application_id: int
    migrations: Sequence[Sequence[Step]]
    _: KW_ONLY
    players: Sequence[str] = ()  # each column that holds a player's key, as "table.column"
    shown_name: str = ""  # the column, in one of those tables, with the name that others see
    starts_afresh: bool = False  # The program calls `recover`, so damage does not stop it.

    # These are passed to `Store`.
    audit: Callable[[Connection], object] = _nothing
    durable: bool = True
    private: bool = False
    companions: Sequence[str] = ()

    # These are the hooks of `retro data`.
    # (db, today) gives a few words about each player, by key, for the list.
    summaries: Callable[[Connection, date], Mapping[str, str] | None] = _nothing
    # (db) gives a line for each damaged thing that the program drops by itself, and plays on.
    flaws: Callable[[Connection], Iterable[str] | None] = _nothing
    # (db, key, name) runs before a player's rows go to the player called `name`. Where a row
    # then clashes with one that `name` has, it is dropped.
    before_move: Callable[[Connection, str, str], object] = _nothing
    # (db, key, today) lets one player start again.
    reset: Callable[[Connection, str, date], object] = _nothing
    # (db, day) starts that day's month again, for everybody.
    reset_month: Callable[[Connection, date], object] = _nothing
    # (db, folder, today) rewrites the files that are made from this one, after any change.
    publish: Callable[[Connection, Path, date], object] = _nothing

    def __post_init__(self) -> None:
        if Path(self.name).name != self.name or not self.name:
            raise ValueError(f"`name` must be a file's name without a folder, not {self.name!r}")
        if isinstance(self.players, str):
            raise TypeError(f'{self.name}: `players` must be a list, as in ["scores.player"]')
        for column in (*self.players, *filter(None, [self.shown_name])):
            if column.count(".") != 1:
                raise ValueError(f'{self.name}: give {column!r} as "table.column"')
        tables = [column.partition(".")[0] for column in self.players]
        if self.shown_name and self.shown_name.partition(".")[0] not in tables:
            raise ValueError(f"{self.name}: `shown_name` must be in a table that `players` names")

    def open(self, folder: Path, *, writable: bool = True) -> Store:
        """Open the file in a data folder, such as `Call.of(pc).data`."""
        return self.open_copy(Path(folder, self.name), writable=writable)

    def open_copy(self, path: Path, *, writable: bool = False) -> Store:
        """Open a file of this kind that has any name, such as a backup."""
        return Store(
            path,
            self.application_id,
            self.migrations,
            durable=self.durable,
            writable=writable,
            private=self.private,
            audit=self.audit,
            companions=self.companions,
        )
