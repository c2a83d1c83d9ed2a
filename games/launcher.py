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


def choose_game(pc: Machine, games: Sequence[tuple[str, str]]) -> int | None:
    """The place of the title and summary chosen, or None to leave."""
    call = Call.of(pc)
    screen, limits, inputs = TextScreen(pc), Limits(pc, call), InputQueue(pc, units_a_row=8)
    inputs.show_pointer(True)
    entries = [*games, ("Quit", "")]
    boxes = [Box(12, 7 + 5 * n, 55, 4 if text else 3) for n, (_, text) in enumerate(entries)]
    keys = {
        key: n for n, (title, _) in enumerate(entries) for key in (str(n + 1), title[0].lower())
    }
    keys["escape"] = len(games)
    current, chosen, footer = 0, None, _HOW_TO_CHOOSE
    while chosen is None:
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
        elif hits := [n for n, box in enumerate(boxes) if box.holds(given.cell)]:
            current = hits[0]
            chosen = current if given.gesture is Gesture.CLICK else None
    return chosen if chosen < len(games) else None


def _draw(
    screen: TextScreen,
    entries: list[tuple[str, str]],
    boxes: list[Box],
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
    for number, ((title, summary), box) in enumerate(zip(entries, boxes, strict=True)):
        lit = number == current
        ink, paper = (Colour.YELLOW, Colour.BLUE) if lit else (Colour.CYAN, Colour.BLACK)
        screen.frame(box, ink, paper, DOUBLE if lit else SINGLE)
        screen.text(box.column + 2, box.row + 1, f"{'»' if lit else ' '} {number + 1}", ink)
        screen.text(box.column + 7, box.row + 1, title, Colour.WHITE)
        screen.text(box.column + 7, box.row + 2, summary, Colour.GREY)
    screen.show()
