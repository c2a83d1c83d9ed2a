"""The scene in mode 10h. Cards and text keep to the 8x14 grid, which makes them cheap on a line."""

from functools import cached_property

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
from games.kit.local.card_art import BACK_PREFIX, load_night
from games.kit.local.widgets import Box
from games.montecarlo import celebration, lcd, palette
from games.montecarlo import scene as layout
from games.montecarlo.ega_celebration import draw_night
from games.montecarlo.ega_widgets import CARD_X, CARD_Y, PITCH_X, PITCH_Y, WidgetPainter, pixels_of
from games.montecarlo.palette import Paint
from games.montecarlo.rules import SIDE
from games.montecarlo.scene import Celebration, Mark, Scene
from hal import Machine

_CARD_WIDTH, _CARD_HEIGHT = 72, 64
_TABLEAU_WIDTH = SIDE * PITCH_X


def _corner(place: int) -> tuple[int, int]:
    return place % SIDE * PITCH_X, place // SIDE * PITCH_Y


def _with_shadow(card: Pixels) -> Pixels:
    """The card and its shadow, in a picture as large as a place on the tableau."""
    cell = np.full((PITCH_Y, PITCH_X), TRANSPARENT, np.uint8)
    solid = card != TRANSPARENT
    cell[CARD_Y + 1 :, CARD_X + 2 :][:_CARD_HEIGHT, :_CARD_WIDTH][solid] = Paint.FELT_SHADE
    np.copyto(cell[CARD_Y:, CARD_X:][:_CARD_HEIGHT, :_CARD_WIDTH], card, where=solid)
    return cell


class EgaView:
    grid = layout.GRAPHICS_GRID
    mouse_units_a_row = CELL_HEIGHT

    def __init__(self, pc: Machine, pictures: dict[str, Pixels], lcd: bool) -> None:
        self._canvas, self._pictures, self._is_lcd = Canvas(pc), pictures, lcd
        self.backs = [n.removeprefix(BACK_PREFIX) for n in pictures if n.startswith(BACK_PREFIX)]
        self._painter = WidgetPainter(self._canvas, self._picture, pictures["trophy"])
        self._cells: dict[tuple[Card | str, bool], Pixels] = {}
        self._felt = self._canvas.pixels.copy()
        self._furniture: tuple[object, Pixels] | None = None

    @property
    def backgrounds(self) -> list[str]:
        return list(lcd.FELTS) if self._is_lcd else [it.name for it in palette.BACKGROUNDS]

    def draw(self, scene: Scene) -> None:
        canvas, background = self._canvas, palette.background_number(scene.options.background)
        if scene.is_blank:
            canvas.set_palette([0] * 16)
            return
        if scene.is_title:
            canvas.blit(self._pictures["title"], 0, 0)
            self._painter.centre(Box(0, 23, 80, 1), layout.CREDITS, Paint.LIGHT_GREY)
        elif scene.celebration:
            self._draw_celebration(scene.celebration, scene.options.back)
        else:
            self._draw_furniture(scene, background)
            self._draw_side(scene)
            self._draw_tableau(scene)
        for widget in scene.dialog:
            self._painter.draw(widget, scene, self._felt)
        canvas.set_palette(palette.registers(background, self._is_lcd))
        canvas.show()

    def _picture(self, shows: Card | str) -> Pixels:
        """A card's face, or the back of that name."""
        if isinstance(shows, str):
            return self._pictures[BACK_PREFIX + (shows if shows in self.backs else self.backs[0])]
        face = self._pictures[str(shows)]
        return lcd.hollowed(face, shows.rank > 10) if self._is_lcd and shows.is_red else face

    def _card(
        self, shows: Card | str, x: int, y: int, right_edge: int = WIDTH, is_lit: bool = False
    ) -> None:
        """Without colour a ring is easily missed, so there a lit card is shown in negative."""
        key = shows, is_lit and self._is_lcd
        if key not in self._cells:
            picture = self._picture(shows)
            self._cells[key] = _with_shadow(lcd.NEGATIVE[picture] if key[1] else picture)
        self._canvas.blit(self._cells[key], x, y, right_edge)

    @cached_property
    def _night(self) -> dict[str, Pixels]:
        return load_night()

    def _draw_celebration(self, now: Celebration, back: str) -> None:
        draw_night(self._canvas, self._night, now)
        for letter, column, row in celebration.letter_cards(now):
            picture = self._night[letter] if letter else self._picture(back)
            self._canvas.blit(picture, column * CELL_WIDTH + CARD_X, row * CELL_HEIGHT + CARD_Y)

    def _draw_furniture(self, scene: Scene, background: int) -> None:
        """The felt, and what seldom changes beside it. It is copied from last time if it can be."""
        canvas, buttons = self._canvas, scene.buttons
        pressed = scene.pressed if isinstance(scene.pressed, str) and not scene.dialog else None
        state = buttons, pressed, background
        if self._furniture and self._furniture[0] == state:
            canvas.pixels[:] = self._furniture[1]
            return
        canvas.pixels[:] = self._felt[:] = lcd.felt(background) if self._is_lcd else Paint.FELT
        canvas.fill(_TABLEAU_WIDTH, 0, WIDTH, HEIGHT, Paint.FELT)  # Text needs a plain ground.
        canvas.fill(_TABLEAU_WIDTH + 2, 0, 2, HEIGHT, Paint.GOLD)
        canvas.fill(_TABLEAU_WIDTH + 4, 0, 1, HEIGHT, Paint.FELT_SHADE)
        canvas.blit(self._pictures["logo"], 416, 7)
        self._plaque(scene.score_box, pressed == "statistics", margin=2)
        self._plaque(layout.MESSAGE_BOX, False, margin=4)
        for button in buttons:
            self._painter.button(button, button.action == pressed, False)
        self._furniture = state, canvas.pixels.copy()

    def _draw_tableau(self, scene: Scene) -> None:
        marks, carried, ring = scene.shown_marks, scene.carried, self._painter.ring
        for sprite in scene.sprites:
            if not (carried and sprite.place == carried.place):
                x = round(sprite.column * layout.CARD_COLUMNS) * CELL_WIDTH
                y = round(sprite.row * layout.CARD_ROWS) * CELL_HEIGHT
                shows = sprite.card or scene.options.back
                self._card(shows, x, y, _TABLEAU_WIDTH, sprite.place in marks)
        for place, mark in marks.items():
            is_blue = mark is Mark.HINT and not self._is_lcd
            ring(*_corner(place), Paint.SKY if is_blue else Paint.YELLOW)
        if scene.cursor is not None:
            self._draw_cursor(*_corner(scene.cursor), scene.cursor in marks)
        if scene.shows_numbers and scene.sprites:
            self._draw_numbers(scene.typed_row)
        if carried and (card := scene.card_at(carried.place)):
            x, y = _corner(carried.place)
            self._card(card, x + carried.across * CELL_WIDTH, y + carried.down * CELL_HEIGHT)

    def _draw_cursor(self, x: int, y: int, is_on_mark: bool) -> None:
        if not self._is_lcd:
            self._painter.ring(x, y, Paint.RED if is_on_mark else Paint.YELLOW, corners_only=True)
            return
        # In grey it is a heavy frame on the card itself, inside a white one that shows on a gap.
        self._painter.ring(x, y, Paint.WHITE)
        colour = Paint.WHITE if is_on_mark else Paint.BLACK
        for inset in range(3):
            size = _CARD_WIDTH - 2 * inset, _CARD_HEIGHT - 2 * inset
            self._canvas.outline(x + CARD_X + inset, y + CARD_Y + inset, *size, colour)

    def _draw_numbers(self, typed_row: int | None) -> None:
        """The cards fill the screen, so the numbers are tabs on their blank parts.

        Once a row has been typed, the columns' numbers move down to it.
        """
        for line in range(SIDE):
            self._tab(0, line * PITCH_Y + 3 * CELL_HEIGHT, line, line == typed_row)
            x, y = _corner((typed_row or 0) * SIDE + line)
            self._tab(x + PITCH_X - 16, y, line, typed_row is not None)

    def _tab(self, x: int, y: int, line: int, is_lit: bool) -> None:
        paper, ink = (Paint.YELLOW, Paint.BLACK) if is_lit else (Paint.NAVY, Paint.WHITE)
        self._canvas.fill(x + 1, y, 14, CELL_HEIGHT, paper)
        self._canvas.outline(x + 1, y, 14, CELL_HEIGHT, Paint.BLACK if is_lit else Paint.GOLD)
        self._canvas.text(x + 4, y, str(line + 1), ink)

    def _draw_side(self, scene: Scene) -> None:
        canvas, centre = self._canvas, self._painter.centre
        x, y, _, _ = pixels_of(layout.RESERVE)
        if scene.reserve:
            self._card(scene.options.back, x, y)
        else:
            canvas.outline(x + CARD_X, y + CARD_Y, _CARD_WIDTH, _CARD_HEIGHT, Paint.GOLD)
        under = layout.RESERVE._replace(row=layout.RESERVE.row + layout.CARD_ROWS)
        centre(under, f"{scene.reserve} left", Paint.WHITE)

        x, y, width, height = pixels_of(scene.score_box)
        middle, top, digits = x + width // 2, y + height // 2 - 22, str(scene.score)
        canvas.text(middle - 4 * len(scene.score_title), top, scene.score_title, Paint.WHITE)
        canvas.text(middle - 8 * len(digits), top + 15, digits, Paint.YELLOW, scale=2)

        if scene.must_deal:
            x, y, width, _ = pixels_of(scene.buttons[0].box)
            canvas.text(x + 16, y + 7, "►", Paint.RED)
            canvas.text(x + width - 24, y + 7, "◄", Paint.RED)
        for row, line in scene.message_lines():
            centre(layout.MESSAGE_BOX._replace(row=row), line, Paint.WHITE)
        x, y, _, _ = pixels_of(layout.PLAYER_LINE)
        canvas.text(x, y + 7, scene.player_line, Paint.YELLOW)

    def _plaque(self, box: Box, pressed: bool, margin: int) -> None:
        x, y, width, height = pixels_of(box)
        x, y, width, height = x + 1, y + margin, width - 3, height - 2 * margin + 1
        self._canvas.fill(x, y, width, height, Paint.NAVY)
        self._canvas.outline(x, y, width, height, Paint.BLACK)
        edge = Paint.WHITE if pressed else Paint.GOLD
        self._canvas.outline(x + 1, y + 1, width - 2, height - 2, edge)
        self._canvas.outline(x + 2, y + 1, width - 4, height - 2, edge)
