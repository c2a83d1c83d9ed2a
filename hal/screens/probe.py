"""The earlier home of these names."""

from hal.screens.terminal import TILES_IDENTITY, WHERE, Terminal

__all__ = ["TILES_IDENTITY", "WHERE", "Terminal"]
