"""Picking cards: by click, by drag, with the cursor, or by row and column."""

from collections.abc import Callable

from games.kit.local import Drag
from games.montecarlo import sounds
from games.montecarlo.rules import SIDE, SIZE, Pair, Table
from games.montecarlo.scene import standing_message
from games.montecarlo.screen import Choice, Screen

_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_LINE_NUMBERS = {str(line + 1): line for line in range(SIDE)}


class Hand:
    def __init__(
        self, screen: Screen, table: Callable[[], Table], remove: Callable[[Pair], None]
    ) -> None:
        self._screen, self._scene, self._table, self._remove = screen, screen.scene, table, remove
        self._cursor = SIZE // 2

    def obey(self, choice: Choice) -> bool:
        """Act on a choice if it is about picking cards, and say whether it was."""
        scene, stage = self._scene, self._screen.stage
        row, scene.typed_row, clicked = scene.typed_row, None, stage.clicked
        if clicked:
            stage.focus, scene.shows_numbers = None, False
        if pair := self._screen.hinted_pair(choice):
            self._take(*pair)
        elif isinstance(choice, Drag):
            self.drop()
            self._match(int(choice.source), int(choice.target))
        elif isinstance(choice, int):
            self._pick(choice)
        elif choice in ("space", "enter"):
            stage.focus = self._cursor
            self._pick(self._cursor)
        elif choice in _ARROWS:
            (row, column), (down, across) = divmod(self._cursor, SIDE), _ARROWS[choice]
            stage.focus = self._cursor = (row + down) % SIDE * SIDE + (column + across) % SIDE
        elif choice in _LINE_NUMBERS and row is None:
            scene.typed_row = _LINE_NUMBERS[choice]
        elif choice in _LINE_NUMBERS and row is not None:
            self._pick(row * SIDE + _LINE_NUMBERS[choice])
        else:
            return False
        scene.shows_numbers = not clicked
        return True

    def drop(self) -> None:
        self._scene.selected = self._scene.hinted = None
        self._scene.message = standing_message(self._table())

    def _pick(self, place: int) -> None:
        first, self._cursor = self._scene.selected, place
        if self._screen.stage.focus is not None:
            self._screen.stage.focus = place
        self.drop()
        if self._table().tableau[place] is None:
            return
        if first is None:
            self._scene.selected = place
        elif first != place:
            self._match(first, place, keeps_second=self._screen.edition.selects_second_card)
            return
        self._screen.play(sounds.SELECT)

    def _match(self, first: int, second: int, keeps_second: bool = False) -> None:
        table = self._table()
        one, other = table.tableau[first], table.tableau[second]
        if table.is_pair(first, second):
            self._take(first, second)
        elif one and other:
            is_same_rank = one.rank == other.rank
            reason = "do not touch" if is_same_rank else "are not of the same rank"
            self._scene.message = f"Those cards {reason}."
            if keeps_second:
                self._scene.selected = second
            # Picking a card of another rank is usually a change of mind, not a mistake.
            is_mistake = is_same_rank or not keeps_second
            self._screen.play(sounds.ILLEGAL if is_mistake else sounds.SELECT)

    def _take(self, first: int, second: int) -> None:
        self.drop()
        self._remove((min(first, second), max(first, second)))
