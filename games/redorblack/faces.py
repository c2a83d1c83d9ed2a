"""The cards' faces. A terminal that has no white background shows them on grey."""

from games.kit.cards import Card
from games.kit.door import Colour
from games.redorblack.sprites import Pen, Sprite, coloured, placed, plain

WIDTH, HEIGHT = 7, 5
PAPER = Colour.WHITE
_EDGE = Colour.BLACK, PAPER

# The three rows between the indices; `*` is a pip.
_PIPS = {
    2: ("   *   ", "       ", "   *   "),
    3: ("   *   ", "   *   ", "   *   "),
    4: ("  * *  ", "       ", "  * *  "),
    5: ("  * *  ", "   *   ", "  * *  "),
    6: ("  * *  ", "  * *  ", "  * *  "),
    7: ("  * *  ", " * * * ", "  * *  "),
    8: (" * * * ", "  * *  ", " * * * "),
    9: (" * * * ", " * * * ", " * * * "),
    10: (" * * * ", " ** ** ", " * * * "),
}
_BIG_PIPS = {
    "H": (" ▄█▄█▄ ", " ▀███▀ ", "   ▀   "),
    "D": ("  ▄█▄  ", " ▀███▀ ", "   ▀   "),
    "S": ("  ▄█▄  ", " █████ ", "  ▄█▄  "),
    "C": ("  ▐█▌  ", " ██▄██ ", "  ▄█▄  "),
}
# Each row, then its pens: the suit's ink, gold, hair, lips, the robe, and its gold.
# `#` is the rank.
_COURTS = {
    11: (
        (" #*    ", "iiiiiii"),
        (" ▄███▄▀", "eeeeeee"),
        (" █o o█ ", "hhhhhhh"),
        (" ▀ ─ ▀ ", "hhhhhhh"),
        ("▐█▄█▄█▌", "eerrree"),
    ),
    12: (
        (" #*    ", "iiiiiii"),
        (" ▐▄█▄▌ ", "ggggggg"),
        (" █ô ô█ ", "hhhhhhh"),
        ("▐█▄■▄█▌", "hhhlhhh"),
        (" █▄▄▄█ ", "eerrree"),
    ),
    13: (
        (" #*    ", "iiiiiii"),
        (" █▄█▄█ ", "ggggggg"),
        (" ▒ò ó▒ ", "hhhhhhh"),
        (" ▒▒≈▒▒ ", "hhhhhhh"),
        ("▐▄▄▄▄▄▌", "errrrre"),
    ),
}


def _pen(card: Card) -> Pen:
    return Colour.RED if card.is_red else Colour.BLACK, PAPER


def full_face(card: Card, has_suits: bool = True) -> Sprite:
    """Where suits are shown as letters, one big pip takes the place of the small ones."""
    if card.rank in _COURTS:
        return _court(card)
    picture = _PIPS[card.rank] if has_suits and card.rank in _PIPS else _BIG_PIPS[card.suit]
    lines = [
        f" {card.index_text + card.symbol:<6}",
        *(line.replace("*", card.symbol) for line in picture),
        f"{card.symbol + card.index_text:>6} ",
    ]
    return plain(lines, _pen(card))


def _court(card: Card) -> Sprite:
    robe = Colour.RED if card.is_red else Colour.BLUE
    pens = {
        "i": _pen(card),
        "g": (Colour.BROWN, PAPER),
        "h": (Colour.RED if card.is_red and card.rank == 12 else Colour.BLACK, PAPER),
        "l": (Colour.RED, PAPER),
        "e": (robe, PAPER),
        "r": (robe, Colour.YELLOW),
    }
    lines, masks = zip(*_COURTS[card.rank], strict=True)
    marks = str.maketrans("#*", card.index_text + card.symbol)
    return coloured([line.translate(marks) for line in lines], masks, pens)


def covered_face(card: Card, has_suits: bool) -> Sprite:
    """With an edge, for a card that lies over the one before it."""
    face = [
        it._replace(text=it.text[1:], column=1) if not it.column else it
        for it in full_face(card, has_suits)
    ]
    return plain(["│"] * HEIGHT, _EDGE) + [it for it in face if it.text]


def fanned_face(card: Card) -> Sprite:
    """All that shows of a card in a row of very many."""
    width = len(card.index_text)
    lines = [f"{text:{width}}" for text in (card.index_text, card.symbol, "", "", "")]
    return plain(["│"] * HEIGHT, _EDGE) + placed(plain(lines, _pen(card)), 0, 1)
