"""A desktop window as the monitor, keyboard, mouse and speaker of a machine."""

import math
import os

import numpy as np
from numpy.typing import NDArray

from hal.bios import fonts
from hal.ega.frame import Frame
from hal.events import Event, Key, Mouse, Quit
from hal.host import Host
from hal.hosts.audio import Audio
from hal.hosts.display import NoDisplay
from hal.hosts.scaler import Scaler
from hal.hosts.sdl import event_descriptor, pygame, readable_title, without_stderr
from hal.hosts.view import View
from hal.hosts.window_keys import pressed_key, shift_flags, typed_keys
from hal.scheduler import BACKLOG

SLICE = 0.008
_BLINK_SLICE = 1 / 30
_ALERT_SECONDS = 0.5  # after an event; key repeats come from a timer, which wakes nobody
_DECORATIONS = 64  # pixels of the desktop's height left for the title bar and a panel
_STATUS_HEIGHT = 20 / 480  # of the picture's
_STATUS_PALETTE = np.array([(0xAA, 0xAA, 0xAA), (0, 0, 0)], np.uint8)
_BUTTONS = {pygame.BUTTON_LEFT: 1, pygame.BUTTON_RIGHT: 2, pygame.BUTTON_MIDDLE: 4}
_REDRAW = (pygame.WINDOWSIZECHANGED, pygame.WINDOWEXPOSED)


def starting_size(desktop: tuple[int, int], extra_height: float = 0) -> tuple[int, int]:
    """The largest whole multiple of 640x480 that fits."""
    height = round(480 * (1 + extra_height))
    times = max(1, min(desktop[0] // 640, (desktop[1] - _DECORATIONS) // height))
    return 640 * times, height * times


class _Pane:
    """A rectangle of the window that shows one frame."""

    def __init__(self, area: pygame.Rect) -> None:
        self.area = area
        self._surface = pygame.Surface(area.size, 0, 32)
        self._scaler: Scaler | None = None

    def draw(self, frame: Frame, window: pygame.Surface) -> list[pygame.Rect]:
        if self._scaler is None or self._scaler.source != frame.indices.shape:
            self._scaler = Scaler(frame.indices.shape, *self.area.size)
        shifts = np.array(self._surface.get_shifts()[:3], np.uint32)
        colours = (frame.palette.astype(np.uint32) << shifts).sum(axis=1, dtype=np.uint32)
        drawn = []
        for (rows, columns), pixels in self._scaler.changes(frame.indices, colours):
            pygame.surfarray.pixels2d(self._surface).T[rows, columns] = pixels
            part = pygame.Rect(columns.start, rows.start, *pixels.shape[::-1])
            drawn.append(window.blit(self._surface, part.move(self.area.topleft), part))
        return drawn


class Window(Host):
    _shown: object
    _shown_status: str | None

    def __init__(self, has_status: bool = False, monitor: bool = False) -> None:
        """With `has_status`, the view's line of text stands below the picture.

        A `monitor` only shows someone else's screen: it is silent, and closing it ends nothing.
        """
        try:
            with without_stderr():
                pygame.display.init()
            unseen = pygame.display.get_driver() in ("dummy", "offscreen")
            if unseen and not os.environ.get("SDL_VIDEODRIVER"):
                raise NoDisplay("the display cannot be opened")
            self._extra_height = _STATUS_HEIGHT if has_status else 0
            self._size = starting_size(pygame.display.get_desktop_sizes()[0], self._extra_height)
            pygame.display.set_caption("retro-hal")
            pygame.display.set_icon(_icon())
            pygame.display.set_mode(self._size, pygame.RESIZABLE)
        except pygame.error as error:
            raise NoDisplay(f"the display cannot be opened ({error})") from None
        pygame.key.set_repeat(400, 40)
        self._monitor = monitor
        self._is_open, self._full_screen, self._is_busy = True, False, False
        self._buttons = self._shift = 0
        self._inside = True
        self._frame_size = 640, 350
        self._descriptor = event_descriptor()
        self._lay_out()

    def show(self, view: View, title: str) -> None:
        if not self._is_open:
            return
        with readable_title():
            pygame.display.set_caption(title)
        self._view, self._pc, self._audio = view, view.pc, Audio(view.pc)
        self._shown, self._last_event_at = None, view.pc.now
        view.pc.scheduler.attach(self)

    def close(self) -> None:
        self._is_open = False
        pygame.quit()

    def _lay_out(self) -> None:
        window = pygame.display.get_surface()
        assert window
        width, height = window.get_size()
        unit = max(min(width // 4, int(height / 3 / (1 + self._extra_height) + 1e-6)), 1)
        extra = round(3 * unit * self._extra_height)
        area = pygame.Rect(0, 0, 4 * unit, 3 * unit + extra)
        area.center = window.get_rect().center
        self._picture = _Pane(pygame.Rect(area.topleft, (4 * unit, 3 * unit)))
        strip = pygame.Rect(self._picture.area.bottomleft, (4 * unit, extra))
        self._status_line = _Pane(strip) if extra else None
        self._window, self._dirty = window, [window.fill((0, 0, 0))]
        self._shown = self._shown_status = None

    def present(self) -> None:
        if (appearance := self._view.appearance()) != self._shown:
            self._shown, frame = appearance, self._view.frame()
            self._frame_size = frame.indices.shape[1], frame.indices.shape[0]
            self._dirty += self._picture.draw(frame, self._window)
        if self._status_line and (status := self._view.status) != self._shown_status:
            self._shown_status = status
            text = Frame(_text_dots(status.ljust(80)[:80]), _STATUS_PALETTE)
            self._dirty += self._status_line.draw(text, self._window)
        # While it draws, Xlib may take in events, which then wake nobody.
        busy = bool(self._dirty) or self._pc.now < self._last_event_at + _ALERT_SECONDS
        if self._dirty:
            pygame.display.update(self._dirty)
            self._dirty = []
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
                self.close()
                return
            if event.type == pygame.QUIT:
                raise Quit("the window was closed")
            if event.type in _REDRAW:
                self._lay_out()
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
        if (
            down
            and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER)
            and event.mod & pygame.KMOD_ALT
        ):
            self._toggle_full_screen()
        elif down and (key := pressed_key(event.key, event.mod)):
            self._post(key)
        elif shift_flags(event.mod) != self._shift:
            self._post(Key(0, shift_flags(event.mod)))
        self._shift = shift_flags(event.mod)

    def _mouse(self, event: pygame.event.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._buttons |= _BUTTONS.get(event.button, 0)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._buttons &= ~_BUTTONS.get(event.button, 0)
        area, (width, height) = self._picture.area, self._frame_size
        self._inside = area.collidepoint(event.pos)
        x = (2 * (event.pos[0] - area.x) + 1) * width // (2 * area.width)
        y = (2 * (event.pos[1] - area.y) + 1) * height // (2 * area.height)
        self._post(Mouse(max(0, min(x, width - 1)), max(0, min(y, height - 1)), self._buttons))

    def _toggle_full_screen(self) -> None:
        self._full_screen = not self._full_screen
        if self._full_screen:
            self._size = self._window.get_size()
        with readable_title():  # pygame may make a new window
            if self._full_screen:
                pygame.display.set_mode(pygame.display.get_desktop_sizes()[0], pygame.FULLSCREEN)
            else:
                for _ in range(2):  # the first only leaves full screen, at the desktop's size
                    pygame.display.set_mode(self._size, pygame.RESIZABLE)
        self._lay_out()


def _text_dots(text: str) -> NDArray[np.uint8]:
    glyphs = np.frombuffer(fonts.load(14), np.uint8).reshape(256, 14)
    return np.unpackbits(glyphs[[max(fonts.CP437.find(c), 0) for c in text]].T, axis=1)


def _icon() -> pygame.Surface:
    heart = np.pad(_text_dots("♥")[2:12], ((0, 0), (2, 1))).T.repeat(3, 0).repeat(3, 1)
    return pygame.surfarray.make_surface(np.array([(255, 255, 255), (255, 0, 0)])[heart])
