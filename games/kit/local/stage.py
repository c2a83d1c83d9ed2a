"""Between a game and its player: shows widgets, and turns keys and clicks into their actions."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from games.kit.call import Call
from games.kit.limits import LimitReached, Limits
from games.kit.local.card_art import load_art
from games.kit.local.ega_view import EgaView
from games.kit.local.input import INSTANT, Gesture, Input, InputQueue, Keystroke, MouseInput
from games.kit.local.pictures import Pixels
from games.kit.local.pointing import CLICK, Pointing
from games.kit.local.text_view import TextView
from games.kit.local.widgets import (
    Action,
    Box,
    Button,
    CardSpot,
    Drag,
    Layer,
    ListLine,
    Part,
    Plaque,
    Widget,
    action_of,
    key_of,
)
from hal import Key, Machine

_FRAME = 1 / 40
_KEY_REPEAT_SECONDS = 0.15
_NEXT_FOCUS = {"tab": 1, "right": 1, "down": 1, "shift+tab": -1, "left": -1, "up": -1}
_WARNING_BOX = Box(18, 9, 44, 5)


class Stage:
    """A screen of widgets: in mode 10h if pixels reach the player, and otherwise in text.

    `table` is called for every picture, and gives the widgets from the back to the front. The stage
    keeps the call's time and idle limits. `lcd` is for a screen without colour.
    """

    def __init__(
        self, pc: Machine, table: Callable[[], Iterable[Widget]] = tuple, *, lcd: bool = False
    ) -> None:
        if not callable(table):
            raise TypeError(f"table must be a function that gives widgets, not {table!r}")
        self._pc, self._call, self._limits = pc, Call.of(pc), Limits.of(pc)
        self.table = table
        self.options: dict[str, Any] = {}  # "background" and "back" are the stage's own
        self.focus: Action | None = None
        self.clicked = False  # whether the last choice was made with the mouse
        self.pictures: Mapping[str, Pixels] = {}  # all that the card files hold
        self.complaints: list[str] = []  # about the hardware and the card files, for the player
        # Without an EGA, BL comes back as it went in. With one it is the memory: 64K times BL + 1.
        has_ega = 1 <= pc.interrupt(0x10, ah=0x12, bl=0x10).bl <= 3
        self.graphics = self._call.graphics and has_ega
        self._view: EgaView | TextView
        if self.graphics:
            self.pictures, self.complaints = load_art(Path())
            self._view = EgaView(pc, self.pictures, lcd)
        else:
            self._view = TextView(pc, self._call.ansi and not lcd, has_shades=self._call.ansi)
        if self._call.graphics and not has_ega:
            self.complaints = ["No EGA with 128K or more was found, so the game is shown as text."]
        self._input = InputQueue(pc, self._view.mouse_units_a_row)
        self._input.show_pointer(True)
        self.has_mouse = self._input.has_mouse
        self._pointing = Pointing()
        self._parts: list[Part] = []  # the table's, when it was last shown
        self._cards: list[CardSpot] = []  # where they were last drawn
        self._dialog: Layer | None = None
        self._hot_keys: dict[str, Callable[[], object]] = {}
        self._warning = ""
        self._is_blank = False
        self._deaf_until = 0.0
        self._clock_began = pc.waited
        self._shows_time = False  # whether the last picture asked for `seconds`

    @property
    def seconds(self) -> float:
        """A stopwatch, which may be set. It stands still while the screen is blank."""
        self._shows_time = True
        return self._pc.waited - self._clock_began

    @seconds.setter
    def seconds(self, seconds: float) -> None:
        self._clock_began = self._pc.waited - seconds

    @property
    def minutes_left(self) -> int | None:
        return self._limits.minutes_left

    def show(self) -> None:
        """Draw the table as it is now."""
        self._shows_time = False
        self._parts = self._table_parts()
        self._draw(self._parts)

    def choose(self, seconds: float = math.inf, *, arrows: bool = True) -> Action | Drag | None:
        """Show the table, and wait for the player. Returns None if `seconds` pass first.

        It gives a widget's action, a `Drag`, "click", "right click", or any other key's name. With
        `arrows`, those keys and Tab move the focus, and Enter or Space gives the action in focus.
        """
        until = self._input.waited + _checked(seconds)
        while (choice := self._choice(until)) is not None and arrows and not self.clicked:
            if choice in ("enter", "space") and self.focus in actions_in(self._parts):
                return self.focus
            if choice not in _NEXT_FOCUS:
                break
            self.focus = next_focus(self._parts, self.focus, choice)
        return choice

    def slide(self, seconds: float = 0.25) -> None:
        """Show the table, with each card that has moved sliding there. Input cuts it short."""
        parts, frames = self._table_parts(), round(min(_checked(seconds), 60) / _FRAME)
        spots = [part for part in parts if isinstance(part, CardSpot) and part.card]
        were, are = ({(it.card, it.box[:2]) for it in cards} for cards in (self._cards, spots))
        starts = dict(were - are)
        moving = [it for it in spots if it.card in starts and (it.card, it.box[:2]) not in were]
        still = [part for part in parts if part not in moving]
        for frame in range(1, frames + 1 if moving and self._call.animates else 0):
            if self.peek():
                break
            self._draw([*still, *(_on_way(it, starts[it.card], frame / frames) for it in moving)])
            self.wait(_FRAME)
        if not self.peek():
            self.show()

    def wait(self, seconds: float) -> bool:
        """A delay. A key or a click cuts it short, and is kept; the result says whether one did."""
        return self._input.wait(_checked(seconds))

    def peek(self) -> str | None:
        """The key that waits for `choose`, "click" if it is the mouse, or None."""
        given = self._input.peek()
        return CLICK if isinstance(given, MouseInput) else given

    def blank(self) -> None:
        """Blank the screen until the next key or click, which does nothing else."""
        seconds, self._is_blank = self.seconds, True
        self._input.show_pointer(False)
        self.show()
        try:
            while _is_hold(self._next(math.inf)):
                pass
        finally:
            self.seconds, self._is_blank = seconds, False
        self._input.show_pointer(True)

    @contextmanager
    def hot_key(self, key: str, action: Callable[[], object]) -> Iterator[None]:
        """Meanwhile that key calls `action`, even in a dialog, and the wait then goes on."""
        Key.of(key)  # It refuses a name that no key has.
        before = self._hot_keys
        self._hot_keys = before | {key.lower(): action}
        try:
            yield
        finally:
            self._hot_keys = before

    def _table_parts(self) -> list[Part]:
        return checked_parts(self.table())

    def _draw(self, parts: list[Part]) -> None:
        pointing = self._pointing
        if self._is_blank and not self._warning:
            self._view.blank()
            return
        if self._dialog:
            layers = [Layer(parts, self.focus), self._dialog._replace(pressed=pointing.pressed)]
        else:
            layers = [Layer(pointing.as_held(parts), self.focus, pointing.pressed)]
        self._cards = [part for part in layers[0].parts if isinstance(part, CardSpot)]
        if self._warning:
            layers.append(Layer([Plaque(_WARNING_BOX, self._warning)]))
        self._view.draw(layers, self.options.get("background", ""), self.options.get("back", ""))

    def _choose_in_dialog(
        self, dialog: Layer, until: float, takes_text: bool
    ) -> Action | Drag | None:
        """One key or click. The screen keeps the dialog until something else is shown."""
        behind, self._dialog = self._dialog, dialog
        try:
            return self._choice(until, takes_text)
        finally:
            self._dialog = behind

    def _be_deaf(self, seconds: float) -> None:
        """Ignore clicks, Space and Enter for that long, and a press that has begun."""
        self._deaf_until = self._input.waited + seconds
        if seconds:
            self._input.ignore_press()
            self._pointing.let_go()

    def _choice(self, until: float, takes_text: bool = False) -> Action | Drag | None:
        self.show()
        while (given := self._next(until)) is not None:
            if self._is_too_early(given):
                continue
            parts = self._dialog.parts if self._dialog else self._parts
            self.clicked = isinstance(given, MouseInput)
            if isinstance(given, MouseInput):
                choice = self._pointing.follow(given, parts)
                if given.gesture is Gesture.BOTH:
                    self.blank()
            else:
                choice = self._key(given, parts, takes_text)
            if choice is not None:
                return choice
            self.show()
        return None

    def _key(self, key: Keystroke, parts: list[Part], takes_text: bool) -> Action | None:
        if self._pointing.carried:  # The key may move the cards, so the drag is called off.
            self._input.ignore_press()
            self._pointing.let_go()
        if takes_text and key.character:
            return key
        if key in self._hot_keys:
            # In a dialog that the action opens, the same key may be an answer.
            hot_keys, self._hot_keys = self._hot_keys, {}
            try:
                hot_keys[key]()
            finally:
                self._hot_keys = hot_keys
            return None
        buttons = (part for part in parts if isinstance(part, Button))
        return next((button.action for button in buttons if key_of(button.text) == key), str(key))

    def _is_too_early(self, given: Input) -> bool:
        now = self._input.waited
        if now >= self._deaf_until:
            return False
        if isinstance(given, MouseInput):
            self._input.ignore_press()
            return given.gesture is not Gesture.BOTH
        if given in ("space", "enter"):  # If the key is held down, its repeats are early too.
            self._deaf_until = max(self._deaf_until, now + _KEY_REPEAT_SECONDS)
            return True
        return False

    def _next(self, until: float) -> Input | None:
        """Meanwhile the table is drawn each second, if it shows the time or a limit is running."""
        is_limited = self._call.minutes is not None or self._call.idle_seconds
        while (left := until - self._input.waited) >= INSTANT:
            if self._shows_time or is_limited:
                left = min(left, 1 + INSTANT - (self._pc.waited - self._clock_began) % 1)
            arrived = self._input.wait(left)
            if arrived:
                self._limits.note_activity()
            try:
                self._warning = self._limits.check() or self._warning
            except LimitReached as reason:
                self._warning = str(reason)
                self.show()
                raise
            if not arrived:
                self.show()
            elif not (self._warning and self._dialog):
                self._warning = ""
                return self._input.take()
            elif not _is_hold(self._input.take()):  # It must not press a button behind the warning.
                self._warning = ""
                self.show()
        return None


def checked_parts(widgets: Iterable[Part]) -> list[Part]:
    parts = list(widgets)
    for part in parts:
        if not isinstance(part, Part):
            raise TypeError(f"a widget must be such as a Button or a CardSpot, not {part!r}")
    return parts


def actions_in(parts: list[Part]) -> list[Action]:
    """Those that the focus goes through, in order."""
    actions = (action_of(part) for part in parts if not isinstance(part, ListLine))
    return [action for action in dict.fromkeys(actions) if action is not None]


def next_focus(parts: list[Part], focus: Action | None, key: object) -> Action | None:
    """Where a key moves the focus. Most keys leave it where it is."""
    actions = actions_in(parts)
    if focus is None or focus not in actions:
        return next(iter(actions), None)
    return actions[(actions.index(focus) + _NEXT_FOCUS.get(str(key), 0)) % len(actions)]


def _on_way(spot: CardSpot, start: tuple[int, ...], share: float) -> CardSpot:
    """Cards keep to whole cells, because a line that has carried those can use them again."""
    column, row = (round(a + (b - a) * share) for a, b in zip(start, spot.box, strict=False))
    return CardSpot(spot.box._replace(column=column, row=row), spot.card, face_down=spot.face_down)


def _is_hold(given: Input | None) -> bool:
    return isinstance(given, MouseInput) and given.gesture is Gesture.HOLD


def _checked(seconds: float) -> float:
    if not isinstance(seconds, int | float):
        raise TypeError(f"seconds must be a number, not {seconds!r}")
    if not seconds >= 0:
        raise ValueError(f"seconds must be 0 or more, not {seconds!r}")
    return seconds
