"""Where the menu's entries go, in cells. Both of its looks use the same places."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from games.kit.local import Box

SIGN = Box(6, 0, 68, 6)
SUBTITLE_ROW, FOOT_ROW = 6, 22
PICTURE_COLUMNS = 12  # at the left of a tall entry

_ROOM = Box(6, 7, 68, 15)
_MOST_TALL, _MOST_ON_TWO_ROWS, A_PAGE = 3, 7, 12
_NUMBER_COLUMNS = 7


class Entry(NamedTuple):
    """A game on the screen. It is tall, two rows high, or one."""

    number: int
    box: Box
    title: str
    summary: list[str]
    title_at: tuple[int, int]  # column, row
    summary_at: tuple[int, int]

    @property
    def is_tall(self) -> bool:
        return self.box.height > 2


def page_of(games: Sequence[tuple[str, str]], current: int) -> list[Entry]:
    """The entries that are on the screen together with the game at that place."""
    first = current - current % A_PAGE
    shown = list(enumerate(games[first : first + A_PAGE], first + 1))
    longest = max((len(title) for title, _ in games), default=0)
    if len(games) <= _MOST_TALL and longest <= _ROOM.width - PICTURE_COLUMNS - _NUMBER_COLUMNS:
        return [_tall(number, *game, len(games)) for number, game in shown]
    height = 2 if len(games) <= _MOST_ON_TWO_ROWS else 1
    top = _ROOM.row + (_ROOM.height - height * min(len(games), A_PAGE)) // 2
    return [
        _short(number, *game, _ROOM._replace(row=top + height * place, height=height), longest)
        for place, (number, game) in enumerate(shown)
    ]


def _tall(number: int, title: str, summary: str, count: int) -> Entry:
    step = min(_ROOM.height // count, 7)
    top = _ROOM.row + (_ROOM.height - step * count) // 2 + (count < _MOST_TALL)
    box = _ROOM._replace(row=top + step * (number - 1), height=min(step, 6))
    left, width = box.column + PICTURE_COLUMNS + 1, box.width - PICTURE_COLUMNS - 3
    lines = _fitted(summary, width, 2)
    row = box.row + 1 + (box.height - 3 - len(lines)) // 2
    return Entry(number, box, title, lines, (left, row), (left, row + 1))


def _short(number: int, title: str, summary: str, box: Box, longest: int) -> Entry:
    left, width = box.column + _NUMBER_COLUMNS, box.width - _NUMBER_COLUMNS - 1
    indent = 0 if box.height == 2 else longest + 2
    title = "".join(_fitted(title, width, 1))
    lines = _fitted(summary, width - indent, 1)
    return Entry(
        number, box, title, lines, (left, box.row), (left + indent, box.row + box.height - 1)
    )


def _fitted(text: str, width: int, rows: int) -> list[str]:
    """What does not fit is left out by whole words."""
    if width < len("word..."):
        return []
    return textwrap.wrap(text, width, max_lines=rows, placeholder="...")
