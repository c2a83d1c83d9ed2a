"""The scene in mode 3, for lines that carry no graphics."""

from games.kit.ansi import COLUMNS, ROWS, Colour
from games.kit.cards import Card
from games.kit.local.textscreen import DOUBLE, TextScreen
from games.kit.local.widgets import Box, Button, Label, Panel, split_key
from games.montecarlo import scene as layout
from games.montecarlo import text_art
from games.montecarlo.palette import background_number
from games.montecarlo.rules import SIDE, SIZE, WINNING_SCORE
from games.montecarlo.scene import CardPicture, Chart, Mark, Scene, Swatch, Trophy, Widget
from hal import Machine

_CARD_INSET, _CARD_WIDTH = 2, 7
_KEYS = (
    "Pick with arrows and Space, or by row+column: 23",
    "U: undo   S: statistics   B: blank   X: abort",
)
_SPARK_COLOURS = (Colour.YELLOW, Colour.WHITE, Colour.LIGHT_CYAN, Colour.LIGHT_MAGENTA)


class TextView:
    grid = layout.TEXT_GRID
    mouse_units_a_row = 8

    def __init__(self, pc: Machine, in_colour: bool) -> None:
        """Without colour, outlines and brackets say all that the colours would."""
        self._screen, self._in_colour = TextScreen(pc), in_colour
        self.backs = list(text_art.BACKS)
        self._navy = Colour.BLUE if in_colour else Colour.BLACK
        self._gold = Colour.YELLOW if in_colour else Colour.WHITE

    def draw(self, scene: Scene) -> None:
        screen, whole = self._screen, Box(0, 0, COLUMNS, ROWS)
        felt = text_art.FELTS[background_number(scene.options.background)]
        self._felt, self._ink = felt if self._in_colour else (Colour.BLACK, Colour.WHITE)
        if scene.is_blank:
            screen.fill(whole, Colour.BLACK)
        elif scene.is_title:
            self._draw_title(whole)
        else:
            screen.fill(whole, self._felt)
            self._draw_tableau(scene)
            self._draw_side(scene)
            for spark in scene.sparks:
                colour = _SPARK_COLOURS[spark.hue % 4] if self._in_colour else Colour.WHITE
                screen.text(spark.column, spark.row, "*+♦♥"[spark.hue % 4], colour)
            for widget in scene.dialog:
                self._draw_widget(widget, scene)
        screen.show()

    def _centre(self, box: Box, row: int, text: str, ink: Colour) -> None:
        self._screen.text(box.centred(text), box.row + row, text, ink)

    def _draw_title(self, whole: Box) -> None:
        self._screen.frame(whole, self._gold, self._navy, DOUBLE)
        for row, line in enumerate(text_art.TITLE):
            self._centre(whole, row + 2, line, Colour.WHITE if row % 6 == 0 else self._gold)
        for place, code in enumerate(("KS", "KH", "QC", "QD", "AS", "AH")):
            self._card(Card.parse(code), 13 + 9 * place, 15)
        self._centre(whole, 21, layout.CREDITS, Colour.GREY)

    def _card(
        self, shows: Card | str, column: int, row: int, lit: bool = False, edge: int = COLUMNS
    ) -> None:
        """Seven columns by four rows."""
        if isinstance(shows, Card):
            index = shows.index_text
            middle = text_art.COURTS.get(shows.rank, shows.symbol).center(_CARD_WIDTH)
            rows = [f"{index}{shows.symbol}".ljust(7), middle, f"{shows.symbol}{index}".rjust(7)]
            ink = Colour.RED if shows.is_red else Colour.BLACK
            paper = Colour.CYAN if lit and self._felt != Colour.CYAN else Colour.GREY
        else:
            back = text_art.BACKS.get(shows) or text_art.BACKS[self.backs[0]]
            rows, ink, paper = list(back.rows), back.ink, back.paper
        if self._in_colour:
            rim = paper if isinstance(shows, Card) else Colour.WHITE
            self._screen.text(column, row, "▄" * _CARD_WIDTH, rim, None, edge)
            row += 1
        else:
            inside = [rows[0][:5], " " * 5] if isinstance(shows, Card) else [rows[1][1:6]] * 2
            rows = ["┌─────┐", *(f"│{line}│" for line in inside), "└─────┘"]
            inverse = isinstance(shows, Card) and shows.is_red
            ink, paper = (Colour.BLACK, Colour.GREY) if inverse else (Colour.WHITE, Colour.BLACK)
        for down, line in enumerate(rows):
            self._screen.text(column, row + down, line, ink, paper, edge)

    def _rimmed_card(self, shows: Card | str, box: Box) -> None:
        """Where there is room, a back has a white rim all round."""
        column = box.column + _CARD_INSET
        self._card(shows, column, box.row)
        if self._in_colour and isinstance(shows, str):
            for row in (1, 2, 3):
                self._brackets(column, box.row + row, "▐▌", Colour.WHITE)
            self._screen.text(column, box.row + 4, "▀" * _CARD_WIDTH, Colour.WHITE)

    def _brackets(self, column: int, row: int, pair: str, ink: Colour, gap: int = 0) -> None:
        self._screen.text(column - 1 - gap, row, pair[0], ink)
        self._screen.text(column + _CARD_WIDTH + gap, row, pair[1], ink)

    def _corner(self, column: float, row: float) -> tuple[int, int]:
        down = self.grid.top + round(row * self.grid.rows_a_card)
        return round(column * layout.CARD_COLUMNS) + _CARD_INSET, down

    def _draw_tableau(self, scene: Scene) -> None:
        screen = self._screen
        for line in range(SIDE):
            column, row = self._corner(line, line)
            screen.text(column + 3, 0, str(line + 1), self._ink)
            screen.text(0, row + 2, str(line + 1), self._ink)
        for row, keys in enumerate(_KEYS, ROWS - len(_KEYS)):
            screen.text(0, row, keys.center(layout.TABLEAU_COLUMNS), self._ink)
        for sprite in scene.sprites:
            place = sprite.row * SIDE + sprite.column
            lit = place in scene.shown_marks
            column, row = self._corner(sprite.column, sprite.row)
            self._card(sprite.card or scene.options.back, column, row, lit, layout.TABLEAU_COLUMNS)
        for place in range(SIZE):
            column, row = self._corner(place % SIDE, place // SIDE)
            if place == scene.cursor:
                self._brackets(column, row + 1, "┌┐", Colour.WHITE)
                self._brackets(column, row + 3, "└┘", Colour.WHITE)
            if place in scene.marks:
                pair = "**" if scene.marks[place] is Mark.HINT else "»«"
                self._brackets(column, row + 2, pair, self._gold)

    def _draw_side(self, scene: Scene) -> None:
        screen = self._screen
        logo = layout.MESSAGE_BOX._replace(row=0, height=3)
        screen.frame(logo, self._gold, self._navy, DOUBLE)
        name = "♠ ♥  MONTE CARLO  ♦ ♣" if self._in_colour else "M O N T E   C A R L O"
        self._centre(logo, 1, name, Colour.WHITE)
        box = layout.RESERVE
        if scene.reserve:
            self._rimmed_card(scene.options.back, box)
        self._centre(box._replace(column=box.column + 1), 5, f"{scene.reserve} left", self._ink)

        box = layout.SCORE_BOX
        screen.frame(box, self._gold, self._navy)
        self._centre(box, 1, f"Score {scene.score}", Colour.WHITE)
        for row, line in enumerate(text_art.DIGITS, 2):
            big = "".join(line[4 * int(digit) :][:4] for digit in str(scene.score))
            self._centre(box, row, big[:-1] * self._in_colour, self._gold)

        box = layout.MESSAGE_BOX
        screen.frame(box, self._gold, self._navy)
        for row, line in scene.message_lines:
            screen.text(box.centred(line), row, line, Colour.WHITE)
        for button in scene.buttons:
            self._draw_button(button, not scene.dialog and scene.pressed == button.action, False)
        screen.text(*layout.PLAYER_LINE[:2], scene.player_line, self._ink)

    def _spelt(self, marked: str) -> str:
        """Without colour, a key that is no capital of the text is named after it."""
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
            face = Box(column, row, width, 1)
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
                if self._in_colour:
                    screen.fill(box._replace(column=box.column + 2, row=box.row + 1), Colour.BLACK)
                screen.frame(box, Colour.WHITE, self._navy, DOUBLE)
                self._centre(box, 0, f" {widget.title} ", self._gold)
            case CardPicture(box):
                self._rimmed_card(widget.shows, box)
                if widget.chosen or (widget.action and widget.action == scene.focus):
                    pair = "»«" if widget.action == scene.focus else "**"
                    self._brackets(box.column + _CARD_INSET, box.row + 2, pair, self._gold, gap=1)
            case Swatch(box):
                screen.text(
                    box.column, box.row, widget.text.center(box.width), self._ink, self._felt
                )
            case Trophy(box):
                for row, line in enumerate(text_art.TROPHY):
                    self._centre(box, row, line, self._gold)
            case Chart(box):
                screen.fill(box, Colour.BLACK)
                for place, score in enumerate(widget.scores):
                    self._draw_bar(box, box.column + 2 * place, score)

    def _draw_bar(self, box: Box, column: int, score: int) -> None:
        halves = max(2 * box.height * score // WINNING_SCORE, 1)
        ordinary = Colour.LIGHT_CYAN if self._in_colour else Colour.GREY
        ink = self._gold if score == WINNING_SCORE else ordinary
        for up, block in enumerate("█" * (halves // 2) + "▄" * (halves % 2), 1):
            self._screen.text(column, box.row + box.height - up, block, ink)
