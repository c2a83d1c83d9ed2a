"""Picking cards: by click, by drag, with the cursor, or by row and column."""

from collections.abc import Callable

from games.montecarlo import sounds
from games.montecarlo.rules import SIDE, SIZE, Pair, Table
from games.montecarlo.scene import Mark, standing_message
from games.montecarlo.stage import Choice, Drag, Stage

_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_LINE_NUMBERS = {str(line + 1): line for line in range(SIDE)}


class Hand:
    def __init__(
        self, stage: Stage, table: Callable[[], Table], remove: Callable[[Pair], None]
    ) -> None:
        self._stage, self._scene, self._table, self._remove = stage, stage.scene, table, remove
        self._selected: int | None = None
        self._cursor = SIZE // 2

    def obey(self, choice: Choice) -> bool:
        """Act on a choice if it is about picking cards, and say whether it was."""
        scene, clicked = self._scene, self._stage.clicked
        row, scene.typed_row = scene.typed_row, None
        if clicked:
            scene.cursor, scene.shows_numbers = None, False
        if pair := self._stage.hinted_pair(choice):
            self._take(*pair)
        elif isinstance(choice, Drag):
            self.drop()
            self._match(choice.source, choice.target)
        elif isinstance(choice, int):
            self._pick(choice)
        elif choice in ("space", "enter"):
            scene.cursor = self._cursor
            self._pick(self._cursor)
        elif choice in _ARROWS:
            (row, column), (down, across) = divmod(self._cursor, SIDE), _ARROWS[choice]
            scene.cursor = self._cursor = (row + down) % SIDE * SIDE + (column + across) % SIDE
        elif choice in _LINE_NUMBERS and row is None:
            scene.typed_row = _LINE_NUMBERS[choice]
        elif choice in _LINE_NUMBERS and row is not None:
            self._pick(row * SIDE + _LINE_NUMBERS[choice])
        else:
            return False
        scene.shows_numbers = not clicked
        return True

    def drop(self) -> None:
        self._selected, self._scene.marks = None, {}
        self._scene.message = standing_message(self._table())

    def _select(self, place: int) -> None:
        self._selected, self._scene.marks = place, {place: Mark.SELECTED}

    def _pick(self, place: int) -> None:
        first, self._cursor = self._selected, place
        if self._scene.cursor is not None:
            self._scene.cursor = place
        self.drop()
        if self._table().tableau[place] is None:
            return
        if first is None:
            self._select(place)
        elif first != place:
            self._match(first, place, keeps_second=not self._scene.is_first_edition)
            return
        self._stage.play(sounds.SELECT)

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
                self._select(second)
            # Picking a card of another rank is usually a change of mind, not a mistake.
            self._stage.play(sounds.SELECT if keeps_second and not is_same_rank else sounds.ILLEGAL)

    def _take(self, first: int, second: int) -> None:
        self.drop()
        self._remove((min(first, second), max(first, second)))
