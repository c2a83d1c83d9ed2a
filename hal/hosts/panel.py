"""What the window lays over a program: the panel, the tab that opens it, and the inspector.

While one of them is in use it has the keys and the mouse, and the program gets neither.
"""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from hal.clock import RealClock
from hal.ega.frame import Frame
from hal.events import Key, Mouse
from hal.hosts import sheet
from hal.hosts.controls import Controls
from hal.hosts.monitors import SHARP
from hal.hosts.scaler import enlarged
from hal.hosts.sdl import pygame
from hal.hosts.window_keys import keystroke
from hal.hosts.window_picture import Overlay, WindowPicture
from hal.machine import Machine

if TYPE_CHECKING:
    from hal.inspector.viewer import Viewer

_KEYS = "Menu key or Ctrl+Alt+Enter"
_HELP = f"Click, or use the arrows and Enter. To come back: {_KEYS}, or mouse to the top."
_MENU_KEYS = 101, 118  # SDL's numbers for the key beside the right Ctrl
_HINT_SECONDS, _DWELL_SECONDS, _PAGE_SECONDS = 8.0, 0.3, 0.1
_TOP_EDGE = 0.01  # of the picture's height; a program's own menu bar must stay within reach
_MOVES = {
    pygame.K_LEFT: (0, -1),
    pygame.K_RIGHT: (0, 1),
    pygame.K_UP: (-1, 0),
    pygame.K_DOWN: (1, 0),
}
_ENTER = pygame.K_RETURN, pygame.K_KP_ENTER
_INPUT = (
    *(pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT, pygame.MOUSEWHEEL),
    *(pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP),
)


def _asks_for_panel(event: pygame.event.Event) -> bool:
    """Both are found by their place, so they work on any layout."""
    return event.type == pygame.KEYDOWN and bool(
        event.scancode in _MENU_KEYS
        or (event.key in _ENTER and event.mod & pygame.KMOD_CTRL and event.mod & pygame.KMOD_ALT)
    )


def _is_click(event: pygame.event.Event) -> bool:
    return event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT


def _resumes(event: pygame.event.Event) -> bool:
    """A key such as Ctrl does not, as it may be the start of a way back to the panel."""
    return _is_click(event) or (event.type == pygame.KEYDOWN and bool(keystroke(event)))


class Panel:
    def __init__(self, controls: Controls, clock: RealClock) -> None:
        """The clock is the window's own, which goes on during a pause."""
        self._controls, self._clock = controls, clock
        self._is_open, self._focus = False, (0, 0)
        self._had_last_key = False
        self._viewer: Viewer | None = None
        # Nothing is laid over `sharp` unasked, as it is chosen to see the exact picture.
        needs_hint = not controls.choices.knows_panel and controls.look != SHARP
        self._hint_ends = clock.now() + _HINT_SECONDS * needs_hint
        self._at_top_since, self.is_pointed_at = math.inf, False
        self._overlay: Overlay | None = None
        self._drawn: object = None  # all that the overlay was made from
        self._scale, self._inputs = 1.0, 0

    def show(self, pc: Machine, picture: WindowPicture) -> None:
        self.close_inspector()
        self._pc, self._picture, self._focus = pc, picture, (0, 0)

    def inspect(self) -> None:
        from hal.inspector.viewer import Viewer

        self._viewer = self._viewer or Viewer(self._pc, can_pause=self._controls.may_pause)
        self._viewer.open()
        self._is_open = False

    def close_inspector(self) -> None:
        if self._viewer:
            self._viewer.close()
        self._viewer = None

    @property
    def has_input(self) -> bool:
        return self._is_open or bool(self._open_viewer) or self._controls.is_paused

    @property
    def _open_viewer(self) -> "Viewer | None":
        return self._viewer if self._viewer and self._viewer.is_open else None

    def take(self, event: pygame.event.Event, mouse_is_held: bool) -> bool:
        """Say whether the event was for the panel."""
        had_input = self.has_input
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.WINDOWLEAVE):
            self._follow_mouse(None if mouse_is_held else getattr(event, "pos", None))
        if event.type not in _INPUT:
            return False
        if event.type == pygame.KEYDOWN:
            self._had_last_key = had_input
        elif event.type == pygame.TEXTINPUT:  # it follows its key, which may have shut the panel
            return self._had_last_key
        is_on_tab = self.is_pointed_at and not self._is_open
        if _asks_for_panel(event) or (is_on_tab and _is_click(event)):
            self._toggle()
            return True
        if self._is_open:
            self._take_in_panel(event)
        elif viewer := self._open_viewer:
            self._take_in_inspector(viewer, event)
        elif had_input and _resumes(event):
            self._controls.pause(False)
        return had_input

    def overlay(self) -> Overlay | None:
        """It is the same object for as long as it looks the same."""
        area = self._picture.area
        if self._is_open:
            rows, note = self._rows(), self._controls.note or _HELP
            looks = [(row.value, [button.is_on for button in row.buttons]) for row in rows]
            self._draw(
                (looks, self._focus, note, area),
                lambda: self._placed(sheet.sheet(rows, self._focus, note)),
            )
        elif viewer := self._open_viewer:
            moment = self._pc.now if self._controls.is_paused else self._pc.now // _PAGE_SECONDS
            self._draw((moment, self._inputs, area), lambda: self._page(viewer))
        elif text := self._tab_text():
            self._draw((text, area), lambda: self._placed(sheet.tab(text)))
        else:
            self._overlay, self._drawn, self.is_pointed_at = None, None, False
        return self._overlay

    def _draw(self, appearance: object, make: Callable[[], Overlay]) -> None:
        if appearance != self._drawn:
            self._drawn, self._overlay = appearance, make()

    def _placed(self, frame: Frame) -> Overlay:
        """At the top of the picture, and enlarged as much as it is."""
        area, (height, width) = self._picture.area, frame.indices.shape
        self._scale = min(max(area.width // 320 / 2, 1), area.width / width, area.height / height)
        size = max(round(width * self._scale), 1), max(round(height * self._scale), 1)
        image = pygame.surfarray.make_surface(enlarged(frame, size, SHARP).swapaxes(0, 1))
        return Overlay(image, image.get_rect(midtop=area.midtop))

    def _page(self, viewer: "Viewer") -> Overlay:
        page, area = viewer.picture(), self._picture.area
        self._scale = area.width / page.width
        image = pygame.image.frombytes(page.tobytes(), page.size, "RGB")
        # Whole times keep the letters sharp, and the rest of the way keeps them even.
        times = math.ceil(self._scale)
        image = pygame.transform.scale(image, (page.width * times, page.height * times))
        return Overlay(pygame.transform.smoothscale(image, area.size), area)

    def _tab_text(self) -> str:
        now = self._clock.now()
        if self._controls.is_paused:
            return "Paused. Any key resumes"
        if self._controls.recording:
            return "• Recording"
        if now < self._hint_ends or now > self._at_top_since + _DWELL_SECONDS:
            return f"≡ Panel: {_KEYS}"
        return ""

    def _follow_mouse(self, point: tuple[int, int] | None) -> None:
        area = self._picture.area
        overlay = self._overlay if self._is_open or not self._open_viewer else None
        self.is_pointed_at = bool(point and overlay and overlay.area.collidepoint(point))
        if point and (self.is_pointed_at or point[1] < area.top + area.height * _TOP_EDGE):
            self._at_top_since = min(self._at_top_since, self._clock.now())
        else:
            self._at_top_since = math.inf

    def _toggle(self) -> None:
        self._is_open, self._hint_ends, self._at_top_since = not self._is_open, 0, math.inf
        self.is_pointed_at = False
        if self._is_open:
            self._focus = 0, 0
            self._controls.choose(knows_panel=True)
        else:
            self._controls.note = ""

    def _rows(self) -> list[sheet.Row]:
        return self._controls.rows(self.inspect, self._toggle)

    def _in_overlay(self, point: tuple[int, int]) -> tuple[int, int]:
        left, top = self._overlay.area.topleft if self._overlay else (0, 0)
        return int((point[0] - left) // self._scale), int((point[1] - top) // self._scale)

    def _take_in_panel(self, event: pygame.event.Event) -> None:
        rows, key = self._rows(), event.key if event.type == pygame.KEYDOWN else None
        (row, column), is_pressed = self._focus, key in (*_ENTER, pygame.K_SPACE)
        if key in _MOVES:
            row, column = row + _MOVES[key][0], column + _MOVES[key][1]
        elif _is_click(event) or event.type == pygame.MOUSEMOTION:
            for place, area in sheet.button_areas(rows).items():
                if area.collidepoint(self._in_overlay(event.pos)):
                    (row, column), is_pressed = place, _is_click(event)
        row %= len(rows)
        self._focus = row, column = row, max(0, min(column, len(rows[row].buttons) - 1))
        if is_pressed:
            rows[row].buttons[column].press()
        elif key == pygame.K_ESCAPE or (_is_click(event) and not self.is_pointed_at):
            self._toggle()

    def _take_in_inspector(self, viewer: "Viewer", event: pygame.event.Event) -> None:
        given: list[Key | Mouse] = []
        if event.type == pygame.KEYDOWN:
            given = [Key(keystroke(event))]
        elif event.type == pygame.MOUSEWHEEL and event.y:
            given = [Key.of("up" if event.y > 0 else "down")]
        elif _is_click(event):
            given = [Mouse(*self._in_overlay(event.pos), buttons) for buttons in (1, 0)]
        for it in given:
            viewer.take(it)
        self._inputs += len(given)
