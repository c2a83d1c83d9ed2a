"""The scene in mode 3, for lines that carry no graphics."""

from games.kit.ansi import COLUMNS, ROWS, Colour
from games.kit.cards import Card
from games.kit.local.textscreen import DOUBLE, TextScreen
from games.kit.local.widgets import Box, Button, Label, Panel, split_key
from games.montecarlo import scene as layout
from games.montecarlo import text_art
from games.montecarlo.palette import BACKGROUNDS, background_number
from games.montecarlo.rules import SIDE, SIZE, WINNING_SCORE
from games.montecarlo.scene import (
    CardPicture,
    Chart,
    Mark,
    Scene,
    Swatch,
    Trophy,
    Widget,
)
from games.montecarlo.text_cards import CARD_INSET, CardPainter
from games.montecarlo.text_celebration import draw_celebration
from hal import Machine

_KEYS = (
    "Pick with arrows and Space, or by row+column: 23",
    "T: today's deal  S: statistics  B: blank  X: abort",
)


class TextView:
    grid = layout.TEXT_GRID
    mouse_units_a_row = 8

    def __init__(self, pc: Machine, in_colour: bool, has_shades: bool) -> None:
        """Without colour, outlines and brackets say all that the colours would.

        Without shades too, the terminal shows plain ASCII, and the table is left bare.
        """
        self._screen, self._in_colour, self._has_shades = TextScreen(pc), in_colour, has_shades
        self._cards = CardPainter(self._screen, in_colour)
        self.backs = list(text_art.BACKS)
        self.backgrounds = [background.name for background in BACKGROUNDS]
        if not in_colour:
            self.backgrounds = (
                list(text_art.GREY_FELTS) if has_shades else ["None in ASCII"] * len(BACKGROUNDS)
            )
        self._navy = Colour.BLUE if in_colour else Colour.BLACK
        self._gold = Colour.YELLOW if in_colour else Colour.WHITE

    def draw(self, scene: Scene) -> None:
        screen, whole = self._screen, Box(0, 0, COLUMNS, ROWS)
        screen.fill(whole, Colour.BLACK)
        if scene.is_title and not scene.is_blank:
            self._draw_title(whole)
        elif not scene.is_blank:
            if scene.celebration:
                draw_celebration(screen, self._cards, scene.celebration, scene.options.back)
            elif self._has_shades or not self._hides_table(scene):
                self._draw_side(scene)
                self._draw_tableau(scene)
            for widget in scene.dialog:
                self._draw_widget(widget, scene)
        screen.show()

    @staticmethod
    def _hides_table(scene: Scene) -> bool:
        """In plain ASCII, scraps of the table round a large dialog would only be clutter."""
        return any(isinstance(it, Panel) and it.box.height > ROWS // 3 for it in scene.dialog)

    def _centre(self, box: Box, row: int, text: str, ink: Colour) -> None:
        self._screen.text(box.centred(text), box.row + row, text, ink)

    def _felt(self, box: Box, scene: Scene) -> None:
        background = background_number(scene.options.background)
        weave, ink = text_art.FELTS[background]
        if not self._in_colour:
            weave = list(text_art.GREY_FELTS.values())[background * self._has_shades]
            ink = Colour.DARK_GREY
        for row in range(box.row, box.row + box.height):
            self._screen.text(box.column, row, weave * box.width, ink, Colour.BLACK)

    def _draw_title(self, whole: Box) -> None:
        self._screen.frame(whole, self._gold, self._navy, DOUBLE)
        for row, line in enumerate(text_art.TITLE if self._has_shades else text_art.PLAIN_TITLE):
            self._centre(whole, row + 2, line, Colour.WHITE if row % 6 == 0 else self._gold)
        for place, code in enumerate(("KS", "KH", "QC", "QD", "AS", "AH")):
            self._cards.card(Card.parse(code), 13 + 9 * place, 15)
        self._centre(whole, 21, layout.CREDITS, Colour.GREY)

    def _corner(self, column: float, row: float) -> tuple[int, int]:
        down = self.grid.top + round(row * self.grid.rows_a_card)
        return round(column * layout.CARD_COLUMNS) + CARD_INSET, down

    def _draw_tableau(self, scene: Scene) -> None:
        screen, marks, carried = self._screen, scene.shown_marks, scene.carried
        self._felt(Box(1, 1, layout.TABLEAU_COLUMNS - 1, SIDE * self.grid.rows_a_card), scene)
        for line in range(SIDE):
            column, row = self._corner(line, line)
            screen.text(column + 3, 0, str(line + 1), Colour.GREY)
            colours = (
                (Colour.BLACK, Colour.GREY) if line == scene.typed_row else (Colour.GREY, None)
            )
            screen.text(0, row + 1, str(line + 1), *colours)
        for row, keys in enumerate(_KEYS, ROWS - len(_KEYS)):
            screen.text(0, row, keys.center(layout.TABLEAU_COLUMNS), Colour.GREY)
        for sprite in scene.sprites:
            if not (carried and sprite.place == carried.place):
                column, row = self._corner(sprite.column, sprite.row)
                shows = sprite.card or scene.options.back
                self._cards.card(shows, column, row, sprite.place in marks, layout.TABLEAU_COLUMNS)
        for place in range(SIZE):
            column, row = self._corner(place % SIDE, place // SIDE)
            if place == scene.cursor:
                for down, pair in enumerate(
                    ("┌┐", "││", "└┘") if self._in_colour else ("  ", "[]", "[]")
                ):
                    self._cards.brackets(column, row + down, pair, Colour.WHITE)
            if place in marks:
                pair = "**" if marks[place] is Mark.HINT else "»«"
                self._cards.brackets(column, row + 1, pair, self._gold)
        if carried and (card := scene.card_at(carried.place)):
            column, row = self._corner(carried.place % SIDE, carried.place // SIDE)
            self._cards.card(card, column + carried.across, row + carried.down, lit=True)

    def _draw_side(self, scene: Scene) -> None:
        screen = self._screen
        logo = layout.MESSAGE_BOX._replace(row=0, height=3)
        screen.frame(logo, self._gold, self._navy, DOUBLE)
        name = "♠ ♥  MONTE CARLO  ♦ ♣" if self._in_colour else "M O N T E   C A R L O"
        self._centre(logo, 1, name, Colour.WHITE)
        box = layout.RESERVE
        if scene.reserve:
            self._cards.rimmed(scene.options.back, box)
        self._centre(box._replace(column=box.column + 1), 5, f"{scene.reserve} left", Colour.GREY)

        box = scene.score_box._replace(width=13)
        screen.frame(box, self._gold, self._navy)
        self._centre(box, box.height // 2 - 1, f"Score {scene.score}", self._gold)
        self._centre(
            box,
            box.height // 2,
            "Practice" if scene.is_practice else f"of {WINNING_SCORE}",
            Colour.WHITE,
        )

        box = layout.MESSAGE_BOX
        screen.frame(box, self._gold, self._navy)
        advice = layout.NUDGE if scene.must_deal else layout.STANDING_ADVICE
        for row, line in scene.message_lines(advice):
            screen.text(box.centred(line), row, line, Colour.WHITE)
        for button in scene.buttons:
            is_pressed = not scene.dialog and scene.pressed == button.action
            self._draw_button(button, is_pressed, scene.must_deal and button.action == "deal")
        line = scene.player_line
        screen.text(
            *layout.PLAYER_LINE[:2],
            line if self._has_shades else line.replace("▼", " "),
            self._gold,
        )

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

    def _draw_button(self, button: Button, sunken: bool, focused: bool) -> None:
        screen, (column, row, width, _) = self._screen, button.box
        text = self._spelt(button.text)
        ends = "»«" if focused else "  " if self._in_colour else "[]"
        paper, ink = (
            (Colour.CYAN if button.chosen and self._in_colour else Colour.GREY),
            Colour.BLACK,
        )
        face = Box(column + sunken, row, width - 1, 1)
        if not self._in_colour:
            face = Box(column, row, len(text) + 2 if width < 8 and text[1:] else width, 1)
        elif not sunken:
            screen.text(column + width - 1, row, "▄", Colour.BLACK)
            screen.text(column + 1, row + 1, "▀" * (width - 1), Colour.BLACK)
        screen.text(face.column, row, ends[0] + " " * (face.width - 2) + ends[1], ink, paper)
        start = face.column + (face.width - len(text) + 1) // 2
        self._keyed_text(start, row, button.text, ink, Colour.RED)
        if button.chosen:
            screen.text(start - 1, row, "*", ink)

    def _draw_widget(self, widget: Widget, scene: Scene) -> None:
        screen = self._screen
        match widget:
            case Label():
                ink = self._gold if widget.strong else Colour.WHITE
                self._keyed_text(widget.column, widget.row, widget.text, ink, Colour.LIGHT_CYAN)
            case Button():
                pressed, focused = (widget.action == it for it in (scene.pressed, scene.focus))
                self._draw_button(widget, pressed, focused)
            case Panel(box):
                shadow = box._replace(column=box.column + 2, row=box.row + 1)
                margin = Box(box.column - 1, box.row - 1, box.width + 2, box.height + 2)
                screen.fill(shadow if self._in_colour else margin, Colour.BLACK)
                screen.frame(box, Colour.WHITE, self._navy, DOUBLE)
                self._centre(box, 0, f" {widget.title} ", self._gold)
            case CardPicture(box):
                self._cards.rimmed(widget.shows, box)
                if widget.chosen or (widget.action and widget.action == scene.focus):
                    pair = "»«" if widget.action == scene.focus else "**"
                    self._cards.brackets(
                        box.column + CARD_INSET, box.row + 2, pair, self._gold, gap=1
                    )
            case Swatch(box):
                self._felt(box._replace(height=1), scene)
                self._centre(box, 0, widget.text, Colour.WHITE)
            case Trophy(box):
                for row, line in enumerate(
                    text_art.TROPHY if self._has_shades else text_art.PLAIN_TROPHY
                ):
                    self._centre(box, row, line, self._gold)
            case Chart(box):
                screen.fill(box, Colour.BLACK)
                for place, score in enumerate(widget.scores):
                    self._draw_bar(box, box.column + 2 * place, score)

    def _draw_bar(self, box: Box, column: int, score: int) -> None:
        halves = max(2 * box.height * score // WINNING_SCORE, 1)
        ordinary = Colour.LIGHT_CYAN if self._in_colour else Colour.GREY
        ink = self._gold if score == WINNING_SCORE else ordinary
        whole, half = "█▄" if self._has_shades else ("|", ".")
        for up, block in enumerate(whole * (halves // 2) + half * (halves % 2), 1):
            self._screen.text(column, box.row + box.height - up, block, ink)
