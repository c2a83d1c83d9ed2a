"""Frozen records that act as dataclasses, but load in a fraction of the time.

Importing `dataclasses` and defining a few takes a sixth of a door's start, so the classes that
every door needs are built on this instead.
"""

from __future__ import annotations

from typing import Any, ClassVar, TypeVar, dataclass_transform

_Record = TypeVar("_Record")


class _DataclassFields:
    """Lets `dataclasses.replace`, `asdict` and `fields` work on a record too."""

    def __get__(self, record: object, kind: type[Frozen]) -> Any:
        from dataclasses import make_dataclass

        return vars(make_dataclass(kind.__name__, kind._names))["__dataclass_fields__"]


@dataclass_transform(frozen_default=True)
class Frozen:
    """Declare the fields as in a dataclass. A default is shared, so it must not be changed.

    With `positional=N` in the class statement, only the first N may be given without a keyword.
    """

    _names: ClassVar[tuple[str, ...]] = ()
    _positional: ClassVar[int | None] = None
    __dataclass_fields__: ClassVar[Any] = _DataclassFields()

    def __init_subclass__(cls, positional: int | None = None, kw_only: bool = False) -> None:
        cls._names = (*cls._names, *cls.__annotations__)
        cls._positional = 0 if kw_only else positional

    def __init__(self, *values: object, **named: object) -> None:
        kind = type(self)
        if len(values) > len(allowed := kind._names[: kind._positional]):
            raise TypeError(f"{kind.__name__} takes at most {len(allowed)} positional arguments")
        given = dict(**dict(zip(allowed, values, strict=False)), **named)
        for name in given.keys() - kind._names:
            raise TypeError(f"{kind.__name__} got an unexpected keyword argument {name!r}")
        for name in kind._names:
            if name not in given and not hasattr(kind, name):
                raise TypeError(f"{kind.__name__} needs the argument {name!r}")
            vars(self)[name] = given[name] if name in given else getattr(kind, name)
        self.__post_init__()

    def __post_init__(self) -> None:
        pass

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"cannot assign to field {name!r}")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"


def replace(record: _Record, /, **changes: object) -> _Record:
    """A copy with some fields changed."""
    return type(record)(**{**vars(record), **changes})
