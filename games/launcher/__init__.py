"""The menu of games: a foyer with a lit sign, in graphics or in text."""

from games.launcher.menu import choose_game

__all__ = ["choose_game"]
