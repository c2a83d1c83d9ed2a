"""Rules for the values in a data file. SQLite lets any column hold anything."""

import re
from collections.abc import Callable
from datetime import date
from sqlite3 import Connection
from typing import Any, NamedTuple

from games.kit.names import MAX_NAME_LENGTH

LARGEST = 10**15  # Sums of such numbers still fit SQLite's integers.


class Rule(NamedTuple):
    what: str  # such as "a date"
    allows: Callable[[Any], object]  # It may also refuse by `ValueError` or `TypeError`.

    def or_null(self) -> "Rule":
        return Rule(self.what, lambda value: value is None or self.allows(value))


def number(least: int = 0, most: int = LARGEST) -> Rule:
    what = f"a number from {least}" + f" to {most}" * (most < LARGEST)
    return Rule(
        what if least > -LARGEST else "a number",
        lambda value: type(value) is int and least <= value <= most,
    )


def matching(what: str, pattern: str) -> Rule:
    return Rule(what, re.compile(pattern).fullmatch)


COUNT = number()
SIGNED = number(-LARGEST)
TEXT = Rule("text", lambda value: type(value) is str)
SHOWN_NAME = matching("a name", rf"[^\x00-\x1f\x7f-\x9f]{{0,{MAX_NAME_LENGTH}}}")
DAY = Rule("a date", lambda value: date.fromisoformat(value).isoformat() == value)
MONTH = Rule("a month", lambda value: DAY.allows(value + "-01"))


def require(db: Connection, table: str, **columns: Rule) -> None:
    """Raise `ValueError` for the first value that breaks its column's rule."""
    for column, (what, allows) in columns.items():
        for (value,) in db.execute(f"SELECT DISTINCT {column} FROM {table}").fetchall():
            try:
                if allows(value):
                    continue
            except (ValueError, TypeError):
                pass
            raise ValueError(f"{table}.{column} holds {value!r:.40}, not {what}")
