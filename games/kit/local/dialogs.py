"""Dialogs on a stage: a program's own, a message, a choice from a list, and pages of help.

Journals hold clicks on them, so where their buttons stand may never change.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType

from games.kit.ansi import COLUMNS, ROWS
from games.kit.cards import Card
from games.kit.cells import check_cells
from games.kit.local.input import Keystroke
from games.kit.local.pointing import RIGHT_CLICK
from games.kit.local.stage import Stage, actions_in, checked_parts, next_focus
from games.kit.local.widgets import (
    CARD_COLUMNS,
    CARD_ROWS,
    Action,
    Box,
    Button,
    CardSpot,
    Entry,
    Label,
    Layer,
    ListLine,
    Panel,
    Part,
    action_of,
    check_text,
    wrapped,
)

_OK: Mapping[str, Action] = MappingProxyType({"&OK": "ok"})
_MESSAGE_WIDTH, _MOST_MESSAGE_LINES = 46, 16
_LIST_LINES = 12
_HELP_WIDTH, _HELP_HEIGHT, _HELP_COLUMNS, _HELP_LINES = 66, 20, 60, 14


class Dialog:
    """A panel in the middle of the screen. From one `ask` to the next it keeps its focus and text.

    `keys` gives the actions of further keys. One that the player did not ask for should have
    `deaf_seconds`, for which it ignores clicks, Space and Enter, so that none presses a button
    unseen.
    """

    def __init__(
        self,
        stage: Stage,
        title: str,
        width: int,
        height: int,
        *,
        focus: Action | None = None,
        keys: Mapping[str, Action] | None = None,
        deaf_seconds: float = 0,
    ) -> None:
        if not isinstance(stage, Stage):
            raise TypeError(f"stage must be a Stage, not {stage!r}")
        check_text("title", title)
        check_cells(width=width, height=height)
        if not (12 <= width <= COLUMNS and 5 <= height <= ROWS):
            raise ValueError(f"a dialog is 12x5 to {COLUMNS}x{ROWS} cells, not {width}x{height}")
        self.box = Box((COLUMNS - width + 1) // 2, (ROWS - height + 1) // 2, width, height)
        self.title, self.focus, self.text = title, focus, ""
        self._stage, self._first_focus, self._keys = stage, focus, keys or {}
        self._deaf_seconds = deaf_seconds

    def ask(
        self,
        widgets: Iterable[Part | Entry] = (),
        buttons: Mapping[str, Action] = _OK,
        seconds: float = math.inf,
    ) -> Action:
        """Show the widgets over a row of buttons, from each one's text to its action.

        Returns the action chosen, or "escape" for Esc or the right button. With `seconds`, it is a
        notice that any key or click closes, and that otherwise gives "escape" after so long.
        """
        stage, widgets = self._stage, list(widgets)
        entry = next((widget for widget in widgets if isinstance(widget, Entry)), None)
        parts = checked_parts(widget for widget in widgets if not isinstance(widget, Entry))
        parts = [Panel(self.box, self.title), *parts, *_button_row(self.box, buttons)]
        until = stage._input.waited + seconds
        stage._be_deaf(self._deaf_seconds)
        self._deaf_seconds, action = 0, None
        while action is None:
            if self.focus not in actions_in(parts):
                self.focus = next_focus(parts, None, "")
            layer = Layer([*parts, *self._typed_line(entry)], self.focus)
            choice = stage._choose_in_dialog(layer, until, takes_text=entry is not None)
            if not (entry and self._type(choice, entry.limit)):
                action = self._action(choice, parts)
            if action is None and seconds != math.inf:
                action = "escape"
        stage._be_deaf(0)
        return action

    def _typed_line(self, entry: Entry | None) -> Iterator[Label]:
        if entry:
            yield Label(entry.column, entry.row, f"{entry.prompt}{self.text}_", strong=True)

    def _type(self, key: object, limit: int) -> bool:
        """Whether it was a key that changes the text."""
        if isinstance(key, Keystroke):
            self.text, self.focus = (self.text + key.character).lstrip()[:limit], self._first_focus
        elif key == "backspace":
            self.text = self.text[:-1]
        return isinstance(key, Keystroke) or key == "backspace"

    def _action(self, choice: object, parts: list[Part]) -> Action | None:
        if not isinstance(choice, str | int):
            return None
        if isinstance(choice, str) and choice in self._keys:
            return self._keys[choice]
        if choice in map(action_of, parts):
            return choice
        if choice in (RIGHT_CLICK, "escape"):
            return "escape"
        if choice in ("enter", "space"):
            return "escape" if self.focus is None else self.focus
        self.focus = next_focus(parts, self.focus, choice)
        return None


def _widths(buttons: Mapping[str, Action]) -> list[int]:
    if not isinstance(buttons, Mapping):
        raise TypeError(f'buttons must be a dict such as {{"&OK": "ok"}}, not {buttons!r}')
    return [max(len(text) + 4, 10) for text in buttons]


def _button_row(box: Box, buttons: Mapping[str, Action]) -> Iterator[Button]:
    widths = _widths(buttons)
    if sum(widths) + len(widths) + 1 > box.width:
        raise ValueError(f"the buttons do not fit in a dialog {box.width} cells wide")
    column = box.column + (box.width - sum(widths) - len(widths) + 1) // 2
    for (text, action), width in zip(buttons.items(), widths, strict=True):
        yield Button(Box(column, box.row + box.height - 3, width, 2), text, action)
        column += width + 1


def message(
    stage: Stage,
    title: str,
    text: str,
    buttons: Mapping[str, Action] = _OK,
    *,
    width: int | None = None,
    focus: Action | None = None,
    keys: Mapping[str, Action] | None = None,
    deaf_seconds: float = 0,
) -> Action:
    """Tell or ask something, in a `Dialog` of the right size. Returns as its `ask` does."""
    check_text("text", text)
    width = width or min(max(_MESSAGE_WIDTH, sum(_widths(buttons)) + len(buttons) + 5), COLUMNS)
    lines = wrapped(text, width - 6)
    if len(lines) > _MOST_MESSAGE_LINES:
        lines[_MOST_MESSAGE_LINES - 1 :] = ["..."]
    dialog = Dialog(
        stage, title, width, len(lines) + 6, focus=focus, keys=keys, deaf_seconds=deaf_seconds
    )
    box = dialog.box
    labels = (Label(box.centred(line), row, line) for row, line in enumerate(lines, box.row + 2))
    return dialog.ask(labels, buttons)


def pick(
    stage: Stage, title: str, lines: Sequence[str], *, heading: str = "", button: str = "&OK"
) -> int | None:
    """A choice from a list of any length. Returns the line's index, or None if none was chosen."""
    if isinstance(lines, str) or not all(isinstance(line, str) for line in lines):
        raise TypeError("lines must be a list of str")
    page, last = max(min(len(lines), _LIST_LINES), 4), len(lines) - 1
    steps = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, "home": -last, "end": last}
    width = min(max(28, len(title), *map(len, [heading, *lines])), COLUMNS - 15) + 2
    keys = {key: key for key in steps}
    dialog = Dialog(stage, title, width + 11, page + 7, focus="ok", keys=keys)
    scrolls = len(lines) > page
    left, top = dialog.box.column + (3 if scrolls else 5), dialog.box.row + 3
    furniture: list[Part] = [Label(left + 1, top - 1, heading[: width - 2], strong=True)]
    if scrolls:
        furniture.append(Button(Box(left + width + 1, top, 5, 2), "▲", "pageup"))
        furniture.append(Button(Box(left + width + 1, top + page - 2, 5, 2), "▼", "pagedown"))
    buttons = {**({button: "ok"} if lines else {}), "&Cancel": "escape"}
    current, action = 0, None
    while True:
        first, shown = current - current % page, []
        for n in range(first, first + page):
            box, text = Box(left, top + n - first, width, 1), lines[n] if n <= last else ""
            shown.append(ListLine(box, text[: width - 2], n if n <= last else None, n == current))
        earlier, action = action, dialog.ask([*furniture, *shown], buttons)
        if action == "escape":
            return None
        if action == "ok" or (action == earlier == current):  # The second is a double click.
            return current
        current = action if isinstance(action, int) else max(min(current + steps[action], last), 0)


def show_help(stage: Stage, pages: Mapping[str, str]) -> None:
    """Pages, from each one's title to its text. A long text runs on to further pages.

    A line that starts with # is a heading. One such as `[QH QS -- 7D]` shows cards, and a gap.
    """
    if not isinstance(pages, Mapping) or not pages:
        raise TypeError("pages must be a dict from each page's title to its text")
    keys = {"pagedown": "next", "pageup": "prev"}
    dialog = Dialog(stage, "", _HELP_WIDTH, _HELP_HEIGHT, focus="next", keys=keys)
    sheets = [(title, it) for title, text in pages.items() for it in _sheets(dialog.box, text)]
    buttons = {"&Prev": "prev", "&Next": "next", "&Done": "escape"}
    if len(sheets) == 1:
        dialog.title = f"Help: {sheets[0][0]}"
        dialog.ask(sheets[0][1], {"&Done": "escape"})
        return
    page, action = 0, None
    while action != "escape":
        title, widgets = sheets[page]
        dialog.title = f"Help {page + 1} of {len(sheets)}: {title}"
        action = dialog.ask(widgets, buttons)
        page = (page + (1 if action == "next" else -1)) % len(sheets)


def _sheets(box: Box, text: str) -> list[list[Part]]:
    check_text("a page's text", text)
    sheets: list[list[Part]] = [[]]
    used = 0
    for line in wrapped(text.strip("\n"), _HELP_COLUMNS):
        cards = _cards_in(line)
        height = CARD_ROWS if cards else 1
        if used + height > _HELP_LINES:
            sheets.append([])
            used = 0
        row, used = box.row + 2 + used, used + height
        for place, card in enumerate(cards):
            spot = Box(box.column + 3 + CARD_COLUMNS * place, row, CARD_COLUMNS, CARD_ROWS)
            sheets[-1].append(CardSpot(spot, card))
        if not cards:
            label = Label(box.column + 4, row, line.removeprefix("#"), strong=line.startswith("#"))
            sheets[-1].append(label)
    return sheets


def _cards_in(line: str) -> list[Card | None]:
    """Nothing, unless the line is a row of cards."""
    codes = line[1:-1].split() if line[:1] + line[-1:] == "[]" else []
    try:
        cards = [None if code == "--" else Card.parse(code) for code in codes]
    except ValueError:
        return []
    return cards[: _HELP_COLUMNS // CARD_COLUMNS]
