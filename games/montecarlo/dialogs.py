"""The dialogs that ask one thing or tell one thing, and the one that asks for a name."""

from games.kit.local import Box, Button, Dialog, Entry, Label, Stage, Widget, message
from games.kit.names import MAX_NAME_LENGTH
from games.montecarlo import art
from games.montecarlo.rules import WINNING_SCORE
from games.montecarlo.screen import Screen
from games.montecarlo.sitting import RANDOM_DEALS, Sitting, deal_of_the_day
from games.montecarlo.statistics import clock_text

_SECONDS_TO_SEE = 0.5
_BITS_A_BYTE = 10
_LOSS_BYTES, _WIN_BYTES = 800, 2500  # about what each dialog takes on a line
_MOST_NAMES, _NAMES_A_ROW, _NAME_WIDTH = 6, 3, 18


def notice(stage: Stage, text: str) -> None:
    message(stage, "Monte Carlo", text, width=60)


def confirm(stage: Stage, title: str, question: str, also_yes: str = "y") -> bool:
    buttons = {"&Yes": "yes", "&No": "escape"}
    return message(stage, title, question, buttons, focus="escape", keys={also_yes: "yes"}) == "yes"


def confirm_assistance(stage: Stage, title: str, also_yes: str) -> bool:
    text = (
        "This makes the game assisted. It will be no win in your statistics or your streak, and"
        " will stand below unaided games on the day's board. Go on?"
    )
    return confirm(stage, title, text, also_yes)


def confirm_abort(stage: Stage, sitting: Sitting) -> bool:
    buttons = {"E&xit This Program": "exit", "&Keep Playing": "escape"}
    text = "Leave now, and this game will not count."
    if sitting.is_practice:
        text = "This game is practice, and does not count."
    elif not sitting.in_play and sitting.game.table.score:
        text = "This game is over, and has been counted."
    keys = {"f10": "exit"}
    return message(stage, "Abort", text, buttons, width=50, focus="escape", keys=keys) == "exit"


def _seconds_unseen(screen: Screen, size: int) -> float:
    """How long a dialog that nobody asked for takes to reach the player, and be noticed."""
    return (size * _BITS_A_BYTE / screen.baud + _SECONDS_TO_SEE) * screen.edition.guards_endings


def after_loss(screen: Screen, sitting: Sitting) -> str:
    game, can_undo = sitting.game, sitting.game.can_undo
    buttons = {"&New Game": "new", "&Try Again": "again", "&Show How": "show"}
    buttons |= {"&Undo": "undo", "&Quit": "quit"} if can_undo else {"&Quit": "quit"}
    text = f"No more moves. You scored {game.table.score} of {WINNING_SCORE}"
    text += ", in practice." if sitting.is_practice else "."
    choice = message(
        screen.stage,
        "Game Lost",
        text,
        buttons,
        width=72 if can_undo else 60,
        keys={"ctrl+z": "undo"} if can_undo and "ctrl+z" in screen.edition.keys else {},
        deaf_seconds=_seconds_unseen(screen, _LOSS_BYTES),
    )
    return str(choice)


def after_win(screen: Screen, sitting: Sitting) -> str:
    number, buttons = sitting.game.number, {"&New Game": "new", "&Quit": "quit"}
    lines = ["Every card is gone!", "", f"Deal #{number}", *_worth_of_win(sitting)]
    is_todays = number > RANDOM_DEALS and number == deal_of_the_day(sitting.today())
    if is_todays and screen.edition.has_deal_of_the_day:
        lines[2], buttons = "The deal of the day", {"&Today's Best": "today"} | buttons
    unseen = _seconds_unseen(screen, _WIN_BYTES)
    dialog = Dialog(screen.stage, "You Win!", 50, 12, deaf_seconds=unseen)
    left, top = dialog.box.column + 3, dialog.box.row + 2
    widgets = [
        *art.trophy(screen.stage, Box(left, top, 16, 6), screen.has_shades),
        *(Label(left + 19, top + n, line, strong=n == 0) for n, line in enumerate(lines)),
    ]
    return str(dialog.ask(widgets, buttons))


def _worth_of_win(sitting: Sitting) -> list[str]:
    seconds, statistics = sitting.seconds, sitting.account.statistics()
    time = "This game was not timed" if seconds is None else f"Time: {clock_text(seconds)}"
    if sitting.is_practice:
        return [time, "Practice: you had played", "it, so it does not count."]
    if sitting.is_assisted:
        return [time, "Assisted, so it is no win", "in your statistics."]
    if seconds is not None and seconds == statistics.best_seconds:
        time = "Your first win!" if statistics.won == 1 else f"{time}, your best!"
    streak = statistics.runs[-1][1] if statistics.runs else 1
    return [time, f"Games won: {statistics.won}", f"Wins in a row: {streak}"]


def choose_name(stage: Stage, current: str, others: list[str]) -> str | None:
    """A name to type, or one of the earlier players to pick."""
    others = others[:_MOST_NAMES]
    rows = -(-len(others) // _NAMES_A_ROW)
    dialog = Dialog(stage, "Who Is Playing?", 60, 11 + 2 * rows + bool(rows), focus="ok")
    left, top = dialog.box.column + 3, dialog.box.row + 2
    widgets: list[Widget | Entry] = [
        Label(left, top, f"Now playing: {current}"),
        Label(left, top + 1, "Each name has its own options, statistics and game."),
        Entry(left, top + 3, "Type a name: ", MAX_NAME_LENGTH),
    ]
    for place, name in enumerate(others):
        row, column = divmod(place, _NAMES_A_ROW)
        box = Box(left + column * _NAME_WIDTH, top + 5 + 2 * row, _NAME_WIDTH, 2)
        widgets.append(Button(box, name[: _NAME_WIDTH - 4].replace("&", "&&"), place))
    choice = dialog.ask(widgets, {"OK": "ok", "Cancel": "escape"})
    if isinstance(choice, int):
        return others[choice] or None
    return (choice == "ok" and dialog.text.strip()) or None
