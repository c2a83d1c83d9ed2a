"""Crash-safe storage in the data folder, shared by all of a door's nodes.

`Players` keeps a dictionary for each player. `Store` is the SQLite file beneath it, for a game that
wants tables of its own, and `DataFile` describes such a file to `retro`. The modules of this
package are internal.
"""

from games.kit.names import player_key
from games.kit.storage.data_file import DataFile
from games.kit.storage.errors import DamagedStore, ForeignStore, LockedStore, NewerStore, StoreError
from games.kit.storage.players import Players
from games.kit.storage.recovery import recover
from games.kit.storage.store import Store

__all__ = [
    "DamagedStore",
    "DataFile",
    "ForeignStore",
    "LockedStore",
    "NewerStore",
    "Players",
    "Store",
    "StoreError",
    "player_key",
    "recover",
]
