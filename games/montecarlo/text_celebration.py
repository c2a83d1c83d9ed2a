"""The show after a win, in mode 3. Without colour there are only the cards."""

from games.kit.ansi import COLUMNS, ROWS, Colour
from games.kit.cards import SUITS, Card
from games.kit.local.textscreen import TextScreen
from games.montecarlo import celebration, text_art
from games.montecarlo.celebration import HORIZON_ROW
from games.montecarlo.scene import Celebration
from games.montecarlo.text_cards import CardPainter

_FLAMES = {"H": Colour.LIGHT_RED, "S": Colour.LIGHT_CYAN, "C": Colour.LIGHT_GREEN}
_FLAMES |= {"D": Colour.YELLOW, "gold": Colour.YELLOW, "blue": Colour.LIGHT_MAGENTA}
_CASINO_COLUMN = 47


def draw_celebration(screen: TextScreen, cards: CardPainter, now: Celebration, back: str) -> None:
    if cards.in_colour:
        for firework in celebration.fireworks(now):
            _draw_firework(screen, *firework)
        if now.is_lavish:
            _draw_harbour(screen)
    for letter, column, row in celebration.letter_cards(now):
        if not letter:
            cards.card(back, column + 1, row + 1)
        elif cards.in_colour:
            ink = Colour.RED if Card(1, celebration.LETTERS[letter]).is_red else Colour.BLACK
            cards.slab(text_art.LETTERS[letter], ink, Colour.GREY, column + 1, row + 1, COLUMNS)
        else:
            cards.outlined([letter.center(5), " " * 5], True, column + 1, row + 1, COLUMNS)


def _draw_harbour(screen: TextScreen) -> None:
    for row in range(HORIZON_ROW, ROWS):
        waves = ("~~" + " " * (2 * (row - HORIZON_ROW) + 5)) * COLUMNS
        screen.text(0, row, waves[3 * row :], Colour.LIGHT_BLUE, Colour.BLUE)
    for row, line in enumerate(text_art.CASINO_ROOFS, HORIZON_ROW - 5):
        screen.text(_CASINO_COLUMN, row, line, Colour.GREEN)
    for row, line in enumerate(text_art.CASINO_WALLS, HORIZON_ROW - 2):
        screen.text(_CASINO_COLUMN, row, line, Colour.YELLOW, Colour.RED)


def _draw_firework(screen: TextScreen, kind: str, column: int, row: int, age: int) -> None:
    if age < 0:
        screen.text(column, row, "│", Colour.YELLOW)
        return
    mark = Card(1, kind).symbol if kind in SUITS else "♦"
    ink = Colour.WHITE if age < 3 else _FLAMES[kind]
    for spark in celebration.sparks(kind, age):
        if not spark.trail:
            place = column + round(spark.x / 8), row + round(spark.y / 14)
            screen.text(*place, mark if age < 16 else "·", ink)
