"""Gives a caller a player of their own, even if another user of the board has the same name."""

from games.kit.call import Call
from retro.data import files
from retro.data.identity import identify


def told_apart(call: Call) -> Call:
    return identify(call, files.of_own_games, may_have_namesakes=True)
