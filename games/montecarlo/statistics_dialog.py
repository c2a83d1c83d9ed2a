"""The statistics: from the score box, and for a moment on Quit."""

from games.kit.local import Box, Dialog, Label, Widget
from games.montecarlo import art
from games.montecarlo.dialogs import confirm
from games.montecarlo.rules import WINNING_SCORE
from games.montecarlo.screen import Screen
from games.montecarlo.sitting import Sitting
from games.montecarlo.statistics import clock_text

_FAREWELL_SECONDS = 4.0
_CHARTED_GAMES = 24


def show_statistics(screen: Screen, sitting: Sitting) -> None:
    buttons = {"&OK": "ok"} | ({"&Reset": "reset"} if screen.edition.resets_statistics else {})
    while (dialog := _dialog(screen)).ask(
        _widgets(dialog.box, screen, sitting), buttons
    ) == "reset":
        if confirm(screen.stage, "Reset", "Clear your statistics for good?"):
            sitting.reset_statistics()


def show_farewell(screen: Screen, sitting: Sitting) -> None:
    """It stays on the screen after the program has ended."""
    has_session = screen.stage.options["session_statistics"] and sitting.session.played
    if sitting.game.table.score or has_session:
        dialog = _dialog(screen)
        dialog.ask(_widgets(dialog.box, screen, sitting), seconds=_FAREWELL_SECONDS)


def _dialog(screen: Screen) -> Dialog:
    return Dialog(screen.stage, f"Statistics: {screen.scene.player}", 58, 21)


def _widgets(box: Box, screen: Screen, sitting: Sitting) -> list[Widget]:
    overall, session = sitting.account.statistics(), sitting.session
    left, right, top = box.column + 3, box.column + 32, box.row + 2
    won, length = overall.runs[-1] if overall.runs else (True, 0)
    outcome = ("win" if won else "loss") if length == 1 else "wins" if won else "losses"
    figures = {
        "Games played": overall.played,
        "Games won": f"{overall.won} ({overall.won / (overall.played or 1):.0%})",
        "Average score": f"{overall.average:.1f}",
        "Best time": clock_text(overall.best_seconds),
        "Streak": f"{length} {outcome}",
        "Most wins in a row": overall.longest_run(of_wins=True),
        "Most losses in a row": overall.longest_run(of_wins=False),
    }
    widgets: list[Widget] = [*_column(left, top, 26, "All games", figures)]
    if screen.stage.options["session_statistics"]:
        figures = {
            "Games played": session.played,
            "Games won": session.won,
            "Average change": f"{session.average_change:+.1f}",
        }
        widgets += _column(right, top, 23, "This session", figures)
    chart = Box(left + 4, top + 10, 2 * _CHARTED_GAMES, 5)
    return [
        *widgets,
        Label(left, chart.row - 1, "Latest scores", strong=True),
        Label(left + 1, chart.row, str(WINNING_SCORE)),
        Label(left + 2, chart.row + chart.height - 1, "0"),
        art.chart(chart, overall.results[-_CHARTED_GAMES:], screen.in_colour, screen.has_shades),
    ]


def _column(left: int, top: int, width: int, title: str, figures: dict[str, object]) -> list[Label]:
    lines = [name + str(value).rjust(width - len(name)) for name, value in figures.items()]
    return [Label(left, top + n, line, strong=n == 0) for n, line in enumerate([title, *lines])]
