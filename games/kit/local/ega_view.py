"""Widgets in mode 10h."""

from collections.abc import Mapping
from itertools import takewhile

from games.kit.local import lcd, palette
from games.kit.local.canvas import CELL_HEIGHT, CELL_WIDTH, Canvas, Pixels
from games.kit.local.ega_cards import EgaCards
from games.kit.local.palette import Paint
from games.kit.local.widgets import (
    BackSample,
    Baize,
    Box,
    Button,
    Caption,
    CardSpot,
    Drawing,
    Label,
    Layer,
    ListLine,
    Panel,
    Part,
    Plaque,
    Swatch,
    action_of,
    split_key,
    wrapped,
)
from hal import Machine


def _pixels_of(box: Box) -> tuple[int, int, int, int]:
    column, row, width, height = box
    return column * CELL_WIDTH, row * CELL_HEIGHT, width * CELL_WIDTH, height * CELL_HEIGHT


class EgaView:
    mouse_units_a_row = CELL_HEIGHT

    def __init__(self, pc: Machine, pictures: Mapping[str, Pixels], is_lcd: bool) -> None:
        self._canvas, self._is_lcd = Canvas(pc), is_lcd
        self._cards = EgaCards(self._canvas, pictures, is_lcd)
        self.backs = self._cards.backs
        # What this view calls each of `palette.BACKGROUNDS`.
        self.backgrounds = list(lcd.WEAVES) if is_lcd else [it.name for it in palette.BACKGROUNDS]
        self._background, self._back, self._is_on_panel = 0, "", False
        self._furniture: tuple[object, Pixels] | None = None

    def blank(self) -> None:
        self._canvas.set_palette([0] * 16)

    def draw(self, layers: list[Layer], background: str, back: str) -> None:
        self._background, self._back = palette.background_number(background), back
        self._is_on_panel = False
        table, *in_front = layers
        drawn = self._draw_furniture(table)
        for layer in table._replace(parts=table.parts[drawn:]), *in_front:
            for part in layer.parts:
                self._draw(part, layer)
        self._canvas.set_palette(palette.registers(self._background, self._is_lcd))
        self._canvas.show()

    def _draw_furniture(self, table: Layer) -> int:
        """Draw the parts that come before any card or art, and return how many there are.

        They seldom change, so they are copied from last time if they can be.
        """
        parts = list(takewhile(lambda it: not isinstance(it, CardSpot | Drawing), table.parts))
        actions = set(map(action_of, parts))
        active = [action if action in actions else None for action in (table.focus, table.pressed)]
        state = parts, active, self._background
        if self._furniture and self._furniture[0] == state:
            self._canvas.pixels[:] = self._furniture[1]
        else:
            self._canvas.clear(Paint.BAIZE)
            for part in parts:
                self._draw(part, table)
            self._furniture = state, self._canvas.pixels.copy()
        return len(parts)

    def _draw(self, part: Part, layer: Layer) -> None:
        action = action_of(part)
        is_pressed = action is not None and action == layer.pressed
        has_focus = action is not None and action == layer.focus
        match part:
            case CardSpot():
                self._cards.spot(part, self._back, has_focus, has_shadow=not self._is_on_panel)
            case Label():
                self._label(part)
            case Button(minor=True):
                self._minor_button(part, is_pressed, has_focus)
            case Button():
                self._button(part, is_pressed, has_focus)
            case Plaque():
                self._plaque(part, is_pressed or has_focus)
            case Baize():
                self._baize(*_pixels_of(part.box))
            case Drawing() if part.in_graphics:
                part.in_graphics(self._canvas)
            case Panel():
                self._panel(part)
            case ListLine():
                x, y, width, height = _pixels_of(part.box)
                is_lit = part.is_current or is_pressed
                self._canvas.fill(x, y, width, height, Paint.NAVY if is_lit else Paint.WHITE)
                self._canvas.text(x + 8, y, part.text, Paint.WHITE if is_lit else Paint.BLACK)
            case Swatch():
                x, y, width, height = _pixels_of(part.box)
                self._baize(x, y + 2, width, height - 3)
                self._canvas.outline(x, y + 2, width, height - 3, Paint.BLACK, Paint.WHITE)
                self._canvas.text(
                    x + width // 2 - 4 * len(part.text), y + 7, part.text, Paint.WHITE
                )
            case BackSample():
                self._cards.sample(part, is_pressed, has_focus)

    def _baize(self, x: int, y: int, width: int, height: int) -> None:
        if self._is_lcd:
            self._canvas.blit(lcd.weave(self._background)[:height, :width], x, y)
        else:
            self._canvas.fill(x, y, width, height, Paint.BAIZE)

    def _label(self, label: Label) -> None:
        x, y = label.column * CELL_WIDTH, label.row * CELL_HEIGHT + 7 * label.beside_button
        if isinstance(label, Caption):
            self._keyed_text(x, y, label.text, Paint.BLACK, Paint.MAROON)
        elif self._is_on_panel:
            self._canvas.text(x, y, label.text, Paint.NAVY if label.strong else Paint.BLACK)
        else:
            self._canvas.text(x, y, label.text, Paint.YELLOW if label.strong else Paint.WHITE)

    def _keyed_text(self, x: int, y: int, marked: str, ink: Paint, key_ink: Paint | None) -> None:
        text, key = split_key(marked)
        self._canvas.text(x, y, text, ink)
        if key is not None and key_ink is not None:
            self._canvas.text(x + 8 * key, y, text[key], key_ink)
            self._canvas.fill(x + 8 * key, y + 13, 8, 1, key_ink)

    def _bevel(self, x: int, y: int, width: int, height: int, is_sunken: bool) -> None:
        canvas = self._canvas
        canvas.fill(x, y, width, height, Paint.LIGHT_GREY)
        canvas.outline(x, y, width, height, Paint.BLACK)
        edges = (Paint.DARK_GREY, Paint.LIGHT_GREY) if is_sunken else (Paint.WHITE, Paint.DARK_GREY)
        for inset in (1, 2):
            canvas.outline(x + inset, y + inset, width - 2 * inset, height - 2 * inset, *edges)

    def _button(self, button: Button, is_pressed: bool, has_focus: bool) -> None:
        """On the table it fills its box, with its shadow, so that no baize is part of a button."""
        canvas, (x, y, width, height) = self._canvas, _pixels_of(button.box)
        is_sunken = button.chosen or is_pressed
        if self._is_on_panel:
            face = x + 1, y + 2, width - 3, height - 3
        else:
            face = x, y, width - 2, height - 1
            canvas.fill(x + 2, y + 1, width - 2, height - 1, Paint.BAIZE_SHADE)
        self._bevel(*face, is_sunken)
        if button.chosen or button.lit:
            canvas.fill(face[0] + 3, face[1] + 3, face[2] - 6, face[3] - 6, Paint.YELLOW)
        if has_focus:
            ink = Paint.NAVY if self._is_on_panel else Paint.YELLOW
            for grow in (0, 1):
                canvas.outline(
                    face[0] - 1 - grow, face[1] - 1, face[2] + 2 + 2 * grow, face[3] + 2, ink
                )
        left = x + width // 2 - 4 * len(split_key(button.text)[0]) + is_sunken
        top = face[1] + (face[3] - CELL_HEIGHT + 1) // 2 + is_sunken
        if button.dim:  # The words are engraved.
            self._keyed_text(left + 1, top + 1, button.text, Paint.WHITE, None)
            self._keyed_text(left, top, button.text, Paint.DARK_GREY, None)
            return
        self._keyed_text(left, top, button.text, Paint.BLACK, Paint.MAROON)
        if button.lit and left - x >= 24:
            canvas.text(left - 16, top, "►", Paint.RED)
            canvas.text(2 * x + width - left + 8, top, "◄", Paint.RED)

    def _minor_button(self, button: Button, is_pressed: bool, has_focus: bool) -> None:
        """It is an outline on the baize. In a box of one row there is room only for its words."""
        canvas, (x, y, width, height) = self._canvas, _pixels_of(button.box)
        margin = 3 if height > CELL_HEIGHT else 0
        face = x + 1, y + margin, width - 4, height - 2 * margin
        paper = Paint.LIGHT_GREY if self._is_on_panel else Paint.BAIZE
        ink, key_ink = Paint.YELLOW if button.lit else Paint.WHITE, Paint.YELLOW
        if is_pressed or button.chosen:
            paper = Paint.GOLD
        if paper != Paint.BAIZE:
            ink, key_ink = Paint.BLACK, Paint.MAROON
        edge = Paint.YELLOW if has_focus else Paint.GOLD if button.lit else Paint.LIGHT_GREY
        if button.dim:
            ink = edge = self._faint
        canvas.fill(*face, paper)
        text = split_key(button.text)[0]
        left, top = x + width // 2 - 4 * len(text), y + (height - CELL_HEIGHT) // 2
        self._keyed_text(left, top, button.text, ink, None if button.dim else key_ink)
        if margin or has_focus:
            canvas.outline(*face, edge)
            if button.lit:
                canvas.outline(face[0] + 1, face[1] + 1, face[2] - 2, face[3] - 2, edge)

    @property
    def _faint(self) -> Paint:
        """An ink that can just be read on the baize."""
        registers = palette.registers(self._background, self._is_lcd)
        is_grey = registers[Paint.BAIZE] == registers[Paint.DARK_GREY]
        return Paint.BLACK if is_grey else Paint.DARK_GREY

    def _plaque(self, plaque: Plaque, is_lit: bool) -> None:
        canvas, (x, y, width, height) = self._canvas, _pixels_of(plaque.box)
        canvas.fill(x + 1, y + 2, width - 3, height - 3, Paint.NAVY)
        canvas.outline(x + 1, y + 2, width - 3, height - 3, Paint.BLACK)
        for inset in (2, 3):
            edge = Paint.WHITE if is_lit else Paint.GOLD
            canvas.outline(x + inset, y + 3, width - 1 - 2 * inset, height - 5, edge)
        if plaque.title:
            middle, top = x + width // 2, y + height // 2 - 22
            canvas.text(middle - 4 * len(plaque.title), top, plaque.title.upper(), Paint.WHITE)
            canvas.text(middle - 8 * len(plaque.text), top + 15, plaque.text, Paint.YELLOW, scale=2)
            return
        box = plaque.box
        lines = wrapped(plaque.text, box.width - 2)[: max(box.height - 1, 1)]
        for n, line in enumerate(lines):
            top = y + (box.height - len(lines)) * CELL_HEIGHT // 2 + n * CELL_HEIGHT
            canvas.text(box.centred(line) * CELL_WIDTH, top, line, Paint.WHITE)

    def _panel(self, panel: Panel) -> None:
        canvas, (x, y, width, height) = self._canvas, _pixels_of(panel.box)
        title = panel.title[: panel.box.width - 2]
        canvas.fill(x + 8, y + 6, width, height, Paint.BLACK)
        self._bevel(x, y - 5, width, height + 5, is_sunken=False)
        canvas.fill(x + 4, y - 1, width - 8, CELL_HEIGHT + 2, Paint.NAVY)
        canvas.text(panel.box.centred(title) * CELL_WIDTH, y, title, Paint.WHITE)
        self._is_on_panel = True
