"""Between the game and the player: shows the scene, plays sounds, and turns input into actions."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Final

from games.kit.call import Call
from games.kit.limits import LimitReached, Limits
from games.kit.local.input import INSTANT, Cell, Gesture, Input, InputQueue, MouseInput
from games.kit.local.tones import sound
from games.kit.local.widgets import Box, Button, split_key
from games.montecarlo.scene import RESERVE, SCORE_BOX, CardPicture, Grid, Scene, View, Widget
from games.montecarlo.sounds import Sound
from hal import Machine

RIGHT_CLICK: Final = "right click"
ELSEWHERE: Final = "click elsewhere"
CANCEL: Final = "cancel"
TIME_UP: Final = "time up"
ABORT_KEYS = ("f10", "x")  # desktops and terminals often keep F10 for themselves

Choice = str | int  # an action, a key that is no button's, or a place on the tableau

_SHORTEST_SOUND = 0.02
_NEXT_FOCUS = {"tab": 1, "right": 1, "down": 1, "shift+tab": -1, "left": -1, "up": -1}


def _is_hold(given: Input | None) -> bool:
    return isinstance(given, MouseInput) and given.gesture is Gesture.HOLD


class Stage:
    def __init__(self, pc: Machine, view: View, scene: Scene, limits: Limits, grid: Grid) -> None:
        """`grid` is where clicks find the cards: the view's own, except in a replay."""
        self._pc, self.view, self.scene, self._limits, self._grid = pc, view, scene, limits, grid
        self._input = InputQueue(pc, view.mouse_units_a_row)
        self._input.show_pointer(True)
        self.animates = Call.of(pc).animates
        self.has_mouse = self._input.has_mouse
        self._is_covered = False  # a warning stands where a dialog was
        self.clicked = False  # whether the last choice came from the mouse
        self.on_abort_key: Callable[[], None] | None = None  # it works wherever the player is

    def show(self) -> None:
        self.scene.minutes_left, self._is_covered = self._limits.minutes_left, False
        self.view.draw(self.scene)

    @property
    def is_hurried(self) -> bool:
        """A key or click is waiting, so an animation should go straight to its end."""
        return self._input.is_waiting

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
                self._pc.wait(min(seconds, _SHORTEST_SOUND))
                if self._input.wait(max(seconds - _SHORTEST_SOUND, 0)):
                    break
        finally:
            self.tone(0)

    def choose(self, seconds: float = math.inf) -> Choice:
        """Wait for a key or a click, on the dialog if there is one, else on the table."""
        scene, until = self.scene, self._input.waited + seconds
        self.show()
        while (given := self._next(until)) is not None:
            self.clicked = isinstance(given, MouseInput)
            if given in ABORT_KEYS and (on_abort_key := self.on_abort_key):
                self.on_abort_key = None  # in the dialog that this opens, the key is an answer
                on_abort_key()
                self.on_abort_key = on_abort_key
                self.show()
                continue
            if isinstance(given, str):
                return self._buttons_by_key().get(given, given)
            target = self._target(given.cell)
            if target != self._target(given.origin):
                target = ELSEWHERE
            scene.pressed = target if given.gesture is Gesture.HOLD else None
            if given.gesture is Gesture.CLICK:
                return target
            if given.gesture is Gesture.RIGHT_CLICK:
                return RIGHT_CLICK
            if given.gesture is Gesture.BOTH:
                self.blank()
            self.show()
        return TIME_UP

    def blank(self) -> None:
        """Until the next key or click, which does nothing else."""
        self.scene.is_blank = True
        self._input.show_pointer(False)
        self.show()
        while _is_hold(self._next(math.inf)):
            pass
        self.scene.is_blank = False
        self._input.show_pointer(True)

    @contextmanager
    def dialog(self, focus: str | None = None) -> Iterator[None]:
        """Puts back whatever dialog was there before. The last screen of a call stays up."""
        before = self.scene.dialog, self.scene.focus
        self.scene.focus = focus
        yield
        self.scene.dialog, self.scene.focus = before

    def ask(self, widgets: Sequence[Widget], keys: Mapping[str, str] = {}) -> str:
        """The action chosen in a dialog, or CANCEL. `keys` gives actions for further keys."""
        scene = self.scene
        scene.dialog = list(widgets)
        actions = [action for _, action in self._hot_spots()]
        while True:
            if scene.focus not in actions:
                scene.focus = actions[0]
            choice = str(self.choose())
            if choice in keys:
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
            if arrived and not _is_hold(self._input.take()):  # it must not press an unseen button
                self.show()
        return None

    def _announce(self, message: str) -> None:
        """Where it can be read, even over a dialog or a blank screen."""
        scene = self.scene
        before = scene.dialog, scene.is_blank, scene.is_title
        scene.message, scene.dialog, scene.is_blank, scene.is_title = message, [], False, False
        self.show()
        scene.dialog, scene.is_blank, scene.is_title = before
        self._is_covered = bool(scene.dialog)

    def _hot_spots(self) -> list[tuple[Box, str]]:
        if self.scene.is_title:
            return []
        if self.scene.dialog:
            pressable = (w for w in self.scene.dialog if isinstance(w, Button | CardPicture))
            return [(widget.box, widget.action) for widget in pressable if widget.action]
        buttons = [(button.box, button.action) for button in self.scene.buttons]
        return [*buttons, (SCORE_BOX, "statistics"), (RESERVE, "deal")]

    def _buttons_by_key(self) -> dict[str, str]:
        widgets: Sequence[Widget] = self.scene.dialog or self.scene.buttons
        marked = ((*split_key(w.text), w.action) for w in widgets if isinstance(w, Button))
        return {text[key].lower(): action for text, key, action in marked if key is not None}

    def _target(self, cell: Cell) -> Choice:
        place = None if self.scene.dialog else self._grid.place_at(cell)
        hits = (action for box, action in self._hot_spots() if box.holds(cell))
        return next(hits, ELSEWHERE) if place is None else place
