"""pygame's mouse events as a PC's mouse."""

import math

from hal.events import Mouse
from hal.hosts.sdl import pygame
from hal.hosts.window_picture import WindowPicture

_BUTTONS = {pygame.BUTTON_LEFT: 1, pygame.BUTTON_RIGHT: 2, pygame.BUTTON_MIDDLE: 4}
_FOCUS_CLICK_SECONDS = 0.03  # a press this soon after the focus is the one that brought it
_NEW_POINTER_SECONDS = 0.25  # a program hides its pointer for less than this while it draws


class WindowMouse:
    """The pointer is free, except while a program steers by its motion. Then it is held."""

    def __init__(self) -> None:
        self.is_held = False
        self._buttons = 0
        self._x = self._y = 0.0
        self._point: tuple[int, int] | None = None  # in the window, once the mouse has been there
        self._hidden_since = -math.inf  # the program's pointer
        self._is_inside = self._may_be_held = True
        self._ignores_a_press_until = -math.inf

    def lose_focus(self) -> None:
        self._ignores_a_press_until = math.inf
        self.let_go()

    def gain_focus(self, now: float) -> None:
        self._ignores_a_press_until = min(self._ignores_a_press_until, now + _FOCUS_CLICK_SECONDS)

    def let_go(self) -> None:
        """Let go of the pointer until the next click."""
        self._may_be_held = False

    def pass_over(self, event: pygame.event.Event) -> list[Mouse]:
        """The event was not for the program, whose buttons therefore come up."""
        self._point = getattr(event, "pos", self._point)
        held, self._buttons = self._buttons, 0
        return [self._state] if held else []

    def start_program(self) -> None:
        self._buttons, self._hidden_since = 0, -math.inf

    def place_new_pointer(self, is_drawn: bool, picture: WindowPicture, now: float) -> list[Mouse]:
        """A driver's pointer starts in the middle, but a click would land where the mouse is."""
        if not is_drawn:
            self._hidden_since = min(self._hidden_since, now)
            return []
        is_new, self._hidden_since = now - self._hidden_since > _NEW_POINTER_SECONDS, math.inf
        if not (is_new and self._point):
            return []
        self._x, self._y = picture.pixel_at(self._point)
        return [self._state]

    def suit(self, draws_pointer: bool, wants_motion: bool) -> None:
        """Show, hide or hold the desktop's pointer, as the program now needs."""
        is_held = wants_motion and self._may_be_held and self._is_inside
        is_visible = not (is_held or (self._is_inside and draws_pointer))
        if is_visible != pygame.mouse.get_visible():
            pygame.mouse.set_visible(is_visible)
        if is_held != self.is_held:
            self.is_held = is_held
            pygame.event.set_grab(is_held)  # grabbed and hidden, it gives endless motion

    def feed(self, event: pygame.event.Event, picture: WindowPicture, now: float) -> Mouse:
        """A press that gives the window the focus, or falls beside the picture, is no click."""
        if not self.is_held:
            self._point, self._is_inside = event.pos, picture.holds(event.pos)
            self._x, self._y = picture.pixel_at(event.pos)
        elif event.type == pygame.MOUSEMOTION:
            self._x += event.rel[0] * picture.pixels_a_point[0]
            self._y += event.rel[1] * picture.pixels_a_point[1]
        if event.type == pygame.MOUSEBUTTONDOWN:
            if self._is_inside and now > self._ignores_a_press_until:
                self._buttons |= _BUTTONS.get(event.button, 0)
            self._ignores_a_press_until, self._may_be_held = -math.inf, True
        elif event.type == pygame.MOUSEBUTTONUP:
            self._buttons &= ~_BUTTONS.get(event.button, 0)
        return self._state

    @property
    def _state(self) -> Mouse:
        return Mouse(math.floor(self._x), math.floor(self._y), self._buttons)
