"""The scene as the kit's widgets on a stage, and the speaker beside it."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from games.kit.call import Call
from games.kit.local import (
    Baize,
    Box,
    Button,
    CardSpot,
    Drag,
    Drawing,
    Label,
    Plaque,
    Stage,
    Widget,
)
from games.montecarlo import art, editions, night
from games.montecarlo.layouts import MANUALS_BUTTONS, RESERVE, TABLEAU_COLUMNS
from games.montecarlo.rules import SIDE, WINNING_SCORE, Pair
from games.montecarlo.scene import Scene
from games.montecarlo.sounds import Sound
from games.montecarlo.statistics import clock_text
from hal import Machine

Choice = str | int | Drag | None  # an action or a key, a place on the tableau, or time up

_SLOWEST_FAST_LINE = 57_600
_SHORTEST_SOUND = 0.02
_ADVICE = "Pick two cards that\ntouch and are of\nthe same rank."
_BUTTONS = {
    "deal": "&Deal",
    "hint": "&Hint",
    "options": "&Options",
    "help": "H&elp",
    "new": "&New Game",
    "quit": "&Quit",
    "undo": "&Undo",
    "redo": "&Redo",
    "today": "&Today's Deal",
    "advice": "&Winning Move",
    "past": "Past &Games",
}
_KEYS = (
    "Pick with arrows and Space, or by row+column: 23",
    "S: statistics  C: pause  B: blank  X: abort",
)
_SOME_CARD = art.TITLE_CARDS[0]  # The reserve gives away nothing of its top card.


class Screen:
    def __init__(self, pc: Machine, lcd: bool) -> None:
        call = Call.of(pc)
        self._pc, self.scene, self.stage = pc, Scene(), Stage(pc, self.widgets, lcd=lcd)
        self.edition, self.layout = editions.of(call, self.stage.graphics)
        self.animates, self.baud = call.animates, call.baud or math.inf
        self.is_fast = self.baud >= _SLOWEST_FAST_LINE
        self.in_colour, self.has_shades = call.ansi and not lcd, call.ansi
        self.seconds_played: Callable[[], int | None] = lambda: None

    def choose(self, seconds: float = math.inf) -> Choice:
        """The cursor moves over the tableau in two directions, so the arrows are the game's."""
        choice = self.stage.choose(seconds, arrows=False)
        return "click" if isinstance(choice, Drag) and choice.target == "deal" else choice

    def hinted_pair(self, choice: Choice) -> Pair | None:
        """The pair that is lit as a hint, if the choice takes it: a click on it, or Enter."""
        pair = self.scene.hinted
        if not (pair and self.edition.takes_hinted_pair):
            return None
        return pair if choice in ("enter", *pair, Drag(*pair), Drag(*pair[::-1])) else None

    def hold(self, seconds: float) -> None:
        """Show the scene for that long, unless a key or click is waiting."""
        if not self.stage.peek():
            self.stage.show()
            self.stage.wait(seconds)

    def start_tune(self, notes: Sound) -> None:
        """The machine's clock times it, however long the pictures take. No notes stop it."""
        self._pc.play(notes if self.stage.options["sound"] else ())

    def play(self, notes: Sound) -> None:
        """Show the scene and play. Input cuts the sound short, though never to nothing."""
        self.stage.show()
        self.start_tune(notes)
        try:
            for _, seconds in notes:
                self._pc.wait(min(seconds, _SHORTEST_SOUND))
                if seconds > _SHORTEST_SOUND and self.stage.wait(seconds - _SHORTEST_SOUND):
                    break
        finally:
            self.start_tune(())

    def widgets(self) -> Iterator[Widget]:
        scene, graphics = self.scene, self.stage.graphics
        if scene.is_title:
            yield from art.title(self.stage, self.has_shades)
        elif scene.celebration:
            yield from night.widgets(scene.celebration, graphics, self.in_colour)
        else:
            cloth = Box(1, self.layout.top, TABLEAU_COLUMNS - 1, SIDE * self.layout.rows_a_card)
            yield Baize(Box(0, 0, TABLEAU_COLUMNS, 25) if graphics else cloth)
            yield from self._side()
            yield art.logo(self.stage, self.in_colour)
            yield from self._cards()
            if not graphics:
                yield from self._text_margins()
            elif scene.shows_numbers and scene.score < WINNING_SCORE:
                yield Drawing(cloth, partial(art.draw_numbers, typed_row=scene.typed_row))

    def _side(self) -> Iterator[Widget]:
        scene, layout = self.scene, self.layout
        number = f"Deal &#{scene.number}" if scene.number < 1_000_000 else f"&#{scene.number}"
        for action, box in layout.buttons.items():
            is_ours, is_dim = action not in MANUALS_BUTTONS, action in scene.dim
            text, is_lit = _BUTTONS.get(action, number), action in scene.lit
            yield Button(box, text, action, minor=is_ours, dim=is_dim, lit=is_lit)
        if self.stage.graphics:
            title = scene.standing or "Score"
            yield Plaque(layout.score, str(scene.score), "statistics", title=title)
        else:
            text = f"Score {scene.score}\n{scene.standing or f'of {WINNING_SCORE}'}"
            yield Plaque(layout.score, text, "statistics")
        yield Plaque(layout.message, scene.message or _ADVICE)
        yield Label(layout.player.column, layout.player.row, self._player_line(), strong=True)
        if scene.name_is_open:
            yield Drawing(layout.player, action="player")
        left = f"{scene.reserve} left"
        yield Label(RESERVE.centred(left) + (not self.stage.graphics), RESERVE.row + 5, left)
        if layout.clock:
            yield Drawing(layout.clock, action="pause")
            time = self._time()  # The stage keeps the picture of all that comes before a drawing.
            yield Label(layout.clock.centred(time), layout.clock.row, time)

    def _time(self) -> str:
        """A slow line is spared the seconds, and so is a terminal that cannot move its cursor."""
        seconds = self.seconds_played()
        if seconds is None or (self.is_fast and self.has_shades):
            return f"Time {clock_text(seconds)}"
        return f"Time {seconds // 60} min"

    def _player_line(self) -> str:
        scene, minutes = self.scene, self.stage.minutes_left
        time = "" if minutes is None else f" {minutes} min left"
        room = self.layout.player.width - len(time)
        has_arrow = scene.name_is_open and self.has_shades
        name = f"{scene.player[: room - 2]} ▼" if has_arrow else scene.player[:room]
        return name.ljust(room) + time if time else name.center(room)

    def _cards(self) -> Iterator[CardSpot]:
        scene, box_of = self.scene, self.layout.box_of
        top_card = _SOME_CARD if scene.reserve else None
        yield CardSpot(RESERVE, top_card, "deal", face_down=True, outlined=True)
        for place, card in enumerate(scene.tableau):
            yield CardSpot(
                box_of(place % SIDE, place // SIDE),
                card,
                place,
                face_down=place in scene.face_down,
                selected=place == scene.selected,
                hinted=place in (scene.hinted or ()),
                draggable=self.edition.drags_cards,
                fits=[a + b - place for a, b in scene.pairs if place in (a, b)],
            )
        for card, column, row in scene.sliding:
            yield CardSpot(box_of(column, row), card)

    def _text_margins(self) -> Iterator[Widget]:
        """The numbers of the rows and columns, and the keys that have no button."""
        for line in range(SIDE):
            box, digit = self.layout.box_of(line, line), str(line + 1)
            yield Label(box.column + 5, box.row - line * box.height - 1, digit)
            yield Label(0, box.row + 1, digit)
            if line == self.scene.typed_row:
                yield Drawing(box, in_text=partial(art.light_digit, row=box.row + 1, digit=digit))
        for row, keys in enumerate(_KEYS, self.layout.box_of(0, SIDE).row + 1):
            yield Label(0, row, keys.center(TABLEAU_COLUMNS))
