"""Widgets in mode 3, for lines that carry no graphics."""

from games.kit.ansi import COLUMNS, ROWS, Colour
from games.kit.local.palette import BACKGROUNDS, background_number
from games.kit.local.text_cards import BACKS, TextCards
from games.kit.local.textscreen import DOUBLE, SINGLE, TextScreen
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

# The dark backgrounds of text mode are too bright for a table, so the baize is dots of a colour
# on black. There is one for each of palette.BACKGROUNDS.
_WEAVES = (
    ("░", Colour.GREEN),
    ("░", Colour.CYAN),
    ("▒", Colour.BLUE),
    ("░", Colour.BLUE),
    ("▒", Colour.MAGENTA),
    ("░", Colour.MAGENTA),
    ("░", Colour.RED),
    ("▒", Colour.RED),
    ("░", Colour.BROWN),
    ("░", Colour.DARK_GREY),
)
_GREY_WEAVES = {"Black": " ", "Charcoal": "░", "Speckled": "·", "Dotted": ".", "Pinstripe": "│"}
_GREY_WEAVES |= {"Ribbed": "─", "Twill": "/", "Tiled": "┼", "Waves": "~", "Stitched": "-"}

_SCREEN = Box(0, 0, COLUMNS, ROWS)


class TextView:
    mouse_units_a_row = 8

    def __init__(self, pc: Machine, in_colour: bool, has_shades: bool) -> None:
        """Without colour, outlines and brackets say all that the colours would.

        Without shades too, the terminal shows plain ASCII, and the table is left bare.
        """
        self._screen, self._in_colour, self._has_shades = TextScreen(pc), in_colour, has_shades
        self._cards = TextCards(self._screen, in_colour)
        self.backs = list(BACKS)
        # What this view calls each of `palette.BACKGROUNDS`.
        self.backgrounds = [background.name for background in BACKGROUNDS]
        if not in_colour:
            self.backgrounds = [name if has_shades else "None in ASCII" for name in _GREY_WEAVES]
        self._navy = Colour.BLUE if in_colour else Colour.BLACK
        self._gold = Colour.YELLOW if in_colour else Colour.WHITE
        self._background, self._back = 0, ""
        self._faces: set[tuple[int, int]] = set()  # where cards have been drawn in this layer

    def blank(self) -> None:
        self.draw([], "", "")

    def draw(self, layers: list[Layer], background: str, back: str) -> None:
        self._background, self._back = background_number(background), back
        self._screen.fill(_SCREEN, Colour.BLACK)
        panels = [part for layer in layers for part in layer.parts if isinstance(part, Panel)]
        if not self._has_shades and any(panel.box.height > ROWS // 3 for panel in panels):
            # In plain ASCII, scraps of the table round a large dialog would only be clutter.
            layers = [Layer([it for it in layers[0].parts if isinstance(it, Drawing)]), *layers[1:]]
        for layer in layers:
            self._faces.clear()
            for part in layer.parts:
                self._draw(part, layer)
        self._screen.show()

    def _draw(self, part: Part, layer: Layer) -> None:
        screen, action = self._screen, action_of(part)
        is_pressed = action is not None and action == layer.pressed
        has_focus = action is not None and action == layer.focus
        match part:
            case CardSpot(box):
                overlaps = any((box.column, box.row - up) in self._faces for up in (2, 3))
                self._cards.spot(part, self._back, has_focus, overlaps)
                if part.card:
                    self._faces.add((box.column, box.row))
            case Caption():
                self._keyed_text(part.column, part.row, part.text, Colour.WHITE, Colour.LIGHT_CYAN)
            case Label():
                ink = self._gold if part.strong else Colour.WHITE
                screen.text(part.column, part.row, part.text, ink)
            case Button():
                self._button(part, is_pressed, has_focus)
            case Plaque():
                self._plaque(part, is_pressed or has_focus)
            case Baize(box):
                self._baize(box)
            case Drawing() if part.in_text:
                part.in_text(screen)
            case Panel():
                self._panel(part)
            case ListLine(box):
                lit = (
                    (Colour.BLACK, Colour.GREY) if part.is_current else (Colour.GREY, Colour.BLACK)
                )
                text = ("»" if part.is_current else " ") + part.text
                screen.text(box.column, box.row, text.ljust(box.width), *lit)
            case Swatch(box):
                self._baize(box._replace(height=1))
                screen.text(box.centred(part.text), box.row, part.text, Colour.WHITE)
            case BackSample():
                self._cards.sample(part, has_focus)

    def _baize(self, box: Box) -> None:
        weave, ink = _WEAVES[self._background]
        if not self._in_colour:
            weave = list(_GREY_WEAVES.values())[self._background * self._has_shades]
            ink = Colour.DARK_GREY
        for row in range(box.row, box.row + box.height):
            self._screen.text(box.column, row, weave * box.width, ink, Colour.BLACK)

    def _panel(self, panel: Panel) -> None:
        box, title = panel.box, f" {panel.title[: panel.box.width - 4]} "
        shadow = box._replace(column=box.column + 2, row=box.row + 1)
        margin = Box(box.column - 1, box.row - 1, box.width + 2, box.height + 2)
        self._screen.fill(shadow if self._in_colour else margin, Colour.BLACK)
        self._screen.frame(box, Colour.WHITE, self._navy, DOUBLE)
        self._screen.text(box.centred(title), box.row, title, self._gold)

    def _plaque(self, plaque: Plaque, is_lit: bool) -> None:
        box, text = plaque.box, f"{plaque.title} {plaque.text}" if plaque.title else plaque.text
        if box.height > 2:
            self._screen.frame(box, self._gold, self._navy, DOUBLE if is_lit else SINGLE)
        else:
            self._screen.fill(box, self._navy)
        lines = wrapped(text, box.width - 2)[: max(box.height - 2, 1)]
        ink = self._gold if plaque.title else Colour.WHITE
        for row, line in enumerate(lines, box.row + (box.height - len(lines)) // 2):
            self._screen.text(box.centred(line), row, line, ink)

    def _spelt(self, marked: str) -> str:
        """Without colour, a button's key is its capital, or else is added in brackets."""
        text, key = split_key(marked)
        if key is None or self._in_colour or not text[key].islower():
            return text
        return f"{text}({text[key].upper()})"

    def _keyed_text(self, column: int, row: int, marked: str, ink: Colour, key_ink: Colour) -> None:
        key = split_key(marked)[1]
        self._screen.text(column, row, text := self._spelt(marked), ink)
        if key is not None and self._in_colour:
            self._screen.text(column + key, row, text[key], key_ink)

    def _button_colours(self, button: Button, is_pressed: bool) -> tuple[Colour, Colour, Colour]:
        """Its paper, its ink, and the ink of its key."""
        if button.minor and not is_pressed:
            if button.dim:
                return Colour.BLACK, Colour.DARK_GREY, Colour.DARK_GREY
            if not self._in_colour:
                return Colour.BLACK, Colour.GREY, Colour.GREY
            if button.lit or button.chosen:
                return Colour.BLACK, Colour.YELLOW, Colour.WHITE
            return Colour.BLACK, Colour.CYAN, Colour.YELLOW
        if button.dim:
            paper = Colour.GREY if self._in_colour else Colour.BLACK
            return paper, Colour.DARK_GREY, Colour.DARK_GREY
        is_marked = self._in_colour and (button.chosen or button.lit)
        return Colour.CYAN if is_marked else Colour.GREY, Colour.BLACK, Colour.RED

    def _ends(self, button: Button, is_marked: bool) -> str:
        """The characters at its left and right. Without colour, they alone tell its state."""
        if is_marked or (button.lit and not button.minor):
            return "»«"
        if self._in_colour:
            return "[]" if button.minor else "  "
        return "  " if button.dim else "**" if button.lit else "()" if button.minor else "[]"

    def _button(self, button: Button, is_pressed: bool, has_focus: bool) -> None:
        """It is one row high. In a box of two, the second holds its shadow."""
        screen, (column, row, width, height) = self._screen, button.box
        text = self._spelt(button.text)
        paper, ink, key_ink = self._button_colours(button, is_pressed)
        has_shadow = self._in_colour and height > 1 and not button.minor
        ends = self._ends(button, has_focus or (is_pressed and not has_shadow))
        face = Box(column + (is_pressed and has_shadow), row, width - has_shadow, 1)
        if not self._in_colour and width < 8 and text[1:]:
            face = face._replace(width=len(text) + 2)
        if has_shadow and not is_pressed:
            screen.text(column + width - 1, row, "▄", Colour.BLACK)
            screen.text(column + 1, row + 1, "▀" * (width - 1), Colour.BLACK)
        screen.text(face.column, row, ends[0] + " " * (face.width - 2) + ends[1], ink, paper)
        start = face.column + (face.width - len(text) + 1) // 2
        self._keyed_text(start, row, button.text, ink, key_ink)
        if button.chosen:
            screen.text(start - 1, row, "*", ink)
