"""The show after a win, in mode 3. Without colour there are only the cards."""

from games.kit.ansi import COLUMNS, ROWS, Colour
from games.kit.cards import SUITS, Card
from games.kit.local import TextScreen
from games.montecarlo import fireworks, text_art
from games.montecarlo.fireworks import HORIZON_ROW
from games.montecarlo.scene import Celebration

_FLAMES = {"H": Colour.LIGHT_RED, "S": Colour.LIGHT_CYAN, "C": Colour.LIGHT_GREEN}
_FLAMES |= {"D": Colour.YELLOW, "gold": Colour.YELLOW, "blue": Colour.LIGHT_MAGENTA}
_CASINO_COLUMN = 47


def draw(now: Celebration, in_colour: bool, screen: TextScreen) -> None:
    if in_colour:
        for firework in fireworks.in_the_sky(now):
            _draw_firework(screen, *firework)
        if now.is_lavish:
            _draw_harbour(screen)
    for letter, column, row in fireworks.letter_cards(now):
        if not letter:
            continue
        lines, ink = ["╔═════╗", f"║  {letter}  ║", "║     ║", "╚═════╝"], Colour.BLACK
        if in_colour:
            lines = list(text_art.LETTERS[letter])
            ink = Colour.RED if Card(1, fireworks.LETTERS[letter]).is_red else Colour.BLACK
            screen.text(column + 1, row + 4, "▀" * 7, Colour.GREY)
        for down, line in enumerate(lines, 1):
            screen.text(column + 1, row + down, line, ink, Colour.GREY)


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
    for spark in fireworks.sparks(kind, age):
        if not spark.trail:
            place = column + round(spark.x / 8), row + round(spark.y / 14)
            screen.text(*place, mark if age < 16 else "·", ink)
