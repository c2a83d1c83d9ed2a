"""The game's own pictures, each as widgets or a drawing for both views."""

from collections.abc import Iterator, Sequence
from functools import partial

from games.kit.cards import Card
from games.kit.local import (
    Box,
    Canvas,
    CardSpot,
    Colour,
    Drawing,
    Label,
    Paint,
    Plaque,
    Stage,
    TextScreen,
    Widget,
    sprite,
)
from games.montecarlo import text_art
from games.montecarlo.rules import SIDE, WINNING_SCORE
from games.montecarlo.statistics import Result

CREDITS = "An independent recreation of Randy Rasa's game of 1991"
TITLE_CARDS = [Card.parse(code) for code in ("KS", "KH", "QC", "QD", "AS", "AH")]

_TEXT_SCREEN = Box(0, 0, 79, 24)
_RAIL_X = 402
_PITCH_X, _PITCH_Y = 80, 70
# Only six scan lines lie between two rows of cards, so the columns' digits are five high.
_LOW_DIGITS = (
    "...EEE... .EEEEE... ...EEE... ...EEE... .EEEEEEE.",
    "EEEEEEEE. ......EEE .EEEEEEE. EEE...... EEEEEEEEE",
    "EEEEEEEE. ......EEE ..EEEEEE. ......EEE EEEEEEEE.",
    "EEE..EEE. EEE..EEE. EEEEEEEEE .....EEE. .....EEE.",
    "EEEEEEEEE EEE...... EEEEEEEE. ......EEE EEEEEEEE.",
)


def pixels_of(box: Box) -> tuple[int, int, int, int]:
    return box.column * 8, box.row * 14, box.width * 8, box.height * 14


def title(stage: Stage, has_shades: bool) -> Iterator[Widget]:
    def paint(canvas: Canvas) -> None:
        canvas.blit(stage.pictures["title"], 0, 0)
        canvas.text(320 - 4 * len(CREDITS), 322, CREDITS, Paint.LIGHT_GREY)

    if stage.graphics:
        yield Drawing(_TEXT_SCREEN, paint)
        return
    yield Plaque(_TEXT_SCREEN, "")
    for row, line in enumerate(text_art.TITLE if has_shades else text_art.PLAIN_TITLE):
        yield Label(_TEXT_SCREEN.centred(line), row + 2, line, strong=row % 6 != 0)
    for place, card in enumerate(TITLE_CARDS):
        yield CardSpot(Box(11 + 9 * place, 15, 10, 4), card)
    yield Label(_TEXT_SCREEN.centred(CREDITS), 21, CREDITS)


def logo(stage: Stage, in_colour: bool) -> Widget:
    """In graphics, with the rail between the tableau and the buttons."""

    def paint(canvas: Canvas) -> None:
        canvas.fill(_RAIL_X, 0, 2, canvas.height, Paint.GOLD)
        canvas.fill(_RAIL_X + 2, 0, 1, canvas.height, Paint.BAIZE_SHADE)
        canvas.blit(stage.pictures["logo"], 416, 7)

    box, name = Box(51, 0, 28, 3), "♠ ♥  MONTE CARLO  ♦ ♣" if in_colour else "M O N T E   C A R L O"
    return Drawing(box, paint) if stage.graphics else Plaque(box, name)


def draw_numbers(canvas: Canvas, typed_row: int | None) -> None:
    """The rows' are on the rail. The columns' are under the first row, or the one that is typed."""
    gap_y = min((typed_row or 0) + 1, SIDE - 1) * _PITCH_Y - 3
    for line in range(SIDE):
        y, is_lit = line * _PITCH_Y + 28, line == typed_row
        canvas.fill(_RAIL_X - 5, y, 11, 14, Paint.YELLOW if is_lit else Paint.BLACK)
        canvas.text(_RAIL_X - 3, y, str(line + 1), Paint.BLACK if is_lit else Paint.YELLOW)
        x = line * _PITCH_X + _PITCH_X // 2
        canvas.fill(x - 9, gap_y, 19, 6, Paint.BLACK)
        canvas.blit(sprite(_LOW_DIGITS[line]), x - 4, gap_y)


def light_digit(screen: TextScreen, row: int, digit: str) -> None:
    screen.text(0, row, digit, Colour.BLACK, Colour.GREY)


def trophy(stage: Stage, box: Box, has_shades: bool) -> Iterator[Widget]:
    def paint(canvas: Canvas) -> None:
        x, y, width, height = pixels_of(box)
        canvas.fill(x, y, width, height, Paint.NAVY)
        canvas.outline(x, y, width, height, Paint.BLACK, Paint.WHITE)
        canvas.blit(stage.pictures["trophy"], x + (width - 96) // 2, y + (height - 70) // 2)

    if stage.graphics:
        yield Drawing(box, paint)
        return
    for row, line in enumerate(text_art.TROPHY if has_shades else text_art.PLAIN_TROPHY, box.row):
        yield Label(box.centred(line), row, line, strong=True)


def chart(box: Box, results: Sequence[Result], in_colour: bool, has_shades: bool) -> Drawing:
    """A bar for each score, two cells apart."""
    in_text = partial(_write_chart, box, results, in_colour, "█▄" if has_shades else "|.")
    return Drawing(box, partial(_paint_chart, box, results), in_text)


def _paint_chart(box: Box, results: Sequence[Result], canvas: Canvas) -> None:
    x, y, width, height = pixels_of(box)
    tallest, floor = height - 8, y + height - 2
    canvas.fill(x - 2, y, width + 4, height, Paint.NAVY)
    canvas.outline(x - 2, y, width + 4, height, Paint.BLACK, Paint.WHITE)
    for quarter in range(1, 5):
        canvas.fill(x, floor - tallest * quarter // 4, width, 1, Paint.BLUE)
    for place, result in enumerate(results):
        bar = max(tallest * result.score // WINNING_SCORE, 1)
        colour = Paint.YELLOW if result.is_win else Paint.SKY
        canvas.fill(x + 16 * place + 2, floor - bar, 12, bar, colour)


def _write_chart(
    box: Box, results: Sequence[Result], in_colour: bool, blocks: str, screen: TextScreen
) -> None:
    inks = (Colour.LIGHT_CYAN, Colour.YELLOW) if in_colour else (Colour.GREY, Colour.WHITE)
    for row in range(box.row, box.row + box.height):
        screen.text(box.column, row, " " * box.width, Colour.GREY, Colour.BLACK)
    for place, result in enumerate(results):
        wholes, halves = divmod(max(2 * box.height * result.score // WINNING_SCORE, 1), 2)
        for up, block in enumerate(blocks[0] * wholes + blocks[1] * halves, 1):
            row = box.row + box.height - up
            screen.text(box.column + 2 * place, row, block, inks[result.is_win])
