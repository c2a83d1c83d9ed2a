"""What tables and dialogs are made of. Widgets are values, placed in cells of 8x14 pixels.

A `Stage` shows them, in graphics or as text, and says which one the player chose.
"""

import re
import textwrap
from collections.abc import Callable, Collection
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from games.kit.cards import Card
from games.kit.cells import Box as Box
from games.kit.cells import check_cells
from games.kit.local.canvas import Canvas
from games.kit.local.textscreen import TextScreen

Action = str | int  # what a widget gives when it is chosen

CARD_COLUMNS, CARD_ROWS = 10, 5  # the room that a card takes


def check_text(name: str, text: object) -> None:
    if not isinstance(text, str):
        raise TypeError(f"{name} must be a str, not {text!r}")


@dataclass(frozen=True)
class Label:
    """A line of text, in a colour that reads on whatever it is shown on."""

    column: int
    row: int
    text: str
    _: KW_ONLY
    strong: bool = False
    beside_button: bool = False  # level with the text of a button, two rows high, in the same row

    def __post_init__(self) -> None:
        check_cells(column=self.column, row=self.row)
        check_text("text", self.text)


@dataclass(frozen=True)
class _Boxed:
    box: Box

    def __post_init__(self) -> None:
        if not isinstance(box := self.box, Box):
            raise TypeError(f"box must be a Box, not {box!r}")
        check_cells(column=box.column, row=box.row, width=box.width, height=box.height)
        check_text("text", getattr(self, "text", ""))


@dataclass(frozen=True)
class Button(_Boxed):
    """In its text, & marks the next letter as the button's key, and && is an ampersand."""

    text: str
    action: Action
    _: KW_ONLY
    minor: bool = False  # It lies flat, a step behind the others.
    dim: bool = False  # It looks dead. It still gives its action, so the program can say why.
    lit: bool = False  # It draws the eye.
    chosen: bool = False  # It stays pressed in, as one of a group.


@dataclass(frozen=True)
class Plaque(_Boxed):
    """A framed sign, with its text wrapped and centred. Under a title, the text is large."""

    text: str
    action: Action | None = None
    _: KW_ONLY
    title: str = ""


@dataclass(frozen=True)
class Baize(_Boxed):
    """The cloth that cards lie on, in the background that the player has chosen."""


@dataclass(frozen=True)
class CardSpot(_Boxed):
    """A card, or a place for one. It takes 10x5 cells, and a narrower box cuts it off."""

    card: Card | None
    action: Action | None = None
    _: KW_ONLY
    face_down: bool = False
    outlined: bool = False  # Without a card, its place is marked.
    selected: bool = False
    hinted: bool = False
    draggable: bool = False
    fits: Collection[Action] = ()  # the spots that light up when it is dragged over them

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.card, Card | None):
            raise TypeError(f"card must be a Card or None, not {self.card!r}")


@dataclass(frozen=True)
class Drawing(_Boxed):
    """Art of the program's own: one function draws it in graphics, and the other in text."""

    in_graphics: Callable[[Canvas], object] | None = None
    in_text: Callable[[TextScreen], object] | None = None
    action: Action | None = None


@dataclass(frozen=True)
class Entry:
    """A line in a dialog that shows what the player types, which is the dialog's `text`."""

    column: int
    row: int
    prompt: str
    limit: int  # in characters


Widget = Label | Button | Plaque | Baize | CardSpot | Drawing


class Drag(NamedTuple):
    """A card was dragged from one `CardSpot` to another. These are their actions."""

    source: Action
    target: Action


# The rest is internal: parts of the kit's own dialogs, and what a view is given.


@dataclass(frozen=True)
class Panel(_Boxed):
    title: str


@dataclass(frozen=True)
class Caption(Label):
    """A label in which & marks a key, as in a button."""


@dataclass(frozen=True)
class ListLine(_Boxed):
    text: str
    action: Action | None
    is_current: bool


@dataclass(frozen=True)
class Swatch(_Boxed):
    """A sample of the background, with its name."""

    text: str


@dataclass(frozen=True)
class BackSample(_Boxed):
    design: str
    action: Action
    chosen: bool = False


Part = Widget | Panel | ListLine | Swatch | BackSample


class Layer(NamedTuple):
    """The table, or what stands in front of it."""

    parts: list[Part]
    focus: Action | None = None
    pressed: Action | None = None  # what is under a mouse button that is down


def action_of(part: Part) -> Action | None:
    return getattr(part, "action", None)


def split_key(marked: str) -> tuple[str, int | None]:
    """The text as it is shown, and the place in it of the letter that & marks."""
    pieces = re.split("(&&?)", marked)
    shown = [{"&": "", "&&": "&"}.get(piece, piece) for piece in pieces]
    text = "".join(shown)
    key = len("".join(shown[: pieces.index("&")])) if "&" in pieces else len(text)
    return text, key if key < len(text) else None


def key_of(marked: str) -> str | None:
    text, key = split_key(marked)
    return None if key is None else text[key].lower()


def wrapped(text: str, width: int) -> list[str]:
    """Its lines, with each one that is too long broken between words."""
    lines = []
    for line in text.splitlines():
        lines += [line] if len(line) <= width else textwrap.wrap(line, max(width, 1))
    return lines
