"""Crash-safe storage in the data folder, shared by all of a door's nodes.

`Players` keeps a dictionary for each player. `Store` is the SQLite file beneath it, for a game that
wants tables of its own. The other modules of this package are internal.
"""

from games.kit.storage.errors import DamagedStore, ForeignStore, LockedStore, NewerStore, StoreError
from games.kit.storage.players import Players
from games.kit.storage.store import Store

__all__ = [
    "DamagedStore",
    "ForeignStore",
    "LockedStore",
    "NewerStore",
    "Players",
    "Store",
    "StoreError",
]
