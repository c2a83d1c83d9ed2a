"""Between the game and the player: shows the scene, plays sounds, and turns input into actions."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Final, NamedTuple

from games.kit.call import Call
from games.kit.limits import LimitReached, Limits
from games.kit.local.input import INSTANT, Cell, Gesture, Input, InputQueue, Keystroke, MouseInput
from games.kit.local.tones import sound
from games.kit.local.widgets import Box, Button, split_key
from games.montecarlo.rules import Pair
from games.montecarlo.scene import (
    PLAYER_LINE,
    RESERVE,
    CardPicture,
    Carried,
    Grid,
    Mark,
    Scene,
    View,
    Widget,
)
from games.montecarlo.sounds import Sound
from hal import Machine

RIGHT_CLICK: Final = "right click"
ELSEWHERE: Final = "click elsewhere"
CANCEL: Final = "cancel"
TIME_UP: Final = "time up"
ABORT_KEYS = ("f10", "x")  # desktops and terminals often keep F10 for themselves


class Drag(NamedTuple):
    """A card was dragged from one place on the tableau to another."""

    source: int
    target: int


Choice = str | int | Drag  # a button's action, any other key, or a place on the tableau

_SHORTEST_SOUND = 0.02
_SECONDS_TO_SEE = 0.5  # a dialog that was not asked for takes no press until it has been up so long
_BITS_A_BYTE = 10
_KEY_REPEAT_SECONDS = 0.15
_DRAG_COLUMNS, _DRAG_ROWS = 3, 2  # a press that moves less within its card is an unsteady click
_NEXT_FOCUS = {"tab": 1, "right": 1, "down": 1, "shift+tab": -1, "left": -1, "up": -1}


def _is_hold(given: Input | None) -> bool:
    return isinstance(given, MouseInput) and given.gesture is Gesture.HOLD


class Stage:
    def __init__(self, pc: Machine, view: View, scene: Scene, limits: Limits, grid: Grid) -> None:
        """`grid` turns clicks into places. In a replay it is that of the recorded view."""
        self._pc, self.view, self.scene, self._limits, self._grid = pc, view, scene, limits, grid
        self._input = InputQueue(pc, view.mouse_units_a_row)
        self._input.show_pointer(True)
        self.animates = Call.of(pc).animates
        self.has_mouse = self._input.has_mouse
        self._is_covered = False  # a warning stands where a dialog was
        self.clicked = False  # whether the last choice came from the mouse
        self.on_abort_key: Callable[[], None] | None = None  # called even from inside a dialog
        self._unseen_until = self._seconds_blank = self._seconds_of_sound = 0.0
        self._takes_text = False
        self.baud = Call.of(pc).baud or math.inf

    @property
    def seconds_played(self) -> float:
        """The game's clock, which stops while the screen is blank."""
        return self._input.waited + self._seconds_of_sound - self._seconds_blank

    def show(self) -> None:
        self.scene.minutes_left, self._is_covered = self._limits.minutes_left, False
        self.view.draw(self.scene)

    @property
    def is_hurried(self) -> bool:
        """A key or click is waiting, so an animation should go straight to its end."""
        return self._input.is_waiting

    def swallow(self, key: str) -> None:
        """Drop the input that is waiting, if it is that key."""
        if self._input.peek() == key:
            self._input.take()

    def hold(self, seconds: float) -> None:
        """Show the scene for that long, unless hurried."""
        if not self.is_hurried:
            self.show()
            self._input.wait(seconds)

    def tone(self, hertz: int) -> None:
        sound(self._pc, hertz * self.scene.options.sound)

    def play(self, notes: Sound) -> None:
        """Show the scene and play. Input cuts the sound short, though never to nothing."""
        self.show()
        try:
            for hertz, seconds in notes:
                self.tone(hertz)
                self._seconds_of_sound += self._pc.wait(min(seconds, _SHORTEST_SOUND))
                if self._input.wait(max(seconds - _SHORTEST_SOUND, 0)):
                    break
        finally:
            self.tone(0)

    def choose(self, seconds: float = math.inf) -> Choice:
        """Wait for a key or a click, on the dialog if there is one, else on the table."""
        until = self._input.waited + seconds
        self.show()
        while (given := self._next(until)) is not None:
            if self._is_too_early(given):
                continue
            self.clicked = isinstance(given, MouseInput)
            choice = self._click(given) if isinstance(given, MouseInput) else self._key(given)
            if choice is not None:
                return choice
            self.show()
        return TIME_UP

    def hinted_pair(self, choice: Choice) -> Pair | None:
        """The pair that is lit as a hint, if the choice takes it: a click on it, or Enter."""
        lit = sorted(place for place, mark in self.scene.marks.items() if mark is Mark.HINT)
        if not lit or self.scene.is_first_edition:
            return None
        is_dragged = isinstance(choice, Drag) and sorted(choice) == lit
        return (lit[0], lit[1]) if choice in ("enter", *lit) or is_dragged else None

    def _key(self, key: Keystroke) -> Choice | None:
        if self.scene.carried:  # The key may move the cards, so the drag is called off.
            self._input.ignore_press()
            self.scene.carried = self.scene.pressed = None
        if self._takes_text and key.character:
            return key
        if key in ABORT_KEYS and (on_abort_key := self.on_abort_key):
            # In the dialog that this opens, the same key is an answer.
            self.on_abort_key, took_text = None, self._takes_text
            on_abort_key()
            self.on_abort_key, self._takes_text = on_abort_key, took_text
            return None
        return self._buttons_by_key().get(key, key)

    def _click(self, given: MouseInput) -> Choice | None:
        scene, is_held = self.scene, given.gesture is Gesture.HOLD
        source, target = self._target(given.origin), self._target(given.cell)
        carried = self._carried(source, target, given)
        scene.carried = carried if is_held else None
        choice: Choice = target if target == source else ELSEWHERE
        scene.pressed = (target if carried or target == source else None) if is_held else None
        if carried and isinstance(target, int) and target != source:
            choice = Drag(carried.place, target)
        if given.gesture is Gesture.BOTH:
            self.blank()
        return {Gesture.CLICK: choice, Gesture.RIGHT_CLICK: RIGHT_CLICK}.get(given.gesture)

    def _carried(self, source: str | int, target: str | int, given: MouseInput) -> Carried | None:
        scene = self.scene
        if not isinstance(source, int) or not scene.card_at(source) or scene.is_first_edition:
            return None
        across, down = given.cell[0] - given.origin[0], given.cell[1] - given.origin[1]
        is_far = abs(across) >= _DRAG_COLUMNS or abs(down) >= _DRAG_ROWS or target != source
        return Carried(source, across, down) if is_far or scene.carried else None

    def _is_too_early(self, given: Input) -> bool:
        """Whether it would press a button of a dialog that the player cannot have seen yet."""
        now = self._input.waited
        if now >= self._unseen_until:
            return False
        if isinstance(given, MouseInput):
            self._input.ignore_press()
            return given.gesture is not Gesture.BOTH
        if given in ("space", "enter"):  # If the key is held down, its repeats are early too.
            self._unseen_until = max(self._unseen_until, now + _KEY_REPEAT_SECONDS)
            return True
        return False

    def blank(self) -> None:
        """Until the next key or click, which does nothing else."""
        self.scene.is_blank = True
        self._input.show_pointer(False)
        self.show()
        began = self._input.waited
        while _is_hold(self._next(math.inf)):
            pass
        self._seconds_blank += self._input.waited - began
        self.scene.is_blank = False
        self._input.show_pointer(True)

    @contextmanager
    def dialog(self, focus: str | None = None, unasked_bytes: int = 0) -> Iterator[None]:
        """Put back the earlier dialog afterwards, unless the program is ending.

        A dialog that the player did not ask for gives about how many bytes it takes on a line.
        It then ignores clicks, Space and Enter until it can have been seen.
        """
        scene = self.scene
        before, scene.focus = (scene.dialog, scene.focus), focus
        if unasked_bytes and not scene.is_first_edition:
            self._input.ignore_press()
            scene.pressed = scene.carried = None
            on_the_line = unasked_bytes * _BITS_A_BYTE / self.baud
            self._unseen_until = self._input.waited + on_the_line + _SECONDS_TO_SEE
        yield
        (scene.dialog, scene.focus), self._unseen_until, self._takes_text = before, 0, False

    def ask(
        self, widgets: Sequence[Widget], keys: Mapping[str, str] = {}, takes_text: bool = False
    ) -> str:
        """The action chosen in a dialog, or CANCEL. `keys` gives actions for further keys.

        With `takes_text`, a key that types a character is returned as its `Keystroke`.
        """
        scene = self.scene
        scene.dialog, self._takes_text = list(widgets), takes_text
        actions = [action for _, action in self._hot_spots()]
        while True:
            if scene.focus not in actions:
                scene.focus = actions[0]
            given = self.choose()
            if takes_text and isinstance(given, Keystroke) and given.character:
                return given
            if (choice := str(given)) in keys:
                return keys[choice]
            if choice in actions:
                return choice
            if choice in (RIGHT_CLICK, "escape"):
                return CANCEL
            if choice in ("enter", "space"):
                return scene.focus
            step = _NEXT_FOCUS.get(choice, 0)
            scene.focus = actions[(actions.index(scene.focus) + step) % len(actions)]

    def _next(self, until: float) -> Input | None:
        scene = self.scene
        while (left := until - self._input.waited) >= INSTANT:
            arrived = self._input.wait(min(left, 1.0))
            if arrived:
                self._limits.note_activity()
            try:
                warning = self._limits.check()
            except LimitReached as reason:
                self._announce(str(reason))
                raise
            if warning:
                self._announce(warning)
            elif scene.minutes_left != self._limits.minutes_left:
                self.show()
            if arrived and not self._is_covered:
                return self._input.take()
            if arrived and not _is_hold(self._input.take()):  # It only brings the dialog back.
                self.show()
        return None

    def _announce(self, message: str) -> None:
        """Show a message where it can be read, putting aside any dialog or blank screen."""
        scene = self.scene
        before = scene.dialog, scene.celebration, scene.is_blank, scene.is_title
        scene.message, scene.dialog, scene.celebration = message, [], None
        scene.is_blank = scene.is_title = False
        self.show()
        scene.dialog, scene.celebration, scene.is_blank, scene.is_title = before
        self._is_covered = bool(scene.dialog)

    def _hot_spots(self) -> list[tuple[Box, str]]:
        if self.scene.is_title:
            return []
        if self.scene.dialog:
            pressable = (w for w in self.scene.dialog if isinstance(w, Button | CardPicture))
            return [(widget.box, widget.action) for widget in pressable if widget.action]
        name = [(PLAYER_LINE._replace(height=2), "player")] * self.scene.name_is_open
        buttons = [(button.box, button.action) for button in self.scene.buttons]
        return [*buttons, (self.scene.score_box, "statistics"), (RESERVE, "deal"), *name]

    def _buttons_by_key(self) -> dict[str, str]:
        widgets: Sequence[Widget] = self.scene.dialog or self.scene.buttons
        marked = ((*split_key(w.text), w.action) for w in widgets if isinstance(w, Button))
        return {text[key].lower(): action for text, key, action in marked if key is not None}

    def _target(self, cell: Cell) -> str | int:
        place = None if self.scene.dialog else self._grid.place_at(cell)
        hits = (action for box, action in self._hot_spots() if box.holds(cell))
        return next(hits, ELSEWHERE) if place is None else place
