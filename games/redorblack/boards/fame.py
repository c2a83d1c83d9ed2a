"""The hall of fame: every month's champion, newest first, with the highest score ever in gold."""

from games.kit.ansi import COLUMNS
from games.kit.door import Colour, Door, Stroke
from games.redorblack import pages
from games.redorblack.support import show_installed
from games.redorblack.tournament import Champion

A_PAGE = 12

_FIRST_ROW, _FOOT_ROW = 6, 19
_NARROWEST = 44
_WIDEST = 65  # between the pillars
_EMPTY = "The first champion is crowned when this month ends."


def show(door: Door, champions: list[Champion], first: int) -> None:
    """`first` is the place in `champions` at which this page begins."""
    shown = champions[first : first + A_PAGE]
    best = max(reversed(champions), key=lambda it: it.score, default=None)
    foot = f"The record is ${best.score:,}, from {best.month:%B %Y}." if best else ""
    if first + A_PAGE < len(champions):
        foot += " F goes further back."
    lines = _lines(shown)
    if not door.call.ansi:
        lines = [
            "Red Or Black: the hall of fame",
            "",
            *(lines or [_EMPTY]),
            *["", foot] * bool(best),
        ]
        return pages.write_plain(door, [f"  {line}".rstrip() for line in lines])
    show_installed(door, "FAME.ANS")
    for row, (it, line) in enumerate(zip(shown, lines, strict=True), _FIRST_ROW):
        _centre(door, row, line, Colour.YELLOW if it is best else Colour.WHITE)
    if best:
        _centre(door, _FOOT_ROW, foot, Colour.LIGHT_CYAN)
    else:
        _centre(door, (_FIRST_ROW + _FOOT_ROW) // 2 - 1, _EMPTY, Colour.WHITE)


def _lines(champions: list[Champion]) -> list[str]:
    """Dots lead from each name to its score."""
    halves = [(f"{it.month:%b %Y}  {it.name} ", f" ${it.score:,}") for it in champions]
    width = max([_NARROWEST, *(len(left + right) for left, right in halves)])
    return [left.ljust(width - len(right), ".") + right for left, right in halves]


def _centre(door: Door, row: int, text: str, ink: Colour) -> None:
    text = text[:_WIDEST]
    door.paint([Stroke.at((COLUMNS - len(text)) // 2, row, text, ink, Colour.BLUE)])
