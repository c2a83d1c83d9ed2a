"""The scene in mode 10h. Cards and text keep to the 8x14 grid, which makes them cheap on a line."""

import numpy as np

from games.kit.cards import Card
from games.kit.local.canvas import (
    CELL_HEIGHT,
    CELL_WIDTH,
    HEIGHT,
    TRANSPARENT,
    WIDTH,
    Canvas,
    Pixels,
)
from games.kit.local.widgets import Box, Button, Label, Panel, split_key
from games.montecarlo import palette
from games.montecarlo import scene as layout
from games.montecarlo.art import BACK_PREFIX
from games.montecarlo.palette import Colour
from games.montecarlo.rules import SIDE, SIZE, WINNING_SCORE
from games.montecarlo.scene import CardPicture, Chart, Mark, Scene, Swatch, Trophy, Widget
from hal import Machine

_PITCH_X, _PITCH_Y = 80, 70
_CARD_X, _CARD_Y, _CARD_WIDTH, _CARD_HEIGHT = 4, 3, 72, 64
_TABLEAU_WIDTH = SIDE * _PITCH_X
_SPARK_COLOURS = (Colour.YELLOW, Colour.WHITE, Colour.SKY, Colour.SKIN, Colour.GOLD)


def _pixels(box: Box) -> tuple[int, int, int, int]:
    return box.column * 8, box.row * CELL_HEIGHT, box.width * 8, box.height * CELL_HEIGHT


def _corner(place: int) -> tuple[int, int]:
    return place % SIDE * _PITCH_X, place // SIDE * _PITCH_Y


def _with_shadow(card: Pixels) -> Pixels:
    """The card in its cell."""
    cell = np.full((_PITCH_Y, _PITCH_X), TRANSPARENT, np.uint8)
    solid = card != TRANSPARENT
    cell[_CARD_Y + 1 :, _CARD_X + 2 :][:_CARD_HEIGHT, :_CARD_WIDTH][solid] = Colour.FELT_SHADE
    np.copyto(cell[_CARD_Y:, _CARD_X:][:_CARD_HEIGHT, :_CARD_WIDTH], card, where=solid)
    return cell


class EgaView:
    grid = layout.GRAPHICS_GRID
    mouse_units_a_row = CELL_HEIGHT

    def __init__(self, pc: Machine, pictures: dict[str, Pixels], lcd: bool) -> None:
        self._canvas, self._pictures, self._lcd = Canvas(pc), pictures, lcd
        self.backs = [n.removeprefix(BACK_PREFIX) for n in pictures if n.startswith(BACK_PREFIX)]
        self._cells: dict[str, Pixels] = {}
        self._furniture: tuple[object, Pixels] | None = None

    def draw(self, scene: Scene) -> None:
        canvas = self._canvas
        if scene.is_blank:
            canvas.set_palette([0] * 16)
            return
        if scene.is_title:
            canvas.blit(self._pictures["title"], 0, 0)
            self._centre(Box(0, 23, 80, 1), layout.CREDITS, Colour.LIGHT_GREY)
        else:
            self._draw_furniture(scene)
            self._draw_tableau(scene)
            self._draw_side(scene)
            for spark in scene.sparks:
                colour = _SPARK_COLOURS[spark.hue % len(_SPARK_COLOURS)]
                self._text(spark.column, spark.row, "☼*♦♥"[spark.hue % 4], colour)
            for widget in scene.dialog:
                self._draw_widget(widget, scene)
        background = palette.background_number(scene.options.background)
        canvas.set_palette(palette.registers(background, self._lcd))
        canvas.show()

    def _picture(self, shows: Card | str) -> str:
        if isinstance(shows, Card):
            return str(shows)
        return BACK_PREFIX + (shows if shows in self.backs else self.backs[0])

    def _card(self, shows: Card | str, x: int, y: int, right_edge: int = WIDTH) -> None:
        name = self._picture(shows)
        if name not in self._cells:
            self._cells[name] = _with_shadow(self._pictures[name])
        self._canvas.blit(self._cells[name], x, y, right_edge)

    def _ring(self, x: int, y: int, colour: Colour, corners_only: bool = False) -> None:
        """Round the card in the cell at x, y."""
        fill = self._canvas.fill
        across, down = (14, 10) if corners_only else (38, 33)
        for left in (2, _PITCH_X - 2 - across):
            for top in (1, _PITCH_Y - 3):
                fill(x + left, y + top, across, 2, colour)
        for left in (1, _PITCH_X - 4):
            for top in (2, _PITCH_Y - 2 - down):
                fill(x + left, y + top, 3, down, colour)

    def _draw_furniture(self, scene: Scene) -> None:
        """The felt, and what seldom changes beside it. It is copied from last time if it can be."""
        canvas, buttons = self._canvas, scene.buttons
        pressed = scene.pressed if isinstance(scene.pressed, str) else None
        pressed_button = None if scene.dialog else pressed
        state = buttons, pressed, pressed_button
        if self._furniture and self._furniture[0] == state:
            canvas.pixels[:] = self._furniture[1]
            return
        canvas.fill(0, 0, WIDTH, HEIGHT, Colour.FELT)
        canvas.fill(_TABLEAU_WIDTH + 2, 0, 2, HEIGHT, Colour.GOLD)
        canvas.fill(_TABLEAU_WIDTH + 4, 0, 1, HEIGHT, Colour.FELT_SHADE)
        canvas.blit(self._pictures["logo"], 416, 7)
        box = layout.SCORE_BOX
        self._plaque(box, pressed == "statistics")
        self._centre(box._replace(row=box.row + 1), "SCORE", Colour.WHITE)
        self._plaque(layout.MESSAGE_BOX, False)
        for button in buttons:
            self._draw_button(button, button.action == pressed_button, False)
        self._furniture = state, canvas.pixels.copy()

    def _draw_tableau(self, scene: Scene) -> None:
        for sprite in scene.sprites:
            x = round(sprite.column * layout.CARD_COLUMNS) * CELL_WIDTH
            y = round(sprite.row * layout.CARD_ROWS) * CELL_HEIGHT
            self._card(sprite.card or scene.options.back, x, y, _TABLEAU_WIDTH)
        marks = scene.shown_marks
        for place in range(SIZE):
            if place in marks:
                hint = marks[place] is Mark.HINT and not self._lcd  # in grey, SKY is too faint
                self._ring(*_corner(place), Colour.SKY if hint else Colour.YELLOW)
            if place == scene.cursor:
                colour = Colour.RED if place in marks else Colour.YELLOW
                self._ring(*_corner(place), colour, corners_only=True)

    def _draw_side(self, scene: Scene) -> None:
        canvas = self._canvas
        x, y, _, _ = _pixels(layout.RESERVE)
        if scene.reserve:
            self._card(scene.options.back, x, y)
        else:
            canvas.outline(x + 4, y + 3, _CARD_WIDTH, _CARD_HEIGHT, Colour.GOLD, Colour.GOLD)
        under = layout.RESERVE._replace(row=layout.RESERVE.row + layout.CARD_ROWS)
        self._centre(under, f"{scene.reserve} left", Colour.WHITE)

        x, y, width, _ = _pixels(layout.SCORE_BOX)
        digits = str(scene.score)
        canvas.text(x + width // 2 - 12 * len(digits), y + 30, digits, Colour.YELLOW, scale=3)

        for row, line in scene.message_lines:
            self._centre(layout.MESSAGE_BOX._replace(row=row), line, Colour.WHITE)
        x, y, _, _ = _pixels(layout.PLAYER_LINE)
        canvas.text(x, y + 7, scene.player_line, Colour.YELLOW)

    def _plaque(self, box: Box, pressed: bool) -> None:
        x, y, width, height = _pixels(box)
        x, y, width, height = x + 1, y + 4, width - 3, height - 8
        self._canvas.fill(x, y, width, height, Colour.NAVY)
        self._canvas.outline(x, y, width, height, Colour.BLACK, Colour.BLACK)
        edge = Colour.WHITE if pressed else Colour.GOLD
        self._canvas.outline(x + 1, y + 1, width - 2, height - 2, edge, edge)
        self._canvas.outline(x + 2, y + 1, width - 4, height - 2, edge, edge)

    def _text(self, column: int, row: int, text: str, colour: Colour) -> None:
        self._canvas.text(column * CELL_WIDTH, row * CELL_HEIGHT, text, colour)

    def _centre(self, box: Box, text: str, colour: Colour) -> None:
        self._text(box.centred(text), box.row, text, colour)

    def _keyed_text(self, x: int, y: int, marked: str, colour: Colour) -> None:
        text, key = split_key(marked)
        self._canvas.text(x, y, text, colour)
        if key is not None:
            self._canvas.text(x + 8 * key, y, text[key], Colour.MAROON)
            self._canvas.fill(x + 8 * key, y + 12, 7, 1, Colour.MAROON)

    def _bevel(self, x: int, y: int, width: int, height: int, sunken: bool) -> None:
        light, dark = Colour.WHITE, Colour.DARK_GREY
        canvas = self._canvas
        canvas.fill(x, y, width, height, Colour.LIGHT_GREY)
        canvas.outline(x, y, width, height, Colour.BLACK, Colour.BLACK)
        for inset in (1, 2):
            edges = (dark, Colour.LIGHT_GREY) if sunken else (light, dark)
            canvas.outline(x + inset, y + inset, width - 2 * inset, height - 2 * inset, *edges)

    def _draw_button(self, button: Button, pressed: bool, focused: bool) -> None:
        x, y, width, height = _pixels(button.box)
        sunken = button.chosen or pressed
        self._bevel(x + 1, y + 2, width - 3, height - 3, sunken)
        if button.chosen:
            self._canvas.fill(x + 4, y + 5, width - 9, height - 9, Colour.YELLOW)
        if focused:
            for grow in (0, 1):
                edge = x - grow, y + 1, width - 1 + 2 * grow, height - 1
                self._canvas.outline(*edge, Colour.NAVY, Colour.NAVY)
        left = x + (width - 8 * len(split_key(button.text)[0])) // 2
        self._keyed_text(left + sunken, y + 7 + sunken, button.text, Colour.BLACK)

    def _draw_widget(self, widget: Widget, scene: Scene) -> None:
        canvas = self._canvas
        if isinstance(widget, Label):
            colour = Colour.NAVY if widget.strong else Colour.BLACK
            y = widget.row * CELL_HEIGHT + 7 * widget.beside_button
            self._keyed_text(widget.column * CELL_WIDTH, y, widget.text, colour)
            return
        x, y, width, height = _pixels(widget.box)
        match widget:
            case Button():
                pressed, focused = (widget.action == it for it in (scene.pressed, scene.focus))
                self._draw_button(widget, pressed, focused)
            case Panel():
                canvas.fill(x + 8, y + 6, width, height, Colour.BLACK)
                self._bevel(x, y - 5, width, height + 5, sunken=False)
                canvas.fill(x + 4, y - 1, width - 8, CELL_HEIGHT + 2, Colour.NAVY)
                self._centre(widget.box, widget.title, Colour.WHITE)
            case CardPicture():
                canvas.blit(self._pictures[self._picture(widget.shows)], x + _CARD_X, y + _CARD_Y)
                if widget.chosen or (widget.action and widget.action == scene.pressed):
                    self._ring(x, y, Colour.YELLOW)
                if widget.action and widget.action == scene.focus:
                    self._ring(x, y, Colour.NAVY, corners_only=True)
            case Swatch():
                canvas.fill(x, y + 2, width, height - 3, Colour.FELT)
                canvas.outline(x, y + 2, width, height - 3, Colour.BLACK, Colour.WHITE)
                left = x + (width - 8 * len(widget.text)) // 2
                canvas.text(left, y + (height - CELL_HEIGHT) // 2, widget.text, Colour.WHITE)
            case Trophy():
                canvas.fill(x, y, width, height, Colour.NAVY)
                canvas.outline(x, y, width, height, Colour.BLACK, Colour.WHITE)
                canvas.blit(self._pictures["trophy"], x + (width - 96) // 2, y + (height - 70) // 2)
            case Chart():
                self._draw_chart(x, y, width, height, widget.scores)

    def _draw_chart(self, x: int, y: int, width: int, height: int, scores: list[int]) -> None:
        canvas, tallest = self._canvas, height - 8
        canvas.fill(x - 2, y, width + 4, height, Colour.NAVY)
        canvas.outline(x - 2, y, width + 4, height, Colour.BLACK, Colour.WHITE)
        for quarter in range(1, 5):
            canvas.fill(x, y + height - 2 - tallest * quarter // 4, width, 1, Colour.BLUE)
        for place, score in enumerate(scores):
            bar = max(tallest * score // WINNING_SCORE, 1)
            colour = Colour.YELLOW if score == WINNING_SCORE else Colour.SKY
            canvas.fill(x + 16 * place + 2, y + height - 2 - bar, 12, bar, colour)
