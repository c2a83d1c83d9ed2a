"""Who is playing: a name to type, or one of the earlier players to pick."""

from games.kit.local.input import Keystroke
from games.kit.local.widgets import Box, Button, Label, Panel, literal
from games.kit.names import MAX_NAME_LENGTH
from games.montecarlo.dialogs import button_row, centred_box
from games.montecarlo.scene import Widget
from games.montecarlo.stage import CANCEL, Stage

_MOST_OFFERED, _A_ROW, _BUTTON_WIDTH = 6, 3, 18


def choose_name(stage: Stage, current: str, others: list[str]) -> str | None:
    offered = {f"name {n}": name for n, name in enumerate(others[:_MOST_OFFERED])}
    rows = -(-len(offered) // _A_ROW)
    box, typed = centred_box(60, 11 + 2 * rows + bool(rows)), ""
    left, top = box.column + 3, box.row + 2
    widgets: list[Widget] = [
        Panel(box, "Who Is Playing?"),
        Label(left, top, literal(f"Now playing: {current}")),
        Label(left, top + 1, "Each name has its own options, statistics and game."),
        *button_row(box, {"OK": "ok", "Cancel": CANCEL}),
    ]
    for n, (action, name) in enumerate(offered.items()):
        row, column = divmod(n, _A_ROW)
        cell = Box(left + column * _BUTTON_WIDTH, top + 5 + 2 * row, _BUTTON_WIDTH, 2)
        widgets.append(Button(cell, literal(name[: _BUTTON_WIDTH - 4]), action))
    with stage.dialog(focus="ok"):
        while True:
            entry = Label(left, top + 3, literal(f"Type a name: {typed}_"), strong=True)
            action = stage.ask([*widgets, entry], {"backspace": "erase"}, takes_text=True)
            if isinstance(action, Keystroke):
                typed = (typed + action.character).lstrip()[:MAX_NAME_LENGTH]
                stage.scene.focus = "ok"
            elif action == "erase":
                typed = typed[:-1]
            else:
                return (typed.strip() if action == "ok" else offered.get(action)) or None
