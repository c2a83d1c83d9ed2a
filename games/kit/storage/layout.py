"""What a data file must be like: its application id, its versions, and the audit of its values."""

import re
import sqlite3
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from games.kit.storage.errors import STRICT_SINCE

Step = str | Callable[[sqlite3.Connection], object]


class Layout(NamedTuple):
    """A method that finds damage raises `ValueError`."""

    application_id: int
    migrations: Sequence[Sequence[Step]]
    audit: Callable[[sqlite3.Connection], object]

    @property
    def version(self) -> int:
        return len(self.migrations)

    def migrate(self, db: sqlite3.Connection) -> None:
        done = pragma(db, "user_version")
        for version, steps in enumerate(self.migrations[done:], start=done + 1):
            for step in steps:
                if callable(step):
                    step(db)
                elif sqlite3.sqlite_version_info < STRICT_SINCE:
                    db.execute(re.sub(r"\)\s*STRICT\s*$", ")", step))
                else:
                    db.execute(step)
            db.execute(f"PRAGMA application_id = {self.application_id}")
            db.execute(f"PRAGMA user_version = {version}")

    def check(self, db: sqlite3.Connection) -> None:
        """SQLite's own check, and the audit if the file is of this version."""
        if pragma(db, "integrity_check(1)") != "ok":
            raise ValueError("it fails SQLite's check")
        if pragma(db, "user_version") == self.version:
            self.audit(db)


def pragma(db: sqlite3.Connection, name: str) -> Any:
    return db.execute(f"PRAGMA {name}").fetchone()[0]
