"""Card faces as rows of characters. Each is one ink on one paper, which keeps a deal short."""

from games.kit.cards import Card

Face = list[str]

# The three rows between the indices; `*` is a pip. The margins keep black ink off a black table.
_PICTURES = {
    2: ("   *   ", "       ", "   *   "),
    3: ("   *   ", "   *   ", "   *   "),
    4: ("  * *  ", "       ", "  * *  "),
    5: ("  * *  ", "   *   ", "  * *  "),
    6: ("  * *  ", "  * *  ", "  * *  "),
    7: ("  * *  ", " * * * ", "  * *  "),
    8: (" * * * ", "  * *  ", " * * * "),
    9: (" * * * ", " * * * ", " * * * "),
    10: (" * * * ", " ** ** ", " * * * "),
    11: (" ▄▄▄▄▄ ", " █▌*▐█ ", "  ▀█▀  "),  # a shield, a tiara and a crown
    12: (" ▄ █ ▄ ", " ▐█*█▌ ", "  ▀▀▀  "),
    13: (" █▄█▄█ ", " ██*██ ", " ▀▀▀▀▀ "),
}
_ACES = {
    "H": (" ▄█▄█▄ ", " ▀███▀ ", "   ▀   "),
    "D": ("  ▄█▄  ", " ▀███▀ ", "   ▀   "),
    "S": ("  ▄█▄  ", " █████ ", "  ▄█▄  "),
    "C": ("  ▐█▌  ", " ██▄██ ", "  ▄█▄  "),
}


def full_face(card: Card) -> Face:
    picture = _ACES[card.suit] if card.rank == 1 else _PICTURES[card.rank]
    return [
        f" {card.index_text + card.symbol:<6}",
        *(line.replace("*", card.symbol) for line in picture),
        f"{card.symbol + card.index_text:>6} ",
    ]


def small_face(card: Card) -> Face:
    return [f" {text:<3}" for text in (card.index_text, card.symbol, "")]


def fanned_face(card: Card) -> Face:
    """The edge of a card that the next one covers."""
    width = len(card.index_text)
    return [f"│{text:{width}}" for text in (card.index_text, card.symbol, "")]
