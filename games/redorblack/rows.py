"""Where a coup's cards and totals go, and the light on the row that wins."""

from typing import NamedTuple

from games.kit.ansi import COLUMNS
from games.kit.door import Colour, Stroke
from games.redorblack import faces
from games.redorblack.rules import Row, spots
from games.redorblack.sprites import Pen, Sprite, placed, plain

LEFT = 17
HEIGHT = faces.HEIGHT + 1  # The last row is for the totals.

_ROOM = COLUMNS + 1 - LEFT
_NARROWEST_STEP = 4  # It leaves an edge, a ten and its suit in sight.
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


def lay(cards: Row, top: int, cloth: Colour, has_suits: bool) -> LaidRow:
    """Cards keep their size. Those of a long row overlap, and a very long one is fanned."""
    step = min(faces.WIDTH + 1, (_ROOM - faces.WIDTH) // (len(cards) - 1))
    is_fanned = step < _NARROWEST_STEP
    row, column = LaidRow(top, [], []), LEFT
    pen = (Colour.BLACK, Colour.LIGHT_GREEN) if cloth is Colour.GREEN else (Colour.GREY, cloth)
    for count, card in enumerate(cards, start=1):
        if is_fanned:
            face = faces.fanned_face(card)
        elif step <= faces.WIDTH and count > 1:
            face = faces.covered_face(card, has_suits)
        else:
            face = faces.full_face(card, has_suits)
        row.cards.append(placed(face, top, column))
        # Under a fan there is room for one total, so it counts up in place.
        under = LEFT if is_fanned else column + (step - 2) // 2
        row.totals.append(Stroke(top + faces.HEIGHT, under, str(spots(cards[:count])), *pen))
        column += 1 + len(card.index_text) if is_fanned else step
    return row


def band(row: LaidRow, words: str, pen: Pen) -> Sprite:
    """A light under the row, in place of its totals."""
    under, middle = row.top + faces.HEIGHT, max(LEFT + 1, (LEFT + row.right - len(words)) // 2)
    return [Stroke(under, LEFT, "", *pen), Stroke(under, middle, words, *pen)]


def large_total(row: LaidRow, pen: Pen) -> Sprite:
    """Nothing if there is no room beside the row."""
    lines = [" ".join(_DIGITS[digit][line] for digit in row.totals[-1].text) for line in range(3)]
    if row.right + 1 + len(lines[0]) > COLUMNS:
        return []
    return placed(plain(lines, pen), row.top + 1, row.right + 2)
