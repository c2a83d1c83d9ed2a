"""pygame's mouse events as a PC's mouse."""

import math

from hal.events import Mouse
from hal.hosts.sdl import pygame
from hal.hosts.window_picture import WindowPicture

_BUTTONS = {pygame.BUTTON_LEFT: 1, pygame.BUTTON_RIGHT: 2, pygame.BUTTON_MIDDLE: 4}
_FOCUS_CLICK_SECONDS = 0.03  # a press this soon after the focus is the one that brought it


class WindowMouse:
    """The pointer is free, except while a program steers by its motion. Then it is held."""

    def __init__(self) -> None:
        self.is_held = False
        self._buttons = 0
        self._x = self._y = 0.0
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
            self._is_inside = picture.holds(event.pos)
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
        return Mouse(math.floor(self._x), math.floor(self._y), self._buttons)
