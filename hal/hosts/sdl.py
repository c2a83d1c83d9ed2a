"""pygame, loaded quietly and with SDL set up as the window needs it."""

import ctypes
import locale
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

for name, value in {
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    "SDL_MOUSE_AUTO_CAPTURE": "1",
    "SDL_VIDEO_ALLOW_SCREENSAVER": "1",
    "SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR": "0",
    "SDL_VIDEO_X11_WMCLASS": "retro-hal",
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
}.items():
    os.environ.setdefault(name, value)
if sys.platform == "linux" and "WAYLAND_DISPLAY" not in os.environ:
    # X11 takes changed rectangles as they are; through OpenGL the whole window goes each time.
    os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")

# pygame imports pkg_resources if it can, which is slow and warns, to find files we do not use.
_hidden = "pkg_resources" not in sys.modules
if _hidden:
    sys.modules["pkg_resources"] = None  # type: ignore[assignment]
try:
    import pygame
finally:
    if _hidden:
        del sys.modules["pkg_resources"]

__all__ = ["pygame", "readable_title", "sdl", "without_stderr"]

# The SDL that pygame has loaded, for what pygame and pygame-ce do not both offer. Outside Windows,
# a library also gives the functions of the libraries that it links to.
sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.display.__file__)


@contextmanager
def readable_title() -> Iterator[None]:
    """In a UTF-8 locale SDL gives WM_NAME a type that X11's own tools cannot read."""
    found = locale.setlocale(locale.LC_CTYPE)
    locale.setlocale(locale.LC_CTYPE, "C")
    try:
        yield
    finally:
        locale.setlocale(locale.LC_CTYPE, found)


@contextmanager
def without_stderr() -> Iterator[None]:
    """ALSA and Wayland complain at length where there is no sound card or display."""
    saved = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
