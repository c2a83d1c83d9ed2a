"""Places on a screen, in its cells of 8x14 pixels."""

from typing import NamedTuple

Cell = tuple[int, int]  # column, row


class Box(NamedTuple):
    column: int
    row: int
    width: int
    height: int

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.column < self.width and 0 <= cell[1] - self.row < self.height

    def centred(self, text: str) -> int:
        """The column where `text` starts."""
        return self.column + (self.width - len(text)) // 2


def check_cells(**counts: object) -> None:
    for name, count in counts.items():
        if not hasattr(count, "__index__"):
            raise TypeError(f"{name} must be a whole number of cells, not {count!r}")
