"""A menu that pops up over a door's screen. A caller without ANSI gets a numbered list."""

from collections.abc import Sequence

from games.kit.ansi import COLUMNS, ROWS, Colour
from games.kit.door.arguments import list_of, require_place, require_text
from games.kit.door.keys import Hotspot
from games.kit.door.strokes import Stroke
from games.kit.door.terminal import Door

_KEYS = "123456789ABCDEFGHIJK"  # a row for each fits between a frame and the status bar
_STEPS = {"up": -1, "left": -1, "down": 1, "right": 1, "tab": 1}
_FRAME, _CHOICE = (Colour.LIGHT_CYAN, Colour.BLUE), (Colour.WHITE, Colour.BLUE)
_LIT = Colour.BLACK, Colour.GREY


def pop_up(
    door: Door,
    title: str,
    choices: Sequence[str],
    column: int | None = None,
    row: int | None = None,
) -> int | None:
    """The place in `choices` of the one that is picked, or None for Esc.

    The menu's top left is at `column`, `row`, or else it is centred. What it covers comes back.
    """
    require_text(title=title)
    choices = list_of("choices", choices, str)
    if not 1 <= len(choices) <= len(_KEYS):
        raise ValueError(f"`choices` must hold 1 to {len(_KEYS)} lines, not {len(choices)}")
    lines = [f" {key}  {choice} " for key, choice in zip(_KEYS, choices, strict=False)]
    inside = max(len(title) + 4, *map(len, lines))
    width, height = inside + 2, len(lines) + 2
    column = (COLUMNS - width) // 2 if column is None else column
    row = (ROWS - 1 - height) // 2 if row is None else row
    require_place(row, column, first=0)
    if column + width > COLUMNS or row + height >= ROWS:
        raise ValueError(f"a menu of {width}x{height} does not fit at column {column}, row {row}")
    if not door.call.ansi:
        return _pick_from_list(door, title, lines)
    with door._covering(column, row, width, height):
        heading = f" {title} " * bool(title)
        frame = [f"╔{heading:═^{inside}}╗", *[f"║{'':{inside}}║"] * len(lines), f"╚{'═' * inside}╝"]
        door.paint([Stroke.at(column, y, text, *_FRAME) for y, text in enumerate(frame, row)])
        return _pick(door, [line.ljust(inside) for line in lines], column + 1, row + 1)


def _pick(door: Door, lines: list[str], column: int, row: int) -> int | None:
    def paint(place: int) -> None:
        pen = _LIT if place == current else _CHOICE
        door.paint([Stroke.at(column, row + place, lines[place], *pen)])

    keys, current = list(_KEYS[: len(lines)]), 0
    door.offer([Hotspot.at(column, y, key, len(lines[0])) for y, key in enumerate(keys, row)])
    for place in reversed(range(len(lines))):
        paint(place)
    while (key := door.next_key() or "") not in ("enter", "space", "escape"):
        if key.upper() in keys:
            return keys.index(key.upper())
        if key in _STEPS:
            before, current = current, (current + _STEPS[key]) % len(lines)
            paint(before)
            paint(current)
    return None if key == "escape" else current


def _pick_from_list(door: Door, title: str, lines: list[str]) -> int | None:
    keys = list(_KEYS[: len(lines)])
    door.write("\n".join(["", title, *map(str.rstrip, lines), "Which (Esc for none)? "]))
    while (key := (door.next_key() or "").upper()) not in (*keys, "ESCAPE"):
        pass
    door.write(f"{key}\n" if key in keys else "\n")
    return keys.index(key) if key in keys else None
