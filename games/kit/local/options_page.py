"""The Options dialog, and its gallery of card backs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from games.kit.ansi import ROWS
from games.kit.local.dialogs import Dialog
from games.kit.local.palette import BACKGROUNDS, background_number
from games.kit.local.stage import Stage
from games.kit.local.widgets import (
    CARD_COLUMNS,
    CARD_ROWS,
    BackSample,
    Box,
    Button,
    Caption,
    Label,
    Part,
    Swatch,
    check_text,
    key_of,
)

_WIDTH, _MARGIN_ROWS = 56, 6
_CAPTIONS, _VALUES, _ARROWS = 3, 25, 43  # columns, from the dialog's left edge
_BACKS_A_ROW = 6


@dataclass(frozen=True)
class Setting:
    """A line of the options page: On or Off, or else one of `choices`. & marks its key."""

    name: str  # its key in `Stage.options`
    text: str
    choices: Sequence[str] = ()

    def __post_init__(self) -> None:
        if isinstance(self.choices, str):
            raise TypeError(f"choices must be a list of str, not {self.choices!r}")
        for name, text in ("name", self.name), ("text", self.text):
            check_text(name, text)
        for choice in self.choices:
            check_text("a choice", choice)


def edit_options(stage: Stage, settings: Sequence[Setting] = (), *, cards: bool = True) -> bool:
    """Let the player change `stage.options`, and say whether they pressed OK.

    The table shows each change at once, and Cancel puts all back. With `cards`, the background and
    the card back follow the program's own settings.
    """
    looks = [
        Setting("background", "&Background Color", [it.name for it in BACKGROUNDS]),
        Setting("back", "C&ard Back", stage._view.backs),
    ][: 2 * cards]
    by_name = {setting.name: setting for setting in (*settings, *looks)}
    height = _MARGIN_ROWS + 2 * len(settings) + (2 + CARD_ROWS) * cards
    if height > ROWS:
        raise ValueError(f"the options page has no room for {len(settings)} settings")
    gap = cards and height + 2 < ROWS  # a spare row above each of the last two
    keys = {key: f"{name} next" for name, it in by_name.items() if (key := key_of(it.text))}
    keys = ({"g": "back gallery"} if cards else {}) | keys
    dialog = Dialog(stage, "Options", _WIDTH, height + 2 * gap, focus="ok", keys=keys)
    options, before, buttons = (
        stage.options,
        dict(stage.options),
        {"&OK": "ok", "&Cancel": "escape"},
    )
    while True:
        top = dialog.box.row + 2
        parts: list[Part] = []
        for place, setting in enumerate(settings):
            parts += _line(setting, stage, dialog.box.column, top + 2 * place)
        if cards:
            parts += _looks(looks, stage, dialog.box.column, top + 2 * len(settings) + gap, gap)
        name, _, how = str(dialog.ask(parts, buttons)).rpartition(" ")
        if not name:
            break
        options[name] = _changed(by_name[name], stage, how)
    if how != "ok":
        options.clear()
        options.update(before)
    return how == "ok"


def _chosen(setting: Setting, stage: Stage) -> str:
    """A value that is missing or unknown means the first."""
    value = stage.options.get(setting.name)
    return str(value) if value in setting.choices else setting.choices[0]


def _changed(setting: Setting, stage: Stage, how: str) -> object:
    if not (choices := setting.choices):
        return not stage.options.get(setting.name) if how == "next" else how == "on"
    if how == "gallery":
        return _pick_back(stage, choices, _chosen(setting, stage))
    place = choices.index(_chosen(setting, stage))
    return choices[(place + (1 if how == "next" else -1)) % len(choices)]


def _arrows(setting: Setting, left: int, row: int) -> Iterator[Button]:
    yield Button(Box(left + _ARROWS, row, 5, 2), "▲", f"{setting.name} previous")
    yield Button(Box(left + _ARROWS + 5, row, 5, 2), "▼", f"{setting.name} next")


def _line(setting: Setting, stage: Stage, left: int, row: int) -> Iterator[Part]:
    yield Caption(left + _CAPTIONS, row, setting.text, beside_button=True)
    values, name = Box(left + _VALUES, row, 17, 2), setting.name
    if setting.choices:
        value = _chosen(setting, stage)[: values.width]
        yield Label(values.centred(value), row, value, strong=True, beside_button=True)
        yield from _arrows(setting, left, row)
    else:
        is_on = bool(stage.options.get(name))
        yield Button(Box(values.column, row, 8, 2), "On", f"{name} on", chosen=is_on)
        yield Button(Box(values.column + 9, row, 8, 2), "Off", f"{name} off", chosen=not is_on)


def _looks(looks: list[Setting], stage: Stage, left: int, row: int, gap: int) -> Iterator[Part]:
    background, back = looks
    shown_as = stage._view.backgrounds[background_number(_chosen(background, stage))]
    yield Caption(left + _CAPTIONS, row, background.text, beside_button=True)
    yield Swatch(Box(left + _VALUES, row, 17, 2), shown_as)
    yield from _arrows(background, left, row)
    row, design = row + 2 + gap, _chosen(back, stage)
    yield Caption(left + _CAPTIONS, row + 1, back.text)
    yield Label(left + _CAPTIONS, row + 2, design[:20], strong=True)
    yield Caption(left + _CAPTIONS, row + 3, "(click for &Gallery)")
    yield BackSample(Box(left + _VALUES + 3, row, CARD_COLUMNS, CARD_ROWS), design, "back gallery")
    yield from _arrows(back, left, row + 1)


def _pick_back(stage: Stage, designs: Sequence[str], current: str) -> str:
    dialog = Dialog(stage, "Card Backs", _BACKS_A_ROW * 11 + 5, 18, focus=designs.index(current))
    left, top = dialog.box.column + 3, dialog.box.row + 2
    parts: list[Part] = []
    for place, name in enumerate(designs):
        row, column = divmod(place, _BACKS_A_ROW)
        box = Box(left + 11 * column, top + 6 * row, CARD_COLUMNS, CARD_ROWS)
        caption = name.split()[0] if len(name) > CARD_COLUMNS and name.split() else name
        caption = caption[:CARD_COLUMNS]
        parts.append(BackSample(box, name, place, chosen=name == current))
        parts.append(Label(box.centred(caption), box.row + CARD_ROWS, caption))
    choice = dialog.ask(parts, {"&Cancel": "escape"})
    return designs[choice] if isinstance(choice, int) else current
