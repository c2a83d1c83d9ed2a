"""For a program that talks to a caller's terminal through the FOSSIL driver."""

from typing import TYPE_CHECKING

from games.kit.ansi import Colour

if TYPE_CHECKING:
    from games.kit.door.keys import Hotspot
    from games.kit.door.strokes import Stroke
    from games.kit.door.terminal import Door
else:

    def __getattr__(name):
        """Load these on first use, so that reading a drop file does not load the machine."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from games.kit.door import terminal

        return getattr(terminal, name)


__all__ = ["Colour", "Door", "Hotspot", "Stroke"]
