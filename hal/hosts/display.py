"""Whether there is a desktop, found out without loading pygame."""

import os
import sys


class NoDisplay(Exception):
    """A window cannot be opened; the message says why."""


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    has_one = sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))
    # Windows and macOS have no DISPLAY to unset, so this is how to do without a window there.
    return has_one and os.environ.get("SDL_VIDEODRIVER") != "none"


def require_display() -> None:
    if not has_display():
        raise NoDisplay("there is no display")
