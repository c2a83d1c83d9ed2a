"""Keeps our `games` package within reach of a script that has a games.py of its own beside it."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

_OURS = os.path.join(os.path.dirname(os.path.dirname(__file__)), "games")


def find_our_kit() -> None:
    """Find our folders by their paths. Python then imports from them without asking for `games`."""
    found = getattr(sys.modules.get("games"), "__spec__", None) or find_spec("games")
    if found is None or _OURS not in (found.submodule_search_locations or ()):
        for name in ("games.kit", "games.montecarlo", "games.redorblack"):
            if spec := PathFinder.find_spec(name, [_OURS]):
                sys.modules.setdefault(name, module_from_spec(spec))
