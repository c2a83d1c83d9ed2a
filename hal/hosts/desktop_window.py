"""The window as the desktop knows it: its size and place, full screen, and what wakes it."""

import ctypes
import os
from contextlib import suppress

from hal.hosts.display import NoDisplay
from hal.hosts.sdl import pygame, readable_title, sdl, without_stderr
from hal.hosts.window_settings import Placement, starting_size

_FULLSCREEN_DESKTOP = 0x1001
_MOST_WINDOWS = 64
# For each kind of display: its client library, and the function that gives its socket.
_CONNECTIONS = {
    "x11": ("libX11.so.6", "XConnectionNumber"),
    "wayland": ("libwayland-client.so.0", "wl_display_get_fd"),
}


class _SystemInfo(ctypes.Structure):
    """The start of SDL_SysWMinfo."""

    _fields_ = (
        ("version", ctypes.c_uint8 * 3),
        ("subsystem", ctypes.c_int),
        ("display", ctypes.c_void_p),
        ("rest", ctypes.c_uint8 * 64),
    )


class DesktopWindow:
    def __init__(
        self, icon: pygame.Surface, extra_height: float, recalled: Placement | None
    ) -> None:
        self._recalled, self.is_full_screen = recalled, False
        try:
            with without_stderr():
                pygame.display.init()
            self._driver = pygame.display.get_driver()
            if self._driver in ("dummy", "offscreen") and not os.environ.get("SDL_VIDEODRIVER"):
                raise NoDisplay("the display cannot be opened")
            self._desktop = pygame.display.get_desktop_sizes()[0]
            self._placement = Placement(self._desktop, starting_size(self._desktop, extra_height))
            if recalled and recalled.desktop == self._desktop:
                self._placement = recalled
            pygame.display.set_caption("retro-hal")
            pygame.display.set_icon(icon)
            with without_stderr():
                pygame.display.set_mode(self._placement.size, pygame.RESIZABLE | pygame.HIDDEN)
        except pygame.error as error:
            raise NoDisplay(f"the display cannot be opened ({error})") from None
        sdl.SDL_GetWindowFromID.restype = ctypes.c_void_p
        self._handle = ctypes.c_void_p(
            next(filter(None, map(sdl.SDL_GetWindowFromID, range(_MOST_WINDOWS))))
        )
        with without_stderr():
            sdl.SDL_ShowWindow(self._handle)
        if (place := self._placement.place) and self._is_on_a_monitor(*place):
            sdl.SDL_SetWindowPosition(self._handle, *place)
        self._note_placement()
        self._at_start = self._placement

    def set_title(self, title: str) -> None:
        with readable_title():
            pygame.display.set_caption(title)

    def toggle_full_screen(self) -> None:
        """pygame's own way makes a new window, which moves it on X11 and crashes on Wayland."""
        self._note_placement()
        self.is_full_screen = not self.is_full_screen
        sdl.SDL_SetWindowFullscreen(self._handle, _FULLSCREEN_DESKTOP * self.is_full_screen)

    def placement_to_remember(self) -> Placement | None:
        """One that the user has not chosen is not kept, so the desktop may go on choosing."""
        self._note_placement()
        return self._recalled if self._placement == self._at_start else self._placement

    def event_descriptor(self) -> int | None:
        """What `select` can watch for the window's events. Windows and macOS have none."""
        info = _SystemInfo((2, 0, 22))
        with suppress(KeyError, OSError):
            library, function = _CONNECTIONS[self._driver]
            if sdl.SDL_GetWindowWMInfo(self._handle, ctypes.byref(info)):
                return int(ctypes.CDLL(library)[function](ctypes.c_void_p(info.display)))
        return None

    def _note_placement(self) -> None:
        if not self.is_full_screen:
            knows_place = self._driver != "wayland"  # Wayland places windows itself
            place = self._pair(sdl.SDL_GetWindowPosition) if knows_place else None
            self._placement = Placement(self._desktop, self._pair(sdl.SDL_GetWindowSize), place)

    def _pair(self, function: "ctypes._NamedFuncPointer") -> tuple[int, int]:
        first, second = ctypes.c_int(), ctypes.c_int()
        function(self._handle, ctypes.byref(first), ctypes.byref(second))
        return first.value, second.value

    def _is_on_a_monitor(self, x: int, y: int) -> bool:
        """Check a saved place, because the monitor that held it may have been unplugged."""
        title_bar, bounds = pygame.Rect(x, y, self._placement.size[0], 1), (ctypes.c_int * 4)()
        for number in range(sdl.SDL_GetNumVideoDisplays()):
            if not sdl.SDL_GetDisplayBounds(number, bounds) and title_bar.colliderect(*bounds):
                return True
        return False
