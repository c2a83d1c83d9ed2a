"""The statistics: from the score box, and for a moment on Quit."""

from games.kit.local.widgets import Box, Label, Panel
from games.montecarlo.dialogs import button_row, centred_box, confirm
from games.montecarlo.rules import WINNING_SCORE
from games.montecarlo.scene import Chart, Widget
from games.montecarlo.sitting import Sitting
from games.montecarlo.stage import Stage
from games.montecarlo.statistics import clock_text

_FAREWELL_SECONDS = 4.0
_CHARTED_GAMES = 24


def show_statistics(stage: Stage, sitting: Sitting) -> None:
    choices = {"&OK": "ok"} | ({} if stage.scene.is_first_edition else {"&Reset": "reset"})
    with stage.dialog():
        while stage.ask(_widgets(stage, sitting, choices)) == "reset":
            if confirm(stage, "Reset", "Clear your statistics for good?"):
                sitting.reset_statistics()
            stage.scene.focus = "ok"


def show_farewell(stage: Stage, sitting: Sitting) -> None:
    """It stays on the screen after the program has ended."""
    has_session = stage.scene.options.session_statistics and sitting.session.scores
    if sitting.game.table.score or has_session:
        stage.scene.dialog = _widgets(stage, sitting, {"&OK": "ok"})
        stage.choose(_FAREWELL_SECONDS)


def _widgets(stage: Stage, sitting: Sitting, choices: dict[str, str]) -> list[Widget]:
    overall, session, box = sitting.account.statistics(), sitting.session, centred_box(58, 21)
    left, right, top = box.column + 3, box.column + 32, box.row + 2
    won, length = overall.runs[-1] if overall.runs else (True, 0)
    outcome = ("win" if won else "loss") if length == 1 else "wins" if won else "losses"
    figures = {
        "Games played": overall.played,
        "Games won": f"{overall.won} ({overall.won / (overall.played or 1):.0%})",
        "Average score": f"{overall.average:.1f}",
        "Best time": clock_text(overall.best_seconds),
    }
    streaks: dict[str, object] = {
        "Streak": f"{length} {outcome}",
        "Most wins in a row": overall.longest_run(of_wins=True),
        "Most losses in a row": overall.longest_run(of_wins=False),
    }
    widgets: list[Widget] = [Panel(box, f"Statistics: {stage.scene.player}")]
    widgets += _column(left, top, 26, "All games", figures | streaks)
    if stage.scene.options.session_statistics:
        figures = {
            "Games played": len(session.scores),
            "Games won": session.scores.count(WINNING_SCORE),
            "Average change": f"{session.average_change:+.1f}",
        }
        widgets += _column(right, top, 23, "This session", figures)
    chart = Box(left + 4, top + 10, 2 * _CHARTED_GAMES, 5)
    return [
        *widgets,
        Label(left, chart.row - 1, "Latest scores", strong=True),
        Label(left + 1, chart.row, str(WINNING_SCORE)),
        Label(left + 2, chart.row + chart.height - 1, "0"),
        Chart(chart, overall.scores[-_CHARTED_GAMES:]),
        *button_row(box, choices),
    ]


def _column(left: int, top: int, width: int, title: str, figures: dict[str, object]) -> list[Label]:
    lines = [name + str(value).rjust(width - len(name)) for name, value in figures.items()]
    return [Label(left, top + n, line, strong=n == 0) for n, line in enumerate([title, *lines])]
