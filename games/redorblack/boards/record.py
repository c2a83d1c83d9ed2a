"""A player's own record: their figures over all months, and a chart of the last twelve."""

from datetime import date

from games.kit.door import Colour, Door, Stroke
from games.redorblack import pages, words
from games.redorblack.support import show_installed
from games.redorblack.tournament import Month, Player

_MONTHS_CHARTED = 12
_FIGURES_ROW, _FIGURE_COLUMNS, _FIGURE_WIDTH = 5, (2, 42), 35
_CHART_LEFT, _BAR_STEP, _BAR_WIDTH, _BAR_ROWS, _AXIS_ROW = 4, 6, 5, 7, 19
_MEDALS = {1: Colour.YELLOW, 2: Colour.WHITE, 3: Colour.LIGHT_CYAN}


def show(door: Door, player: Player, months: list[Month]) -> None:
    figures, year = _figures(months, player.day.replace(day=1)), _year_to(player.day)
    if not door.call.ansi:
        lines = [f"Red Or Black: the record of {player.name}", "", *figures, ""] + [
            f"{it.first_day:%b %Y} {f'${it.bankroll:,}':>19} {_place(it):>8}"
            for it in months
            if it.first_day in year
        ]
        return pages.write_plain(door, [f"  {line}".rstrip() for line in lines])
    show_installed(door, "RECORD.ANS")
    door.paint([Stroke.at(47, 1, player.name.rjust(30), Colour.WHITE)])
    for place, text in enumerate(figures):
        side, row = divmod(place, len(figures) // 2)
        label, _, value = text.rpartition(". ")
        column, row = _FIGURE_COLUMNS[side], _FIGURES_ROW + row
        door.paint([Stroke.at(column, row, f"{label}.", Colour.GREY)])
        door.paint([Stroke.at(column + len(label) + 2, row, value, Colour.YELLOW)])
    _show_chart(door, year, {it.first_day: it for it in months if it.first_day in year})


def _figures(months: list[Month], this_month: date) -> list[str]:
    tallies = [it.tally for it in months]
    places = [it.place for it in months if it.first_day < this_month and it.bankroll]
    wins, losses = sum(it.wins for it in tallies), sum(it.losses for it in tallies)
    figures = {
        "Months played": f"{len(months)}",
        "Months won": f"{places.count(1)}",
        "Best finish": words.ordinal(min(places)) if places else "none yet",
        "Coups played": f"{sum(it.coups for it in months):,}",
        "Won and lost": f"{wins:,} and {losses:,}",
        "Most wins in a row": f"{max((it.best_run for it in tallies), default=0):,}",
        "Biggest win": f"${max((it.best_win for it in tallies), default=0):,}",
        "Top bankroll": f"${max((it.peak for it in tallies), default=0):,}",
    }
    return [
        f"{label} .".ljust(_FIGURE_WIDTH - 1 - len(value), ".") + f" {value}"
        for label, value in figures.items()
    ]


def _place(month: Month) -> str:
    return words.ordinal(month.place) if month.bankroll else "bust"


def _year_to(today: date) -> list[date]:
    """The first day of each month, ending with this one."""
    last = today.year * 12 + today.month - 1
    return [date(it // 12, it % 12 + 1, 1) for it in range(last + 1 - _MONTHS_CHARTED, last + 1)]


def _show_chart(door: Door, year: list[date], played: dict[date, Month]) -> None:
    """A bar for each month's bankroll, with the sum above it and the place below."""
    best = max([1, *(it.bankroll for it in played.values())])
    for index, first_day in enumerate(year):
        column = _CHART_LEFT + _BAR_STEP * index
        cells = [(_AXIS_ROW, f"{first_day:%b}", Colour.WHITE, Colour.RED)]
        if month := played.get(first_day):
            ink = _MEDALS.get(month.place, Colour.BLACK) if month.bankroll else Colour.BLACK
            whole, half = divmod(-(-2 * _BAR_ROWS * month.bankroll // best), 2)
            bar = [*["█" * _BAR_WIDTH] * whole, *["▄" * _BAR_WIDTH] * half]
            cells += [(_AXIS_ROW - 1 - up, text, ink, Colour.GREEN) for up, text in enumerate(bar)]
            cells += [
                (_AXIS_ROW - 1 - len(bar), _short(month.bankroll), Colour.BLACK, Colour.GREEN),
                (_AXIS_ROW + 1, _place(month), Colour.YELLOW, Colour.RED),
            ]
        door.paint(
            [
                Stroke.at(column, row, f"{text:^{_BAR_WIDTH}.{_BAR_WIDTH}}", *pen)
                for row, text, *pen in sorted(cells)
            ]
        )


def _short(amount: int) -> str:
    """At most five characters."""
    for unit, letter in zip(range(0, 16, 3), ("", *"KMBTQ"), strict=True):
        if amount < 10 ** (unit + (3 if unit else 4)):
            return f"${amount // 10**unit}{letter}"
    return ""
