"""For a program that talks to a caller's terminal through the FOSSIL driver."""

from games.kit.ansi import Colour
from games.kit.door.company import Company, Visitor
from games.kit.door.keys import Hotspot
from games.kit.door.popup import pop_up
from games.kit.door.strokes import Stroke
from games.kit.door.terminal import Door

__all__ = ["Colour", "Company", "Door", "Hotspot", "Stroke", "Visitor", "pop_up"]
