"""The pages behind Scores, and the row of tabs that leads from one to another."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from games.kit.ansi import ROWS
from games.kit.door import Colour, Company, Door, Hotspot, Stroke
from games.kit.storage import Store
from games.redorblack import controls, editions, history, pages
from games.redorblack.boards import fame, news, record, standings
from games.redorblack.schema import month_of
from games.redorblack.tournament import Player, Scores

_TABS = {"S": "Standings", "T": "Today's news", "Y": "Your record", "F": "Hall of fame"}
_STEPS = {"LEFT": -1, "RIGHT": 1}
_TABS_ROW = ROWS - 2


class Page(NamedTuple):
    tab: str  # A tab may have several pages.
    draw: Callable[[], object]


class Scoreboard:
    def __init__(
        self, door: Door, store: Store, scores: Scores, player: Player, company: Company
    ) -> None:
        self._door, self._at = door, 0
        today = scores.day
        with store.reading() as db:
            place = history.place(db, player.key, month_of(today))
            yesterdays = history.news(db, today - timedelta(days=1))
            months = history.record(db, player.key, today)
            champions = history.champions(db, today)
        self._pages = [
            Page("S", lambda: standings.show(door, scores, player, place)),
            Page("T", lambda: news.show(door, scores, yesterdays, company.others())),
            Page("Y", lambda: record.show(door, player, months)),
            *(
                Page("F", partial(fame.show, door, champions, first))
                for first in range(0, len(champions) or 1, fame.A_PAGE)
            ),
        ]

    def show(self) -> None:
        """Until a key is pressed that leads to no other page."""
        while True:
            self._draw()
            with controls.repainting(self._door, self._draw):
                key = pages.pause(self._door, self._buttons(), once="".join(_TABS))
            if (at := self._page_for(key)) is None:
                return
            self._at = at

    def _page_for(self, key: str) -> int | None:
        count = len(self._pages)
        if not editions.of(self._door.call).has_more_scores:
            return None
        if key in _STEPS:
            return (self._at + _STEPS[key]) % count
        others = ((self._at + step) % count for step in range(1, count))
        return next((at for at in others if self._pages[at].tab == key), None)

    def _buttons(self) -> list[Hotspot]:
        buttons, column = [], 2
        for key, name in _TABS.items():
            buttons.append(Hotspot.at(column, _TABS_ROW, key, width := len(f" {key} {name} ")))
            column += width + 2
        return buttons

    def _draw(self) -> None:
        door, page = self._door, self._pages[self._at]
        door.clear()
        page.draw()
        if not door.call.ansi:
            door.write("\n" + "".join(f"  ({key}) {name}" for key, name in _TABS.items()) + "\n")
            return
        for (key, name), button in zip(_TABS.items(), self._buttons(), strict=True):
            ink, paper = (
                (Colour.WHITE, Colour.RED) if key == page.tab else (Colour.GREY, Colour.BLUE)
            )
            door.paint(
                [
                    Stroke(button.row, button.column, f" {key}", Colour.YELLOW, paper),
                    Stroke(button.row, button.column + 2, f" {name} ", ink, paper),
                ]
            )
        door.move_to(0, _TABS_ROW + 1)
