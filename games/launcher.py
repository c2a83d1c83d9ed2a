"""A menu of games in text mode, by mouse or keys."""

from collections.abc import Sequence

from games.kit.ansi import COLUMNS, ROWS, Colour
from games.kit.call import Call
from games.kit.limits import LimitReached, Limits
from games.kit.local.input import Gesture, InputQueue
from games.kit.local.textscreen import DOUBLE, SINGLE, TextScreen
from games.kit.local.widgets import Box
from hal import Machine

_BANNER = (
    "█▀▀▀▄ █▀▀▀▀ ▀▀█▀▀ █▀▀▀▄ ▄▀▀▀▄     █   █ ▄▀▀▀▄ █    ",
    "█▄▄▄▀ █▄▄▄    █   █▄▄▄▀ █   █ ▄▄▄ █▄▄▄█ █▄▄▄█ █    ",
    "█  ▀▄ █▄▄▄▄   █   █  ▀▄ ▀▄▄▄▀     █   █ █   █ █▄▄▄▄",
)
_BANNER_INKS = (Colour.WHITE, Colour.YELLOW, Colour.LIGHT_RED)
_HOW_TO_CHOOSE = "Click, or press a number or a first letter."
_STEPS = {"up": -1, "left": -1, "shift+tab": -1, "down": 1, "right": 1, "tab": 1}
_MOST_FRAMED, _ROWS_A_PAGE = 3, 12  # entries; a longer menu is a list, a page at a time
_STEPS |= {"pageup": -_ROWS_A_PAGE, "pagedown": _ROWS_A_PAGE}
_MORE = Box(30, 20, 19, 1)


def choose_game(pc: Machine, games: Sequence[tuple[str, str]]) -> int | None:
    """The place of the title and summary chosen, or None to leave."""
    call = Call.of(pc)
    screen, limits, inputs = TextScreen(pc), Limits.of(pc), InputQueue(pc, units_a_row=8)
    inputs.show_pointer(True)
    entries = [*games, ("Quit", "")]
    keys = {str(n + 1): n for n in range(len(entries))} | {"q": len(games), "escape": len(games)}
    for n, (title, _) in enumerate(entries):
        keys.setdefault(title[:1].lower(), n)
    current, chosen, footer = 0, None, _HOW_TO_CHOOSE
    while chosen is None:
        boxes = _lay_out(len(entries), current)
        _draw(screen, entries, boxes, current, footer, call.ansi)
        if arrived := inputs.wait(1):
            limits.note_activity()
            footer = _HOW_TO_CHOOSE
        try:
            footer = limits.check() or footer
        except LimitReached as reason:
            _draw(screen, entries, boxes, current, str(reason), call.ansi)
            raise
        if not arrived:
            continue
        given = inputs.take()
        if isinstance(given, str):
            current = (current + _STEPS.get(given, 0)) % len(entries)
            chosen = current if given in ("enter", "space") else keys.get(given)
        elif hits := [n for n, box in boxes.items() if box.holds(given.cell)]:
            current = hits[0]
            chosen = current if given.gesture is Gesture.CLICK else None
        elif given.gesture is Gesture.CLICK and _MORE.holds(given.cell):
            current = (max(boxes) + 1) % len(entries)
    return chosen if chosen < len(games) else None


def _lay_out(count: int, current: int) -> dict[int, Box]:
    """The entries that are on the screen, and where."""
    if count <= _MOST_FRAMED:
        return {n: Box(12, 7 + 5 * n, 55, 3 if n == count - 1 else 4) for n in range(count)}
    first = current - current % _ROWS_A_PAGE
    page = range(first, min(first + _ROWS_A_PAGE, count))
    return {n: Box(3, 8 + n - first, COLUMNS - 6, 1) for n in page}


def _draw(
    screen: TextScreen,
    entries: list[tuple[str, str]],
    boxes: dict[int, Box],
    current: int,
    footer: str,
    in_colour: bool,
) -> None:
    whole = Box(0, 0, COLUMNS, ROWS)
    screen.fill(whole, Colour.BLACK)
    banner = _BANNER if in_colour else ("", "", "R E T R O - H A L")
    for row, (line, ink) in enumerate(zip(banner, _BANNER_INKS, strict=True), 1):
        screen.text(whole.centred(line), row, line, ink)
    for row, line in ((5, "♠ ♥  Card games of 1991  ♦ ♣"), (22, footer)):
        screen.text(whole.centred(line), row, line, Colour.LIGHT_CYAN)
    if len(entries) > _MOST_FRAMED:
        screen.frame(Box(2, 7, COLUMNS - 4, len(boxes) + 2), Colour.CYAN, Colour.BLACK)
    if len(boxes) < len(entries):
        screen.text(_MORE.column, _MORE.row, " More games (PgDn) ", Colour.YELLOW)
    for number, box in boxes.items():
        (title, summary), lit = entries[number], number == current
        ink, paper = (Colour.YELLOW, Colour.BLUE) if lit else (Colour.CYAN, Colour.BLACK)
        row, edge = box.row + (box.height > 1), box.column + box.width - 1
        if box.height > 1:
            screen.frame(box, ink, paper, DOUBLE if lit else SINGLE)
            screen.text(box.column + 7, row + 1, summary, Colour.GREY, right_edge=edge)
        else:
            screen.fill(box, paper)
            screen.text(box.column + 28, row, summary, Colour.GREY, right_edge=edge)
            edge = box.column + 27 if summary else edge
        screen.text(box.column + 2, row, f"{'»' if lit else ' '} {number + 1}", ink)
        screen.text(box.column + 7, row, title, Colour.WHITE, right_edge=edge)
    screen.show()
