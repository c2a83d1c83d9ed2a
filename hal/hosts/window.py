"""A desktop window as the monitor, keyboard, mouse and speaker of a machine."""

import math
from pathlib import Path

from hal.events import Event, Key, Mouse, Quit
from hal.host import Host
from hal.hosts.audio import Audio
from hal.hosts.desktop_window import DesktopWindow
from hal.hosts.sdl import pygame
from hal.hosts.view import View
from hal.hosts.window_keys import pressed_key, shift_flags, typed_keys
from hal.hosts.window_picture import STATUS_HEIGHT, WindowPicture, icon
from hal.scheduler import BACKLOG

SLICE = 0.008
_BLINK_SLICE = 1 / 30
_ALERT_SECONDS = 0.5  # after an event; key repeats come from a timer, which wakes nobody
_FOCUS_CLICK_SECONDS = 0.03  # a press this soon after the focus is the one that brought it
_BUTTONS = {pygame.BUTTON_LEFT: 1, pygame.BUTTON_RIGHT: 2, pygame.BUTTON_MIDDLE: 4}
_REDRAW = (pygame.WINDOWSIZECHANGED, pygame.WINDOWEXPOSED)
_MODIFIERS = pygame.KMOD_ALT | pygame.KMOD_CTRL | pygame.KMOD_SHIFT


class Window(Host):
    def __init__(
        self,
        memory: Path | None = None,
        *,
        full_screen: bool = False,
        has_status: bool = False,
        monitor: bool = False,
    ) -> None:
        """`memory` is the file that keeps its size and place.

        With `has_status`, the view's line of text stands below the picture. A `monitor` only
        shows someone else's screen: it is silent, and closing it ends nothing.
        """
        self._extra_height = STATUS_HEIGHT if has_status else 0
        self._desktop = DesktopWindow(icon(), self._extra_height, memory)
        if full_screen:
            self._desktop.toggle_full_screen()
        pygame.key.set_repeat(400, 40)
        self._descriptor = self._desktop.event_descriptor()
        self._monitor, self._is_open, self._is_busy = monitor, True, False
        self._buttons = self._shift = 0
        self._inside = True
        self._ignores_a_press_until = -math.inf

    def show(self, view: View, title: str) -> None:
        if self._is_open:
            self._desktop.set_title(title)
            self._view, self._pc, self._audio = view, view.pc, Audio(view.pc)
            self._picture, self._last_event_at = (
                WindowPicture(view, self._extra_height),
                view.pc.now,
            )
            view.pc.scheduler.attach(self)

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._desktop.close()

    def present(self) -> None:
        # While it draws, Xlib may take in events, which then wake nobody.
        busy = self._picture.paint() or self._pc.now < self._last_event_at + _ALERT_SECONDS
        system_pointer = not (self._inside and not self._monitor and self._view.draws_pointer)
        if system_pointer != pygame.mouse.get_visible():
            pygame.mouse.set_visible(system_pointer)
        self._is_busy = (not self._monitor and self._audio.feed()) or busy

    def longest_sleep(self) -> float:
        if self._is_busy or self._descriptor is None:
            return SLICE
        return math.inf if self._pc.ega.attributes.graphics else _BLINK_SLICE

    def descriptors(self) -> list[int]:
        # A moving mouse may report 1,000 times a second, so it wakes us once a slice at most.
        is_quiet = self._pc.now >= self._last_event_at + SLICE
        return [self._descriptor] if is_quiet and self._descriptor is not None else []

    def poll(self) -> None:
        for event in pygame.event.get():
            self._last_event_at = self._pc.now
            if event.type == pygame.QUIT and self._monitor:
                self._pc.scheduler.detach(Window)
                return self.close()
            if event.type == pygame.QUIT:
                raise Quit("the window was closed")
            if event.type in _REDRAW:
                self._picture.lay_out()
            elif event.type == pygame.WINDOWFOCUSLOST:
                self._ignores_a_press_until = math.inf
            elif event.type == pygame.WINDOWFOCUSGAINED:
                soon = self._pc.now + _FOCUS_CLICK_SECONDS
                self._ignores_a_press_until = min(self._ignores_a_press_until, soon)
            elif event.type == pygame.TEXTINPUT:
                self._post(*typed_keys(event.text, self._shift))
            elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
                self._key(event)
            elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                self._mouse(event)

    def _post(self, *events: Event) -> None:
        for event in () if self._monitor else events:
            if isinstance(event, Mouse) or len(self._pc.scheduler.events) < 16 * BACKLOG:
                self._pc.post(event)

    def _key(self, event: pygame.event.Event) -> None:
        down = event.type == pygame.KEYDOWN
        is_enter = event.key in (pygame.K_RETURN, pygame.K_KP_ENTER)
        is_plain_f11 = event.key == pygame.K_F11 and not event.mod & _MODIFIERS
        if down and (is_plain_f11 or (is_enter and event.mod & pygame.KMOD_ALT)):
            self._desktop.toggle_full_screen()
        elif down and (key := pressed_key(event.key, event.mod)):
            self._post(key)
        elif shift_flags(event.mod) != self._shift:
            self._post(Key(0, shift_flags(event.mod)))
        self._shift = shift_flags(event.mod)

    def _mouse(self, event: pygame.event.Event) -> None:
        """A press that gives the window the focus, or falls beside the picture, is no click."""
        self._inside = self._picture.holds(event.pos)
        if event.type == pygame.MOUSEBUTTONDOWN:
            if self._inside and self._pc.now > self._ignores_a_press_until:
                self._buttons |= _BUTTONS.get(event.button, 0)
            self._ignores_a_press_until = -math.inf
        elif event.type == pygame.MOUSEBUTTONUP:
            self._buttons &= ~_BUTTONS.get(event.button, 0)
        self._post(Mouse(*self._picture.pixel_at(event.pos), self._buttons))
