"""The 52 faces: indices, pips, aces and framed court figures on a blank card."""

from pathlib import Path

from games.kit.cards import PACK, RANKS, Card
from games.kit.local.cardfile import Picture
from games.kit.local.palette import Paint
from tools.cardart.canvas import filled, inked, paste, paste_centred, turned
from tools.cardart.grids import Grids, read_grid

CARD_SIZE = (72, 64)
COURT_SIZE = (44, 56)

# The index ends on a boundary of the screen's 8x14 tiles, so cards share its tiles on the wire.
_INDEX_RIGHT = 12
_RANK_TOP = 3
_SUIT_TOP = 16

# The top left corners of the pips. Any that starts below the middle row is turned round.
_LEFT, _CENTRE, _RIGHT = 15, 29, 43
_TOP, _MIDDLE, _BOTTOM = 5, 26, 47


def _sides(*rows: int) -> list[tuple[int, int]]:
    return [(x, y) for y in rows for x in (_LEFT, _RIGHT)]


def _centre(*rows: int) -> list[tuple[int, int]]:
    return [(_CENTRE, y) for y in rows]


_PIP_PLACES = {
    2: _centre(_TOP, _BOTTOM),
    3: _centre(_TOP, _MIDDLE, _BOTTOM),
    4: _sides(_TOP, _BOTTOM),
    5: _sides(_TOP, _BOTTOM) + _centre(_MIDDLE),
    6: _sides(_TOP, _MIDDLE, _BOTTOM),
    7: _sides(_TOP, _MIDDLE, _BOTTOM) + _centre(15),
    8: _sides(_TOP, _MIDDLE, _BOTTOM) + _centre(15, 37),
    9: _sides(_TOP, 19, 33, _BOTTOM) + _centre(_MIDDLE),
    10: _sides(_TOP, 19, 33, _BOTTOM) + _centre(12, 40),
}


def blank_card(art: Path) -> Picture:
    return read_grid(art / "blank.txt", CARD_SIZE)


def build_faces(art: Path) -> dict[str, Picture]:
    blank = blank_card(art)
    ranks, suits, pips, aces = (
        Grids(art / f"{name}.txt") for name in ("ranks", "suits", "pips", "aces")
    )
    faces = {}
    for card in PACK:
        face = faces[str(card)] = blank.copy()
        _draw_indices(face, inked(ranks[RANKS[card.rank - 1]], _ink(card)), suits[card.suit])
        if card.rank == 1:
            paste_centred(face, aces[card.suit])
        elif card.rank in _PIP_PLACES:
            _draw_pips(face, pips[card.suit], card.rank)
        else:
            _draw_court(face, read_grid(art / "courts" / f"{card}.txt", COURT_SIZE))
    return faces


def _ink(card: Card) -> Paint:
    return Paint.RED if card.is_red else Paint.BLACK


def _draw_indices(face: Picture, rank: Picture, suit: Picture) -> None:
    for view in (face, turned(face)):
        paste(view, rank, _INDEX_RIGHT - rank.shape[1], _RANK_TOP)
        paste(view, suit, _INDEX_RIGHT - suit.shape[1], _SUIT_TOP)


def _draw_pips(face: Picture, pip: Picture, count: int) -> None:
    for x, y in _PIP_PLACES[count]:
        paste(face, turned(pip) if y > _MIDDLE else pip, x, y)


def _draw_court(face: Picture, figure: Picture) -> None:
    width, height = COURT_SIZE
    paste_centred(face, filled(width + 2, height + 2, Paint.NAVY))
    paste_centred(face, filled(width, height, Paint.WHITE))
    paste_centred(face, figure)
