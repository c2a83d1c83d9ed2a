"""Keeps `games.kit` within reach of a script that has a games.py of its own beside it."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

_OURS = os.path.join(os.path.dirname(os.path.dirname(__file__)), "games")


def find_our_kit() -> None:
    """Load our `games.kit` by its path. Python then finds it without looking for `games`."""
    found = getattr(sys.modules.get("games"), "__spec__", None) or find_spec("games")
    is_ours = found is not None and _OURS in (found.submodule_search_locations or ())
    if not is_ours and (spec := PathFinder.find_spec("games.kit", [_OURS])):
        sys.modules.setdefault("games.kit", module_from_spec(spec))
