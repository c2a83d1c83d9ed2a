"""What dialogs are made of, placed in 8x14 cells. They are values; a view paints them."""

from typing import NamedTuple

from games.kit.local.input import Cell

_AMPERSAND = "\N{FULLWIDTH AMPERSAND}"  # one character, so that widths stay the same


class Box(NamedTuple):
    column: int
    row: int
    width: int
    height: int

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.column < self.width and 0 <= cell[1] - self.row < self.height

    def centred(self, text: str) -> int:
        """The column where `text` starts."""
        return self.column + (self.width - len(text)) // 2


class Panel(NamedTuple):
    box: Box
    title: str


class Label(NamedTuple):
    column: int
    row: int
    text: str  # & marks the letter after it as a key
    strong: bool = False
    beside_button: bool = False  # level with the text of a button in the same row


class Button(NamedTuple):
    box: Box
    text: str  # & marks the letter after it as the button's key
    action: str
    chosen: bool = False  # stays pressed in, as one of a group


def check_cells(**counts: object) -> None:
    for name, count in counts.items():
        if not hasattr(count, "__index__"):
            raise TypeError(f"{name} must be a whole number of cells, not {count!r}")


def literal(text: str) -> str:
    """For text from outside, such as a name: an & in it is shown, and marks no key."""
    return text.replace("&", _AMPERSAND)


def split_key(text: str) -> tuple[str, int | None]:
    """The text without its &, and the place of the letter that was marked."""
    before, mark, after = text.partition("&")
    return (before + after).replace(_AMPERSAND, "&"), len(before) if mark else None
