"""Where a coup's cards and totals go, and the light on the row that wins."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from games.kit.ansi import COLUMNS
from games.kit.cards import Card
from games.kit.door import Colour, Stroke
from games.redorblack.faces import fanned_face, full_face, short_face, small_face
from games.redorblack.rules import Coup, Row, spots
from games.redorblack.sprites import Sprite, placed, plain

LEFT = 17
HEIGHT = 6  # five rows of card, and one for the totals

_FULL_CARDS_A_ROW, _SMALL_CARDS_A_ROW = 8, 12
_DIGITS = {
    "0": ("█▀█", "█ █", "▀▀▀"),
    "1": ("▄█ ", " █ ", "▀▀▀"),
    "2": ("▀▀█", "█▀▀", "▀▀▀"),
    "3": ("▀▀█", " ▀█", "▀▀▀"),
    "4": ("█ █", "▀▀█", "  ▀"),
    "5": ("█▀▀", "▀▀█", "▀▀▀"),
    "6": ("█▀▀", "█▀█", "▀▀▀"),
    "7": ("▀▀█", "  █", "  ▀"),
    "8": ("█▀█", "█▀█", "▀▀▀"),
    "9": ("█▀█", "▀▀█", "▀▀▀"),
}

Face = Callable[[Card], Sprite]


class LaidRow(NamedTuple):
    top: int
    cards: list[Sprite]
    totals: list[Stroke]  # one under each card, of the row so far

    @property
    def picture(self) -> Sprite:
        pairs = zip(self.cards, self.totals, strict=True)
        return [stroke for card, total in pairs for stroke in (*card, total)]

    @property
    def right(self) -> int:
        """The first column after the cards."""
        return max(it.column + len(it.text) for it in self.cards[-1])


def layouts(
    coup: Coup, tops: tuple[int, int], cloth: Colour, has_suits: bool
) -> Iterator[list[LaidRow]]:
    """Ways to lay the coup out, each in fewer bytes than the last. The longer row shrinks first."""
    sizes = [_sizes(len(cards), has_suits) for cards in coup]
    longer = int(len(coup.red) >= len(coup.black))
    for step in range(5):
        steps = [(step + (index == longer)) // 2 for index in (0, 1)]
        yield [
            _lay(cards, faces[min(smaller, len(faces) - 1)], top, cloth)
            for cards, faces, smaller, top in zip(coup, sizes, steps, tops, strict=True)
        ]


def _sizes(count: int, has_suits: bool) -> list[Face]:
    if count > _FULL_CARDS_A_ROW:
        return [small_face if count <= _SMALL_CARDS_A_ROW else fanned_face]
    return [*(partial(face, has_suits=has_suits) for face in (full_face, short_face)), small_face]


def _lay(cards: Row, face: Face, top: int, cloth: Colour) -> LaidRow:
    row, column, bottom = LaidRow(top, [], []), LEFT, top + HEIGHT - 1
    # A bright tag takes fewer bytes to change to from a white card than plain baize does.
    pen = (Colour.BLACK, Colour.LIGHT_GREEN) if cloth is Colour.GREEN else (Colour.GREY, cloth)
    for count, card in enumerate(cards, start=1):
        sprite = face(card)
        height, width = sprite[-1].row + 1, sprite[-1].column + len(sprite[-1].text)
        row.cards.append(placed(sprite, bottom - height, column))
        # Under a fan there is room for one total, so it counts up in place.
        under = LEFT if face is fanned_face else column + (width - 1) // 2
        row.totals.append(Stroke(bottom, under, str(spots(cards[:count])), *pen))
        column += width + (face is not fanned_face)
    return row


def band(row: LaidRow, name: str) -> Sprite:
    """The light under the winning row."""
    under, words = row.top + HEIGHT - 1, f"{name.upper()} WINS WITH {row.totals[-1].text}"
    middle = (LEFT + row.right - len(words)) // 2
    return [
        Stroke(under, column, text, Colour.BLACK, Colour.YELLOW)
        for column, text in ((LEFT, ""), (middle, words))
    ]


def large_total(row: LaidRow, cloth: Colour) -> Sprite:
    """Nothing if there is no room beside the row."""
    lines = [" ".join(_DIGITS[digit][line] for digit in row.totals[-1].text) for line in range(3)]
    if row.right + 1 + len(lines[0]) > COLUMNS:
        return []
    return placed(plain(lines, (Colour.YELLOW, cloth)), row.top + 1, row.right + 2)
