"""The blocks that `retro term` keeps between calls: a file for each, named by its content.

A file counts only if its content gives its name, so one that is damaged, half written or foreign is
merely a miss. A folder that cannot be read or written is an empty cache, and never an error.
"""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from hal.screens.tiles.blocks import BLOCK_COLUMNS, BLOCK_ROWS, NAME_BYTES, name_of
from hal.screens.tiles.pictures import TILE_BYTES

FOLDER = "tiles-1"  # the number is the format's version; another version has another folder
MOST_BLOCKS = 2000
_LARGEST_BLOCK = BLOCK_COLUMNS * BLOCK_ROWS * TILE_BYTES
_LARGEST_FILE = 4096
_OUR_FILES = "[0-9a-f]" * 2 * NAME_BYTES


class DiskCache:
    def __init__(self, parent: Path, most_blocks: int = MOST_BLOCKS) -> None:
        self._folder, self._most = parent / FOLDER, most_blocks
        self._count = len(self._files())

    @property
    def is_empty(self) -> bool:
        return not self._count

    def find(self, name: bytes) -> bytes | None:
        path = self._folder / name.hex()
        try:
            if not path.is_file():
                return None
            with path.open("rb") as file:
                block = zlib.decompressobj().decompress(file.read(_LARGEST_FILE), _LARGEST_BLOCK)
        except (OSError, zlib.error):
            return None
        if name_of(block) != name:
            return None
        with suppress(OSError):
            os.utime(path)  # those used longest ago are the first to go
        return block

    def keep(self, block: bytes) -> None:
        name = name_of(block)
        if self.find(name):
            return
        if self._count >= self._most:
            self._make_room()
        with suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            path = self._folder / name.hex()
            path.unlink(missing_ok=True)
            path.write_bytes(zlib.compress(block))
            self._count += 1

    def _files(self) -> list[Path]:
        try:
            return list(self._folder.glob(_OUR_FILES))
        except OSError:
            return []

    def _make_room(self) -> None:
        """Drop a tenth at a time, so that the folder is seldom listed."""
        used_at = {}
        for path in self._files():
            with suppress(OSError):  # another terminal may be making room too
                used_at[path] = path.stat().st_mtime
        self._count = min(len(used_at), self._most * 9 // 10)
        for path in sorted(used_at, key=used_at.__getitem__)[: len(used_at) - self._count]:
            with suppress(OSError):
                path.unlink()
