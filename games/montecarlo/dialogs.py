"""The dialogs that ask one thing or tell one thing."""

import textwrap
from collections.abc import Sequence

from games.kit.ansi import COLUMNS, ROWS
from games.kit.local.widgets import Box, Button, Label, Panel
from games.montecarlo.rules import WINNING_SCORE
from games.montecarlo.scene import Chart, Trophy, Widget
from games.montecarlo.stage import CANCEL, Stage
from games.montecarlo.statistics import Statistics

LONGEST_DEAL_NUMBER = 9
FAREWELL_SECONDS = 4.0
_CHARTED_GAMES = 24


def centred_box(width: int, height: int) -> Box:
    return Box((COLUMNS - width + 1) // 2, (ROWS - height + 1) // 2, width, height)


def button_row(box: Box, choices: dict[str, str]) -> list[Widget]:
    """Along the bottom of a dialog."""
    widths = [max(len(text) + 4, 10) for text in choices]
    column = box.column + (box.width - sum(widths) - len(widths) + 1) // 2
    buttons: list[Widget] = []
    for (text, action), width in zip(choices.items(), widths, strict=True):
        buttons.append(Button(Box(column, box.row + box.height - 3, width, 2), text, action))
        column += width + 1
    return buttons


def _message(title: str, text: str, choices: dict[str, str], width: int = 46) -> list[Widget]:
    lines = textwrap.wrap(text.replace("&", "+"), width - 6)
    box = centred_box(width, len(lines) + 6)
    labels = [Label(box.centred(line), row, line) for row, line in enumerate(lines, box.row + 2)]
    return [Panel(box, title), *labels, *button_row(box, choices)]


def notice(stage: Stage, text: str) -> None:
    with stage.dialog():
        stage.ask(_message("Monte Carlo", text, {"&OK": "ok"}, width=60))


def confirm_abort(stage: Stage) -> bool:
    choices = {"E&xit This Program": "exit", "&Keep Playing": CANCEL}
    with stage.dialog(focus=CANCEL):
        text = "Leave now, and this game will not count."
        return stage.ask(_message("Abort", text, choices, width=50), {"f10": "exit"}) == "exit"


def after_loss(stage: Stage, score: int, can_undo: bool) -> str:
    choices = {"&New Game": "new", "&Try Again": "again", "&Show How": "show"}
    choices |= {"&Undo": "undo"} if can_undo else {}
    choices["&Quit"] = "quit"
    with stage.dialog():
        text = f"No more moves. You scored {score} of {WINNING_SCORE}."
        widgets = _message("Game Lost", text, choices, width=72 if can_undo else 60)
        return stage.ask(widgets)


def after_win(stage: Stage, number: int, statistics: Statistics) -> str:
    box = centred_box(50, 12)
    streak = statistics.runs[-1][1] if statistics.runs else 1
    lines = [
        "Every card is gone!",
        "",
        f"Deal #{number}",
        f"Games won: {statistics.won}",
        f"Wins in a row: {streak}",
    ]
    widgets: list[Widget] = [
        Panel(box, "You Win!"),
        Trophy(Box(box.column + 3, box.row + 2, 16, 6)),
        *(Label(box.column + 22, box.row + 2 + n, line, n == 0) for n, line in enumerate(lines)),
        *button_row(box, {"&New Game": "new", "&Quit": "quit"}),
    ]
    with stage.dialog():
        return stage.ask(widgets)


def choose_deal(stage: Stage, current: int) -> int | None:
    """A number typed, or clicked on the keypad, or the current deal's to play it again."""
    box, typed = centred_box(62, 13), ""
    choices = {"&Play": "play", "&Replay This Deal": "replay", "&Erase": "erase", "&Cancel": CANCEL}
    digits = [str(digit) for digit in range(10)]
    keypad = [
        Button(Box(box.column + 6 + 5 * n, box.row + 7, 5, 2), d, d) for n, d in enumerate(digits)
    ]
    with stage.dialog(focus="play"):
        while True:
            widgets: list[Widget] = [
                Panel(box, "Numbered Deals"),
                Label(
                    box.column + 3, box.row + 2, "A number gives the same cards on every machine."
                ),
                Label(box.column + 3, box.row + 3, f"This is deal #{current}."),
                Label(box.column + 3, box.row + 5, f"Play deal #{typed}_", strong=True),
                *button_row(box, choices),
                *keypad,
            ]
            action = stage.ask(widgets, {"backspace": "erase"})
            if action in digits:
                typed = (typed + action)[:LONGEST_DEAL_NUMBER]
            elif action == "erase":
                typed = typed[:-1]
            elif action != "play" or typed:
                return {"replay": current, "play": int(typed or 0)}.get(action)


def statistics_widgets(
    player: str, overall: Statistics, session: Sequence[int] | None, average_before: float
) -> list[Widget]:
    box = centred_box(58, 21)
    left, right, top = box.column + 3, box.column + 32, box.row + 2
    won, length = overall.runs[-1] if overall.runs else (True, 0)
    share = f"{overall.won} ({overall.won / (overall.played or 1):.0%})"
    outcome = ("win" if won else "loss") if length == 1 else "wins" if won else "losses"
    figures = {
        "Games played": overall.played,
        "Games won": share,
        "Average score": f"{overall.average:.1f}",
        "Streak": f"{length} {outcome}",
        "Most wins in a row": overall.longest_run(of_wins=True),
    }
    widgets: list[Widget] = [Panel(box, f"Statistics: {player}")]
    widgets += _column(left, top, 26, "All games", figures)
    if session is not None:
        figures = {
            "Games played": len(session),
            "Games won": session.count(WINNING_SCORE),
            "Average change": f"{overall.average - average_before:+.1f}",
        }
        widgets += _column(right, top, 23, "This session", figures)
    chart = Box(left + 4, top + 8, 2 * _CHARTED_GAMES, 7)
    return [
        *widgets,
        Label(left, top + 7, "Latest scores", strong=True),
        Label(left + 1, chart.row, str(WINNING_SCORE)),
        Label(left + 2, chart.row + chart.height - 1, "0"),
        Chart(chart, overall.scores[-_CHARTED_GAMES:]),
        *button_row(box, {"&OK": "ok"}),
    ]


def _column(left: int, top: int, width: int, title: str, figures: dict[str, object]) -> list[Label]:
    lines = [name + str(value).rjust(width - len(name)) for name, value in figures.items()]
    return [Label(left, top + n, line, strong=n == 0) for n, line in enumerate([title, *lines])]
