"""The Options dialog and its gallery of card backs."""

from collections.abc import Sequence

from games.kit.local.widgets import Box, Button, Label, Panel, literal
from games.montecarlo.dialogs import button_row, centred_box
from games.montecarlo.palette import BACKGROUNDS, background_number
from games.montecarlo.scene import CARD_COLUMNS, CARD_ROWS, CardPicture, Swatch, View, Widget
from games.montecarlo.stage import CANCEL, Stage
from games.montecarlo.store import Options

_SWITCHES = {
    "sound": "&Sound",
    "session_statistics": "Session S&tatistics",
    "winnable": "&Winnable Deals Only",
}
_KEYS = {
    "s": "sound toggle",
    "t": "session_statistics toggle",
    "w": "winnable toggle",
    "b": "background next",
    "a": "back next",
    "g": "back gallery",
}
_BACKS_A_ROW = 6


def edit_options(stage: Stage) -> Options | None:
    """The options to save, or None. The table shows each change at once, and is then put back."""
    scene, before = stage.scene, stage.scene.options
    names = {
        "background": [background.name for background in BACKGROUNDS],
        "back": stage.view.backs,
    }
    with stage.dialog(focus="ok"):
        while (action := stage.ask(_widgets(scene.options, stage.view), _KEYS)) not in (
            "ok",
            CANCEL,
        ):
            option, how = action.split()
            value = getattr(scene.options, option)
            if how == "gallery":
                value = _pick_back(stage, _known(value, names[option]))
            elif option in names:
                place = names[option].index(_known(value, names[option]))
                value = names[option][(place + (1 if how == "next" else -1)) % len(names[option])]
            else:
                value = not value if how == "toggle" else how == "on"
            scene.options = scene.options._replace(**{option: value})
    chosen, scene.options = scene.options, before
    return chosen if action == "ok" else None


def _known(name: str, names: Sequence[str]) -> str:
    return name if name in names else names[0]


def _widgets(options: Options, view: View) -> list[Widget]:
    box = centred_box(56, 21)
    left, middle, right, row = box.column + 3, box.column + 25, box.column + 43, box.row + 2
    widgets: list[Widget] = [Panel(box, "Options")]
    for option, text in _SWITCHES.items():
        on = getattr(options, option)
        widgets += [
            Label(left, row, text, beside_button=True),
            Button(Box(middle, row, 8, 2), "On", f"{option} on", chosen=on),
            Button(Box(middle + 9, row, 8, 2), "Off", f"{option} off", chosen=not on),
        ]
        row += 2

    def arrows(option: str, row: int) -> list[Widget]:
        return [
            Button(Box(right, row, 5, 2), "▲", f"{option} previous"),
            Button(Box(right + 5, row, 5, 2), "▼", f"{option} next"),
        ]

    back = _known(options.back, view.backs)
    background = view.backgrounds[background_number(options.background)]
    return [
        *widgets,
        Label(left, row + 1, "&Background Color", beside_button=True),
        Swatch(Box(middle, row + 1, 17, 2), background),
        *arrows("background", row + 1),
        Label(left, row + 5, "C&ard Back"),
        Label(left, row + 6, literal(back[:20]), strong=True),
        Label(left, row + 7, "(click for &Gallery)"),
        CardPicture(Box(middle + 3, row + 4, CARD_COLUMNS, CARD_ROWS), back, "back gallery"),
        *arrows("back", row + 5),
        *button_row(box, {"&OK": "ok", "&Cancel": CANCEL}),
    ]


def _pick_back(stage: Stage, current: str) -> str:
    box = centred_box(_BACKS_A_ROW * 11 + 5, 18)
    backs = {f"back {place}": name for place, name in enumerate(stage.view.backs)}
    widgets: list[Widget] = [Panel(box, "Card Backs")]
    for place, (action, name) in enumerate(backs.items()):
        row, column = divmod(place, _BACKS_A_ROW)
        cell = Box(box.column + 3 + 11 * column, box.row + 2 + 6 * row, CARD_COLUMNS, CARD_ROWS)
        widgets.append(CardPicture(cell, name, action, chosen=name == current))
        caption = name.split()[0] if len(name) > CARD_COLUMNS and name.split() else name
        caption = literal(caption[:CARD_COLUMNS])
        widgets.append(Label(cell.centred(caption), cell.row + CARD_ROWS, caption))
    with stage.dialog(focus=f"back {stage.view.backs.index(current)}"):
        return backs.get(stage.ask([*widgets, *button_row(box, {"&Cancel": CANCEL})]), current)
