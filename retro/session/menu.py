"""The game menu, and the games chosen from it."""

from collections.abc import Sequence

from games.launcher import choose_game
from retro.programs.program import Program
from retro.session.session import Session, Wrapper


def offer_games(
    session: Session, games: Sequence[Program], wrapper: Wrapper | None = None, **known: str
) -> None:
    """Run the menu until the player quits. `wrapper` applies to the games, not to the menu."""
    entries = [(game.title, game.summary) for game in games]
    menu = Program(lambda pc: choose_game(pc, entries), title="retro-hal")
    while isinstance(choice := session.run(menu, None, **known), int):
        session.run(games[choice], wrapper, **known)
