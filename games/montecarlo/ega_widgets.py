"""Buttons and dialogs in mode 10h."""

from collections.abc import Callable

from games.kit.cards import Card
from games.kit.local.canvas import CELL_HEIGHT, CELL_WIDTH, Canvas, Pixels
from games.kit.local.widgets import Box, Button, Label, Panel, split_key
from games.montecarlo.palette import Paint
from games.montecarlo.rules import WINNING_SCORE
from games.montecarlo.scene import CardPicture, Chart, Scene, Swatch, Trophy, Widget

PITCH_X, PITCH_Y = 80, 70  # the size of a place on the tableau
CARD_X, CARD_Y = 4, 3  # where the card lies in it


def pixels_of(box: Box) -> tuple[int, int, int, int]:
    return box.column * 8, box.row * CELL_HEIGHT, box.width * 8, box.height * CELL_HEIGHT


class WidgetPainter:
    def __init__(self, canvas: Canvas, card: Callable[[Card | str], Pixels], trophy: Pixels):
        self._canvas, self._card, self._trophy = canvas, card, trophy

    def ring(self, x: int, y: int, colour: Paint, corners_only: bool = False) -> None:
        """Draw a ring round the card whose place starts at x, y."""
        fill = self._canvas.fill
        across, down = (14, 10) if corners_only else (38, 33)
        for left in (2, PITCH_X - 2 - across):
            for top in (1, PITCH_Y - 3):
                fill(x + left, y + top, across, 2, colour)
        for left in (1, PITCH_X - 4):
            for top in (2, PITCH_Y - 2 - down):
                fill(x + left, y + top, 3, down, colour)

    def centre(self, box: Box, text: str, colour: Paint) -> None:
        self._canvas.text(box.centred(text) * CELL_WIDTH, box.row * CELL_HEIGHT, text, colour)

    def _keyed_text(self, x: int, y: int, marked: str, colour: Paint) -> None:
        text, key = split_key(marked)
        self._canvas.text(x, y, text, colour)
        if key is not None:
            self._canvas.text(x + 8 * key, y, text[key], Paint.MAROON)
            self._canvas.fill(x + 8 * key, y + 12, 7, 1, Paint.MAROON)

    def _bevel(self, x: int, y: int, width: int, height: int, sunken: bool) -> None:
        light, dark = Paint.WHITE, Paint.DARK_GREY
        canvas = self._canvas
        canvas.fill(x, y, width, height, Paint.LIGHT_GREY)
        canvas.outline(x, y, width, height, Paint.BLACK, Paint.BLACK)
        for inset in (1, 2):
            edges = (dark, Paint.LIGHT_GREY) if sunken else (light, dark)
            canvas.outline(x + inset, y + inset, width - 2 * inset, height - 2 * inset, *edges)

    def button(self, button: Button, pressed: bool, focused: bool) -> None:
        x, y, width, height = pixels_of(button.box)
        sunken = button.chosen or pressed
        self._bevel(x + 1, y + 2, width - 3, height - 3, sunken)
        if button.chosen:
            self._canvas.fill(x + 4, y + 5, width - 9, height - 9, Paint.YELLOW)
        if focused:
            for grow in (0, 1):
                edge = x - grow, y + 1, width - 1 + 2 * grow, height - 1
                self._canvas.outline(*edge, Paint.NAVY, Paint.NAVY)
        left = x + (width - 8 * len(split_key(button.text)[0])) // 2
        self._keyed_text(left + sunken, y + 7 + sunken, button.text, Paint.BLACK)

    def draw(self, widget: Widget, scene: Scene, felt: Pixels) -> None:
        canvas = self._canvas
        if isinstance(widget, Label):
            colour = Paint.NAVY if widget.strong else Paint.BLACK
            y = widget.row * CELL_HEIGHT + 7 * widget.beside_button
            self._keyed_text(widget.column * CELL_WIDTH, y, widget.text, colour)
            return
        x, y, width, height = pixels_of(widget.box)
        match widget:
            case Button():
                pressed, focused = (widget.action == it for it in (scene.pressed, scene.focus))
                self.button(widget, pressed, focused)
            case Panel():
                canvas.fill(x + 8, y + 6, width, height, Paint.BLACK)
                self._bevel(x, y - 5, width, height + 5, sunken=False)
                canvas.fill(x + 4, y - 1, width - 8, CELL_HEIGHT + 2, Paint.NAVY)
                self.centre(widget.box, widget.title, Paint.WHITE)
            case CardPicture():
                canvas.blit(self._card(widget.shows), x + CARD_X, y + CARD_Y)
                if widget.chosen or (widget.action and widget.action == scene.pressed):
                    self.ring(x, y, Paint.YELLOW)
                if widget.action and widget.action == scene.focus:
                    self.ring(x, y, Paint.NAVY, corners_only=True)
            case Swatch():
                canvas.blit(felt[: height - 3, :width], x, y + 2)
                canvas.outline(x, y + 2, width, height - 3, Paint.BLACK, Paint.WHITE)
                left = x + (width - 8 * len(widget.text)) // 2
                canvas.text(left, y + (height - CELL_HEIGHT) // 2, widget.text, Paint.WHITE)
            case Trophy():
                canvas.fill(x, y, width, height, Paint.NAVY)
                canvas.outline(x, y, width, height, Paint.BLACK, Paint.WHITE)
                canvas.blit(self._trophy, x + (width - 96) // 2, y + (height - 70) // 2)
            case Chart():
                self._draw_chart(x, y, width, height, widget.scores)

    def _draw_chart(self, x: int, y: int, width: int, height: int, scores: list[int]) -> None:
        canvas, tallest = self._canvas, height - 8
        canvas.fill(x - 2, y, width + 4, height, Paint.NAVY)
        canvas.outline(x - 2, y, width + 4, height, Paint.BLACK, Paint.WHITE)
        for quarter in range(1, 5):
            canvas.fill(x, y + height - 2 - tallest * quarter // 4, width, 1, Paint.BLUE)
        for place, score in enumerate(scores):
            bar = max(tallest * score // WINNING_SCORE, 1)
            colour = Paint.YELLOW if score == WINNING_SCORE else Paint.SKY
            canvas.fill(x + 16 * place + 2, y + height - 2 - bar, 12, bar, colour)
