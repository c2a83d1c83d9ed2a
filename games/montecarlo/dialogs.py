"""The dialogs that ask one thing or tell one thing."""

import textwrap

from games.kit.ansi import COLUMNS, ROWS
from games.kit.local.widgets import Box, Button, Label, Panel, literal
from games.montecarlo.rules import WINNING_SCORE
from games.montecarlo.scene import Trophy, Widget
from games.montecarlo.sitting import RANDOM_DEALS, Sitting, deal_of_the_day
from games.montecarlo.stage import CANCEL, Stage
from games.montecarlo.statistics import clock_text


def centred_box(width: int, height: int) -> Box:
    return Box((COLUMNS - width + 1) // 2, (ROWS - height + 1) // 2, width, height)


def button_row(box: Box, choices: dict[str, str]) -> list[Widget]:
    """Buttons along the bottom of a dialog, from each one's text to its action."""
    widths = [max(len(text) + 4, 10) for text in choices]
    column = box.column + (box.width - sum(widths) - len(widths) + 1) // 2
    buttons: list[Widget] = []
    for (text, action), width in zip(choices.items(), widths, strict=True):
        buttons.append(Button(Box(column, box.row + box.height - 3, width, 2), text, action))
        column += width + 1
    return buttons


def _message(title: str, text: str, choices: dict[str, str], width: int = 46) -> list[Widget]:
    lines = textwrap.wrap(literal(text), width - 6)
    box = centred_box(width, len(lines) + 6)
    labels = [Label(box.centred(line), row, line) for row, line in enumerate(lines, box.row + 2)]
    return [Panel(box, title), *labels, *button_row(box, choices)]


def notice(stage: Stage, text: str) -> None:
    with stage.dialog():
        stage.ask(_message("Monte Carlo", text, {"&OK": "ok"}, width=60))


def confirm(stage: Stage, title: str, question: str, also_yes: str = "y") -> bool:
    with stage.dialog(focus=CANCEL):
        widgets = _message(title, question, {"&Yes": "yes", "&No": CANCEL})
        return stage.ask(widgets, {also_yes: "yes"}) == "yes"


def confirm_abort(stage: Stage, sitting: Sitting) -> bool:
    choices = {"E&xit This Program": "exit", "&Keep Playing": CANCEL}
    text = "Leave now, and this game will not count."
    if sitting.is_practice:
        text = "This game is practice, and does not count."
    elif not sitting.in_play and sitting.game.table.score:
        text = "This game is over, and has been counted."
    with stage.dialog(focus=CANCEL):
        return stage.ask(_message("Abort", text, choices, width=50), {"f10": "exit"}) == "exit"


def after_loss(stage: Stage, sitting: Sitting) -> str:
    game = sitting.game
    choices = {"&New Game": "new", "&Try Again": "again", "&Show How": "show"}
    choices |= {"&Undo": "undo"} if game.can_undo else {}
    choices["&Quit"] = "quit"
    text = f"No more moves. You scored {game.table.score} of {WINNING_SCORE}"
    text += ", in practice." if sitting.is_practice else "."
    keys = {"ctrl+z": "undo"} if game.can_undo and not stage.scene.is_first_edition else {}
    with stage.dialog(unasked_bytes=800):
        return stage.ask(_message("Game Lost", text, choices, 72 if game.can_undo else 60), keys)


def after_win(stage: Stage, sitting: Sitting) -> str:
    box, choices = centred_box(50, 12), {"&New Game": "new", "&Quit": "quit"}
    number, seconds = sitting.game.number, sitting.final_seconds
    statistics = sitting.account.statistics()
    is_record = seconds == statistics.best_seconds and not sitting.is_practice
    time = f"Time: {clock_text(seconds)}" + ", your best!" * is_record
    lines = ["Every card is gone!", "", f"Deal #{number}"]
    if is_record and statistics.won == 1:
        time = "Your first win!"
    lines.append("This game was not timed" if seconds is None else time)
    if sitting.is_practice:
        lines += ["Practice: you had played", "it, so it does not count."]
    else:
        streak = statistics.runs[-1][1] if statistics.runs else 1
        lines += [f"Games won: {statistics.won}", f"Wins in a row: {streak}"]
    is_todays = number > RANDOM_DEALS and number == deal_of_the_day(sitting.today())
    if is_todays and not stage.scene.is_first_edition:
        lines[2], choices = "The deal of the day", {"&Today's Best": "today"} | choices
    widgets: list[Widget] = [
        Panel(box, "You Win!"),
        Trophy(Box(box.column + 3, box.row + 2, 16, 6)),
        *(Label(box.column + 22, box.row + 2 + n, line, n == 0) for n, line in enumerate(lines)),
        *button_row(box, choices),
    ]
    with stage.dialog(unasked_bytes=2500):
        return stage.ask(widgets)
