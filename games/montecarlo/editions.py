"""What keys and clicks meant in each release, so that its journals play as they were recorded.

The rest of the game asks an `Edition`, and never for its number. When a key, a click or the pace
of a dialog changes, add a field and an edition here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from games.kit.call import Call
from games.kit.cells import Box
from games.montecarlo import layouts
from games.montecarlo.layouts import Layout


@dataclass(frozen=True)
class Edition:
    graphics: Layout
    text: Layout
    keys: Mapping[str, str]  # the commands of keys that no button shows
    settings: tuple[str, ...]  # on the options page, above the background and the card back
    drags_cards: bool = False
    takes_hinted_pair: bool = False  # by a click on it, or by Enter
    selects_second_card: bool = False  # when it does not match the first
    asks_before_loss: bool = False  # for the keys of New Game and Quit
    guards_endings: bool = False  # from a press that was meant to hurry the last move
    has_practice: bool = False  # Otherwise a deal counts each time that it is played.
    changes_player: bool = False
    has_deal_of_the_day: bool = False
    resets_statistics: bool = False
    has_assisted_games: bool = False  # The solver's help is asked about first, and costs the win.
    enter_deals_when_advised: bool = False


def _early_layouts(score: Box, more_buttons: Mapping[str, Box]) -> tuple[Layout, Layout]:
    buttons = {it: Box(65, 4 + 2 * n, 14, 2) for n, it in enumerate(layouts.MANUALS_BUTTONS)}
    buttons |= {"number": Box(51, 21, 14, 2), "advice": Box(65, 21, 14, 2), **more_buttons}
    side = buttons, score, Box(51, 16, 28, 5), Box(52, 23, 26, 2), None
    return Layout(0, 5, *side), Layout(1, 4, *side)


_RELEASE_0_1 = Edition(
    *_early_layouts(Box(51, 10, 13, 6), {}),
    keys={
        "right click": "undo",
        "u": "undo",
        "backspace": "undo",
        "f1": "help",
        "?": "help",
        "s": "statistics",
        "b": "blank",
    },
    settings=("sound", "session_statistics", "winnable"),
)
_RELEASE_0_2 = Edition(
    *_early_layouts(Box(51, 10, 14, 4), {"undo": Box(51, 14, 7, 2), "redo": Box(58, 14, 7, 2)}),
    keys={**_RELEASE_0_1.keys, "ctrl+z": "undo", "ctrl+y": "redo", "t": "today", "p": "player"},
    settings=_RELEASE_0_1.settings,
    drags_cards=True,
    takes_hinted_pair=True,
    selects_second_card=True,
    asks_before_loss=True,
    guards_endings=True,
    has_practice=True,
    changes_player=True,
    has_deal_of_the_day=True,
    resets_statistics=True,
)
_RELEASE_0_3 = replace(
    _RELEASE_0_2,
    graphics=layouts.GRAPHICS,
    text=layouts.TEXT,
    keys={**_RELEASE_0_2.keys, "c": "pause"},
    settings=(*_RELEASE_0_2.settings, "strict", "speed"),
    has_assisted_games=True,
    enter_deals_when_advised=True,
)
EDITIONS = {1: _RELEASE_0_1, 2: _RELEASE_0_2, 3: _RELEASE_0_3}
LATEST = max(EDITIONS)


def of(call: Call, shows_graphics: bool) -> tuple[Edition, Layout]:
    """A journal keeps the layout that its clicks were on, even if it is now shown as text."""
    edition = EDITIONS[call.replay.edition if call.replay else LATEST]
    had_graphics = call.replay.had_graphics if call.replay else shows_graphics
    return edition, edition.graphics if had_graphics else edition.text
