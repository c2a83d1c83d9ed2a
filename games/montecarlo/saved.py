"""A game as it is saved, and what else is kept when the program is broken off."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from games.kit.storage.audit import COUNT
from games.montecarlo.rules import SIZE, Game, Move
from games.montecarlo.statistics import Session

_DEAL = "D"
_MOST_DRAWN = 1_000_000


class SavedGame(NamedTuple):
    game: Game
    seconds: int | None  # the time played so far, or None if the game is not timed
    is_assisted: bool = False

    @property
    def is_win(self) -> bool:
        return self.game.table.is_won and not self.is_assisted


class Bookmark(NamedTuple):
    """Ctrl-T starts the program again. With this, the player finds all as it was."""

    saved: SavedGame  # the game on the table, even if it is over
    in_play: bool
    is_practice: bool
    undone: list[Move]
    held_card: int | None
    session: Session
    numbers_drawn: int  # for random deals

    def as_text(self) -> str:
        game, seconds, is_assisted = self.saved
        saved = game.number, moves_text(game.moves), seconds, is_assisted
        return json.dumps({**self._asdict(), "saved": saved, "undone": moves_text(self.undone)})

    @classmethod
    def read(cls, text: bytes) -> "Bookmark | None":
        """None if it is damaged, which costs the player no game and no result."""
        try:
            match json.loads(text):
                case {
                    "saved": [int(deal), str(moves), int() | None as seconds, bool(is_assisted)],
                    "in_play": bool(in_play),
                    "is_practice": bool(is_practice),
                    "undone": str(undone),
                    "held_card": int() | None as held_card,
                    "session": [int(played), int(won), int() | float() as change],
                    "numbers_drawn": int(drawn),
                } if COUNT.allows(deal) and COUNT.allows(seconds or 0) and drawn < _MOST_DRAWN:
                    game, redo = Game.start(deal, read_moves(moves)), read_moves(undone)
                    Game.start(deal, [*game.moves, *reversed(redo)])  # They must be possible.
                    saved = SavedGame(game, seconds, is_assisted)
                    session = Session(played, won, change)
                    held_card = held_card if held_card in range(SIZE) else None
                    return cls(saved, in_play, is_practice, redo, held_card, session, drawn)
        except ValueError:
            pass
        return None


def moves_text(moves: Iterable[Move]) -> str:
    return " ".join(f"{move[0]}-{move[1]}" if move else _DEAL for move in moves)


def read_moves(text: str) -> list[Move]:
    """Raises `ValueError` for a word that is no move."""

    def read(word: str) -> Move:
        if word == _DEAL:
            return None
        a, b = map(int, word.split("-"))
        if max(a, b) >= SIZE:
            raise ValueError(word)
        return a, b

    return [read(word) for word in text.split()]
