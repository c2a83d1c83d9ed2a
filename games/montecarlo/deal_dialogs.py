"""Choosing a deal: by its number, or the deal of the day. Each returns the number, or None."""

from games.kit.local.widgets import Box, Button, Label, Panel, literal
from games.montecarlo.dialogs import button_row, centred_box
from games.montecarlo.scene import Widget
from games.montecarlo.sitting import Sitting, deal_of_the_day
from games.montecarlo.stage import CANCEL, Stage
from games.montecarlo.statistics import DaysResult, clock_text

LONGEST_DEAL_NUMBER = 9
_BOARD_LINES = 10
_INVITATION = "Your first try goes on the board."
_WARNING = "The game in play would count as a loss."


def choose_deal(stage: Stage, sitting: Sitting) -> int | None:
    """The number may be typed, or clicked on a keypad."""
    box, typed, current = centred_box(62, 13), "", sitting.game.number
    left = box.column + 3
    choices = {"&Play": "play", "&Replay This Deal": "replay", "&Erase": "erase", "&Cancel": CANCEL}
    digits = [str(digit) for digit in range(10)]
    widgets: list[Widget] = [
        Panel(box, "Numbered Deals"),
        Label(left, box.row + 2, "A number gives the same cards on every machine."),
        Label(left, box.row + 3, f"This is deal #{current}."),
        Label(left, box.row + 4, _WARNING * sitting.loss_is_at_stake),
        *button_row(box, choices),
        *(Button(Box(left + 3 + 5 * n, box.row + 7, 5, 2), d, d) for n, d in enumerate(digits)),
    ]
    if not stage.scene.is_first_edition:
        widgets.append(Button(Box(left + 35, box.row + 5, 18, 2), "&Today's Deal", "today"))
    with stage.dialog(focus="play"):
        while True:
            entry = Label(left, box.row + 5, f"Play deal #{typed}_", True, beside_button=True)
            action = stage.ask([*widgets, entry], {"backspace": "erase"})
            if action in digits:
                typed = (typed + action)[:LONGEST_DEAL_NUMBER]
            elif action == "erase":
                typed = typed[:-1]
            elif action == "today":
                return show_today(stage, sitting)
            elif action != "play" or typed:
                return {"replay": current, "play": int(typed or 0)}.get(action)


def show_today(stage: Stage, sitting: Sitting) -> int | None:
    """The board of the day's best, with an offer to play."""
    day = sitting.today()
    number, box = deal_of_the_day(day), centred_box(58, 21)
    left, top = box.column + 3, box.row + 2
    board = list(enumerate(sitting.account.board(number, day), 1))
    shown = board[:_BOARD_LINES]
    if own := [entry for entry in board[_BOARD_LINES:] if entry[1].is_own]:
        shown[-1:] = own
    widgets: list[Widget] = [
        Panel(box, f"Deal of the Day: {day.isoformat()}"),
        Label(left, top, "Everyone gets the same cards, and they can be won."),
        Label(left, top + 2, _line("", "Today's best", "Score", "Time"), strong=True),
        *(_standing(left, top + 3 + n, *entry) for n, entry in enumerate(shown)),
    ]
    if not board:
        widgets.append(Label(left + 6, top + 4, "Nobody has finished it yet."))
    choices = {"&Play": "play", "&Close": CANCEL}
    if sitting.in_play and sitting.game.number == number:
        note, choices = "You are playing it now.", {"&Close": CANCEL}
    elif sitting.loss_is_at_stake:
        note = _WARNING
    elif sitting.account.has_result(number):
        note = "You have had your try. Another is practice."
    else:
        note = _INVITATION
    widgets += [Label(box.centred(note), top + 14, note), *button_row(box, choices)]
    with stage.dialog(focus="play" if note == _INVITATION else CANCEL):
        return number if stage.ask(widgets) == "play" else None


def _line(place: str, name: str, score: str, time: str) -> str:
    return f"{place:>5} {name:<30}{score:>6}{time:>9}"


def _standing(column: int, row: int, place: int, line: DaysResult) -> Label:
    rank = f"{'»' * line.is_own} {place}."
    text = _line(rank, line.name, str(line.score), clock_text(line.seconds))
    return Label(column, row, literal(text), strong=line.is_own)
