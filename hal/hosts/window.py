"""A desktop window as the monitor, keyboard, mouse and speaker of a machine."""

import math
from pathlib import Path

from hal.events import Event, KeyUp, Mouse, Quit
from hal.host import Host
from hal.hosts.audio import Audio
from hal.hosts.desktop_window import DesktopWindow
from hal.hosts.sdl import pygame
from hal.hosts.view import WindowView
from hal.hosts.window_keys import WindowKeyboard
from hal.hosts.window_mouse import WindowMouse
from hal.hosts.window_picture import STATUS_HEIGHT, WindowPicture, icon
from hal.scheduler import BACKLOG

SLICE = 0.008
_BLINK_SLICE = 1 / 30
_ALERT_SECONDS = 0.5  # after an event; SDL's own may follow, with no sign on the socket
_REDRAW = (pygame.WINDOWSIZECHANGED, pygame.WINDOWEXPOSED, pygame.WINDOWSHOWN)
_HOW_TO_FREE = " (Ctrl+F10 frees the mouse)"
_MODIFIERS = pygame.KMOD_ALT | pygame.KMOD_CTRL | pygame.KMOD_SHIFT


def _asks_for_full_screen(key: pygame.event.Event) -> bool:
    if key.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
        return bool(key.mod & pygame.KMOD_ALT)
    return key.key == pygame.K_F11 and not key.mod & _MODIFIERS


def _frees_mouse(key: pygame.event.Event) -> bool:
    return key.key == pygame.K_F10 and bool(key.mod & pygame.KMOD_CTRL)


class Window(Host):
    def __init__(
        self,
        memory: Path | None = None,
        *,
        full_screen: bool = False,
        has_status: bool = False,
        monitor: str | bool | None = None,
        may_pause: bool = False,
        only_watches: bool = False,
    ) -> None:
        """`memory` is the file that keeps its size, place and settings.

        `monitor` is one of MONITORS, or None for the remembered one. With `has_status`, the
        view's line of text stands below the picture. It `may_pause` the machine unless someone
        else could be waiting. One that `only_watches` shows a caller's screen: it is silent,
        and closing it ends nothing.
        """
        self._extra_height = STATUS_HEIGHT if has_status else 0
        self._desktop = DesktopWindow(icon(), self._extra_height, memory)
        if full_screen:
            self._desktop.toggle_full_screen()
        self._descriptor = self._desktop.event_descriptor()
        self._only_watches, self._is_open, self._is_busy = (
            only_watches or monitor is True,
            True,
            False,
        )
        self._mouse = WindowMouse()

    def show(self, view: WindowView, title: str) -> None:
        if self._is_open:
            self._desktop.set_title(title)
            self._title = title
            self._view, self._pc, self._audio = view, view.pc, Audio(view.pc)
            self._picture, self._last_event_at = (
                WindowPicture(view, self._extra_height),
                view.pc.now,
            )
            self._keyboard = WindowKeyboard()
            view.pc.scheduler.attach(self)

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._desktop.close()

    def present(self) -> None:
        # Xlib may read events while it draws, and its socket would then not end our sleep.
        busy = self._picture.paint() or self._pc.now < self._last_event_at + _ALERT_SECONDS
        if not self._only_watches:
            was_held = self._mouse.is_held
            self._mouse.suit(self._view.draws_pointer, self._pc.mouse.wants_motion)
            if was_held != self._mouse.is_held:
                self._desktop.set_title(self._title + _HOW_TO_FREE * self._mouse.is_held)
        self._is_busy = (not self._only_watches and self._audio.feed()) or busy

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
            if event.type == pygame.QUIT and self._only_watches:
                self._pc.scheduler.detach(Window)
                return self.close()
            if event.type == pygame.QUIT:
                raise Quit("the window was closed")
            if event.type in _REDRAW:
                self._picture.lay_out()
            elif event.type == pygame.WINDOWFOCUSLOST:
                self._mouse.lose_focus()
                self._post(*self._keyboard.release_all())
            elif event.type == pygame.WINDOWFOCUSGAINED:
                self._mouse.gain_focus(self._pc.now)
            elif event.type == pygame.KEYDOWN and self._mouse.is_held and _frees_mouse(event):
                self._mouse.let_go()
            elif event.type == pygame.KEYDOWN and _asks_for_full_screen(event):
                self._desktop.toggle_full_screen()
            elif event.type in (pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT):
                self._post(*self._keyboard.feed(event))
            elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                mouse = self._mouse.feed(event, self._picture, self._pc.now)
                self._post(*self._keyboard.flush(), mouse)
        self._post(*self._keyboard.flush())

    def _post(self, *events: Event) -> None:
        for event in () if self._only_watches else events:
            if isinstance(event, Mouse | KeyUp) or len(self._pc.scheduler.events) < 16 * BACKLOG:
                self._pc.post(event)
