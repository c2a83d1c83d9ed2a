"""A desktop window as the monitor, keyboard, mouse and speaker of a machine."""

import math
from pathlib import Path

from hal.clock import RealClock
from hal.events import Event, KeyUp, Mouse, Quit
from hal.host import Host
from hal.hosts.audio import Audio
from hal.hosts.controls import Controls
from hal.hosts.desktop_window import DesktopWindow
from hal.hosts.panel import Panel
from hal.hosts.sdl import pygame
from hal.hosts.sound_card import SoundCard
from hal.hosts.view import WindowView
from hal.hosts.window_keys import WindowKeyboard
from hal.hosts.window_mouse import WindowMouse
from hal.hosts.window_picture import STATUS_HEIGHT, WindowPicture, icon
from hal.hosts.window_settings import recall
from hal.scheduler import BACKLOG

SLICE = 0.008
_NEXT_REFRESH, _BLINK_SLICE = 1 / 50, 1 / 30
_ALERT_SECONDS = 0.5  # after an event; SDL's own may follow, with no sign on the socket
_REDRAW = (pygame.WINDOWSIZECHANGED, pygame.WINDOWEXPOSED, pygame.WINDOWSHOWN)
_HOW_TO_FREE = " (Ctrl+F10 frees the mouse)"
_MODIFIERS = pygame.KMOD_ALT | pygame.KMOD_CTRL | pygame.KMOD_SHIFT


def _asks_for_full_screen(key: pygame.event.Event) -> bool:
    if key.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
        return bool(key.mod & pygame.KMOD_ALT and not key.mod & pygame.KMOD_CTRL)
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
        monitor: str | None = None,
        may_pause: bool = False,
        only_watches: bool = False,
        inspects: bool = False,
    ) -> None:
        """`memory` is the file that keeps its size, place and settings.

        `monitor` is one of MONITORS, or None for the remembered one. With `has_status`, the
        view's line of text stands below the picture. It `may_pause` the machine unless someone
        else could be waiting. One that `only_watches` shows a caller's screen: it is silent,
        and closing it ends nothing. One that `inspects` starts each program in the inspector.
        """
        self._extra_height = STATUS_HEIGHT if has_status else 0
        self._placement, choices = recall(memory)
        self._desktop = DesktopWindow(icon(), self._extra_height, self._placement)
        self._controls = Controls(self._desktop, memory, choices, may_pause, only_watches)
        if monitor and monitor != choices.monitor:
            self._controls.choose(monitor=monitor)
        if full_screen:
            self._desktop.toggle_full_screen()
        self._descriptor = self._desktop.event_descriptor()
        self._only_watches, self._inspects = only_watches, inspects
        self._is_open, self._is_sounding, self._has_drawn = True, False, False
        self._resumes_when_restored = False
        self._clock = RealClock()  # the machine's stands still during a pause
        self._panel = Panel(self._controls, self._clock)
        self._mouse, self._card = WindowMouse(), SoundCard()

    def show(self, view: WindowView, title: str) -> None:
        if not self._is_open:
            return
        self._desktop.set_title(title)
        self._view, self._pc, self._title = view, view.pc, title
        self._picture = WindowPicture(view, self._extra_height, self._controls.look)
        self._audio = Audio(view, self._card, self._controls.choices)
        self._keyboard, self._last_event_at = WindowKeyboard(), self._clock.now()
        self._mouse.start_program()
        self._controls.show(view.pc, self._picture, title)
        self._panel.show(view.pc, self._picture)
        if self._inspects:
            self._panel.inspect()
        view.pc.scheduler.attach(self)

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._panel.close_inspector()
            self._controls.close()
            if self._desktop.placement_to_remember() != self._placement:
                self._controls.choose()
            pygame.quit()

    def present(self) -> None:
        panel, view = self._panel, self._view
        self._has_drawn = self._picture.paint(self._controls.look, panel.overlay())
        self._controls.record_frame()
        if self._only_watches:
            return
        was_held, is_programs = self._mouse.is_held, not (panel.has_input or panel.is_pointed_at)
        self._mouse.suit(
            is_programs and view.draws_pointer, is_programs and view.pc.mouse.wants_motion
        )
        if was_held != self._mouse.is_held:
            self._desktop.set_title(self._title + _HOW_TO_FREE * self._mouse.is_held)
        is_drawn = view.draws_pointer and not panel.has_input
        self._post(*self._mouse.place_new_pointer(is_drawn, self._picture, self._clock.now()))

    def longest_sleep(self) -> float:
        is_alert = self._clock.now() < self._last_event_at + _ALERT_SECONDS
        if is_alert or self._is_sounding or self._descriptor is None:
            return SLICE
        # Xlib may have read events while it drew, and its socket would then not end our sleep.
        if self._has_drawn and pygame.event.peek():
            return 0
        if self._picture.is_behind:
            return _NEXT_REFRESH
        is_still = self._pc.ega.attributes.graphics and not self._panel.has_input
        return math.inf if is_still else _BLINK_SLICE

    def descriptors(self) -> list[int]:
        # A moving mouse may report 1,000 times a second, so it wakes us once a slice at most.
        is_quiet = self._clock.now() >= self._last_event_at + SLICE
        return [self._descriptor] if is_quiet and self._descriptor is not None else []

    def poll(self) -> None:
        # Sound comes first, as drawing would hold it up.
        self._is_sounding = not self._only_watches and self._audio.feed()
        for event in pygame.event.get():
            self._last_event_at = self._clock.now()
            if event.type == pygame.QUIT and self._only_watches:
                self._pc.scheduler.detach(Window)
                return self.close()
            if event.type == pygame.QUIT:
                raise Quit("the window was closed")
            self._take(event)
        self._post(*self._keyboard.flush())

    def _take(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYDOWN and _asks_for_full_screen(event):
            self._desktop.toggle_full_screen()
        elif self._panel.take(event, self._mouse.is_held):
            self._post(*self._keyboard.release_all(), *self._mouse.pass_over(event))
        elif event.type in _REDRAW:
            self._picture.lay_out()
        elif event.type == pygame.WINDOWMINIMIZED and not self._controls.is_paused:
            self._resumes_when_restored = True
            self._controls.pause(True)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._mouse.lose_focus()
            self._post(*self._keyboard.release_all())
        elif event.type == pygame.WINDOWFOCUSGAINED:
            self._mouse.gain_focus(self._clock.now())
        elif event.type == pygame.KEYDOWN and self._mouse.is_held and _frees_mouse(event):
            self._mouse.let_go()
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT):
            self._post(*self._keyboard.feed(event))
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            mouse = self._mouse.feed(event, self._picture, self._clock.now())
            self._post(*self._keyboard.flush(), mouse)
        if self._resumes_when_restored and pygame.display.get_active():
            self._resumes_when_restored = False
            self._controls.pause(False)

    def _post(self, *events: Event) -> None:
        for event in () if self._only_watches else events:
            if isinstance(event, Mouse | KeyUp) or len(self._pc.scheduler.events) < 16 * BACKLOG:
                self._pc.post(event)
