"""Blocks of 10x5 tiles, named by their content, so that a terminal can keep them between calls.

Naming each tile would cost almost as much as sending it. A block is the size of a card.
"""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol

BLOCK_COLUMNS, BLOCK_ROWS = 10, 5
NAME_BYTES = 8


class BlockStore(Protocol):
    """Where a terminal keeps blocks. A block is its tiles joined, row by row."""

    @property
    def is_empty(self) -> bool: ...

    def find(self, name: bytes) -> bytes | None:
        """A block whose content gives that name, if there is one."""

    def keep(self, block: bytes) -> None: ...


def name_of(block: bytes) -> bytes:
    return hashlib.sha256(block).digest()[:NAME_BYTES]


@lru_cache(maxsize=4)
def layout(rows: int, columns: int) -> list[list[int]]:
    """The cells of each block. Those at the right and at the bottom may be smaller."""
    return [
        [
            row * columns + column
            for row in range(top, min(top + BLOCK_ROWS, rows))
            for column in range(left, min(left + BLOCK_COLUMNS, columns))
        ]
        for top in range(0, rows, BLOCK_ROWS)
        for left in range(0, columns, BLOCK_COLUMNS)
    ]


def block_of(tiles: list[bytes], cells: Iterable[int]) -> bytes:
    return b"".join(tiles[cell] for cell in cells)
