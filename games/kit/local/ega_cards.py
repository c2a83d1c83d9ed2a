"""Cards among widgets in mode 10h. They keep to the 8x14 grid, which makes them cheap on a line."""

from collections.abc import Mapping

from games.kit.cards import Card
from games.kit.local import lcd
from games.kit.local.canvas import CELL_HEIGHT, CELL_WIDTH, TRANSPARENT, Canvas, Pixels
from games.kit.local.card_art import BACK_PREFIX, CARD_SHAPE
from games.kit.local.palette import Paint
from games.kit.local.widgets import CARD_COLUMNS, CARD_ROWS, BackSample, Box, CardSpot

_PITCH_X, _PITCH_Y = CARD_COLUMNS * CELL_WIDTH, CARD_ROWS * CELL_HEIGHT
CARD_X, CARD_Y = 4, 3  # where a card lies in its spot
_HEIGHT, _WIDTH = CARD_SHAPE
_PORTRAIT = slice(3, -3), slice(13, 59)  # the rows and columns of a court card's picture


def _corner(box: Box) -> tuple[int, int]:
    return box.column * CELL_WIDTH, box.row * CELL_HEIGHT


def _lit(card: Pixels, paper: Paint, is_court: bool) -> Pixels:
    """Light marks on dark paper, which tell on an amber or green monitor too. A tint would not."""
    lit = card.copy()
    for plain, shown in (Paint.WHITE, paper), (Paint.BLACK, Paint.WHITE), (Paint.RED, Paint.YELLOW):
        lit[card == plain] = shown
    if is_court:
        lit[_PORTRAIT] = card[_PORTRAIT]
    return lit


class EgaCards:
    def __init__(self, canvas: Canvas, pictures: Mapping[str, Pixels], is_lcd: bool) -> None:
        self._canvas, self._pictures, self._is_lcd = canvas, pictures, is_lcd
        self.backs = [n.removeprefix(BACK_PREFIX) for n in pictures if n.startswith(BACK_PREFIX)]
        self._made: dict[tuple[Card | str, Paint | None, bool], Pixels] = {}

    def spot(self, spot: CardSpot, back: str, has_focus: bool, has_shadow: bool) -> None:
        x, y = _corner(spot.box)
        light = Paint.NAVY if spot.selected else Paint.MAROON if spot.hinted else None
        if spot.card:
            picture = self._picture(back if spot.face_down else spot.card, light, has_shadow)
            self._canvas.blit(picture, x, y, x + spot.box.width * CELL_WIDTH)
        elif spot.outlined:
            self._canvas.outline(x + CARD_X, y + CARD_Y, _WIDTH, _HEIGHT, Paint.GOLD)
        if has_focus:
            self._cursor(x, y, light is not None)

    def sample(self, sample: BackSample, is_pressed: bool, has_focus: bool) -> None:
        x, y = _corner(sample.box)
        self._canvas.blit(self._picture(sample.design, None, False), x, y)
        if sample.chosen or is_pressed:
            self._ring(x, y, Paint.YELLOW)
        if has_focus:
            self._ring(x, y, Paint.NAVY, corners_only=True)

    def _picture(self, shows: Card | str, light: Paint | None, has_shadow: bool) -> Pixels:
        """A card's face, or the back of that name, in a picture as large as its spot."""
        import numpy as np

        if (key := (shows, light, has_shadow)) not in self._made:
            card = self._plain(shows)
            if light is not None and self._is_lcd:
                card = lcd.negative(card)
            elif light is not None:
                card = _lit(card, light, isinstance(shows, Card) and shows.rank > 10)
            picture = self._made[key] = np.full((_PITCH_Y, _PITCH_X), TRANSPARENT, np.uint8)
            solid = card != TRANSPARENT
            if has_shadow:
                picture[CARD_Y + 1 :, CARD_X + 2 :][:_HEIGHT, :_WIDTH][solid] = Paint.BAIZE_SHADE
            np.copyto(picture[CARD_Y:, CARD_X:][:_HEIGHT, :_WIDTH], card, where=solid)
        return self._made[key]

    def _plain(self, shows: Card | str) -> Pixels:
        if isinstance(shows, str):
            return self._pictures[BACK_PREFIX + (shows if shows in self.backs else self.backs[0])]
        face = self._pictures[str(shows)]
        return lcd.hollowed(face, shows.rank > 10) if self._is_lcd and shows.is_red else face

    def _cursor(self, x: int, y: int, is_on_lit_card: bool) -> None:
        if not self._is_lcd:
            self._ring(x, y, Paint.YELLOW)
            return
        # In grey it is a heavy frame on the card itself, inside a white one that shows on a gap.
        self._ring(x, y, Paint.WHITE)
        colour = Paint.WHITE if is_on_lit_card else Paint.BLACK
        for inset in range(3):
            size = _WIDTH - 2 * inset, _HEIGHT - 2 * inset
            self._canvas.outline(x + CARD_X + inset, y + CARD_Y + inset, *size, colour)

    def _ring(self, x: int, y: int, colour: Paint, corners_only: bool = False) -> None:
        fill = self._canvas.fill
        across, down = (14, 10) if corners_only else (38, 33)
        for left in (2, _PITCH_X - 2 - across):
            for top in (1, _PITCH_Y - 3):
                fill(x + left, y + top, across, 2, colour)
        for left in (1, _PITCH_X - 4):
            for top in (2, _PITCH_Y - 2 - down):
                fill(x + left, y + top, 3, down, colour)
