"""Choosing a deal: by number, the day's, or a past game's. Each returns the number, or None."""

from games.kit.local import Box, Button, Dialog, Label, Widget, pick
from games.montecarlo import dialogs
from games.montecarlo.rules import WINNING_SCORE
from games.montecarlo.screen import Screen
from games.montecarlo.sitting import Sitting, deal_of_the_day, is_winnable
from games.montecarlo.statistics import Result, Standing, clock_text

LONGEST_DEAL_NUMBER = 9
_BOARD_LINES = 10
_INVITATION = "Your first try goes on the board."
_WARNING = "The game in play would count as a loss."


def choose_deal(screen: Screen, sitting: Sitting) -> int | None:
    """The number may be typed, or clicked on a keypad."""
    keys = {"backspace": "erase"}
    dialog = Dialog(screen.stage, "Numbered Deals", 62, 13, focus="play", keys=keys)
    left, top, typed, current = dialog.box.column + 3, dialog.box.row + 2, "", sitting.game.number
    buttons = {
        "&Play": "play",
        "&Replay This Deal": "again",
        "&Erase": "erase",
        "&Cancel": "escape",
    }
    digits = [str(digit) for digit in range(10)]
    widgets: list[Widget] = [
        Label(left, top, "A number gives the same cards on every machine."),
        Label(left, top + 1, f"This is deal #{current}."),
        Label(left, top + 2, _WARNING * sitting.loss_is_at_stake),
        *(Button(Box(left + 3 + 5 * n, top + 5, 5, 2), d, d) for n, d in enumerate(digits)),
    ]
    if screen.edition.has_deal_of_the_day:
        widgets.append(Button(Box(left + 35, top + 3, 18, 2), "&Today's Deal", "today"))
    while True:
        entry = Label(left, top + 3, f"Play deal #{typed}_", strong=True, beside_button=True)
        action = str(dialog.ask([*widgets, entry], buttons))
        if action in digits:
            typed = (typed + action)[:LONGEST_DEAL_NUMBER]
        elif action == "erase":
            typed = typed[:-1]
        elif action == "today":
            return show_today(screen, sitting)
        elif action != "play" or typed:
            return {"again": current, "play": int(typed or 0)}.get(action)


def show_today(screen: Screen, sitting: Sitting) -> int | None:
    """The board of the day's best, with an offer to play."""
    day = sitting.today()
    number, buttons = deal_of_the_day(day), {"&Play": "play", "&Close": "escape"}
    if sitting.in_play and sitting.game.number == number:
        note, buttons = "You are playing it now.", {"&Close": "escape"}
    elif sitting.loss_is_at_stake:
        note = _WARNING
    elif sitting.account.has_result(number):
        note = "You have had your try. Another is practice."
    else:
        note = _INVITATION
    focus = "play" if note == _INVITATION else "escape"
    dialog = Dialog(screen.stage, f"Deal of the Day: {day.isoformat()}", 58, 21, focus=focus)
    left, top = dialog.box.column + 3, dialog.box.row + 2
    board = list(enumerate(sitting.account.board(number, day), 1))
    shown = board[:_BOARD_LINES]
    if own := [entry for entry in board[_BOARD_LINES:] if entry[1].is_own]:
        shown[-1:] = own
    widgets = [
        Label(left, top, "Everyone gets the same cards, and they can be won."),
        Label(left, top + 2, _line("", "Today's best", "Score", "Time"), strong=True),
        *(_standing(left, top + 3 + n, *entry) for n, entry in enumerate(shown)),
        Label(dialog.box.centred(note), top + 14, note),
    ]
    if sitting.is_strict and not is_winnable(number, strict=True):
        widgets.append(Label(left, top + 1, "To win this one, turn Strict off in Options."))
    if not board:
        widgets.append(Label(left + 6, top + 4, "Nobody has finished it yet."))
    return number if dialog.ask(widgets, buttons) == "play" else None


def _line(place: str, name: str, score: str, time: str) -> str:
    return f"{place:>5} {name:<31}{score:>6}{time:>9}"


def _standing(column: int, row: int, place: int, line: Standing) -> Label:
    rank, result = f"{'»' * line.is_own} {place}.", line.result
    name = f"{line.name[:20]} (assisted)" if result.is_assisted else line.name
    text = _line(rank, name, str(result.score), clock_text(result.seconds))
    return Label(column, row, text, strong=line.is_own)


def choose_past_game(screen: Screen, sitting: Sitting) -> int | None:
    stage = screen.stage
    if not (results := sitting.account.past_games()):
        dialogs.notice(stage, "Each game that you finish with a score will be listed here.")
        return None
    heading = _past_line("Day", "Deal", "Score", "Time", "")
    lines = [
        _past_line(it.day, f"#{it.deal}", str(it.score), clock_text(it.seconds), _remark(it))
        for it in results
    ]
    place = pick(stage, "Past Games", lines, heading=heading, button="&Play Again")
    if place is None or (
        sitting.loss_is_at_stake and not dialogs.confirm(stage, "Play Again", f"{_WARNING} Go on?")
    ):
        return None
    return results[place].deal


def _past_line(day: str, deal: str, score: str, time: str, remark: str) -> str:
    return f"{day:<10}{deal:>12}{score:>7}{time:>9}  {remark:<8}"


def _remark(result: Result) -> str:
    return "Assisted" if result.is_assisted else "Won" if result.score == WINNING_SCORE else ""
