"""Checks of a door's arguments, so that a mistake is named where it is made."""

from collections.abc import Iterable
from types import UnionType
from typing import TypeVar

from games.kit.ansi import COLUMNS, ROWS, Colour

T = TypeVar("T")


def require(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"`{name}` must be {wanted}, not {value!r:.40}")


def require_text(**arguments: object) -> None:
    for name, value in arguments.items():
        require(name, value, str, "a str")


def require_seconds(seconds: float) -> None:
    if not hasattr(seconds, "__float__") or seconds != seconds:  # Only NaN differs from itself.
        raise TypeError(f"`seconds` must be a number, not {seconds!r:.40}")


def require_colours(**arguments: object) -> None:
    for name, value in arguments.items():
        if value not in range(len(Colour)):
            raise ValueError(f"`{name}` must be a Colour, not {value!r:.40}")


def require_place(row: int, column: int, first: int = 1) -> None:
    """`first` is the number of the top row and of the left column."""
    if row not in range(first, first + ROWS) or column not in range(first, first + COLUMNS):
        raise ValueError(
            f"row {row!r}, column {column!r} is outside {ROWS} rows of {COLUMNS} columns, "
            f"counted from {first}"
        )


def list_of(name: str, values: Iterable[T], kind: type[T]) -> list[T]:
    items = list(values) if isinstance(values, Iterable) and not isinstance(values, kind) else None
    if items is None or not all(isinstance(it, kind) for it in items):
        raise TypeError(f"`{name}` must be a list of {kind.__name__}, not {values!r:.40}")
    return items
