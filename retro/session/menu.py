"""The game menu, and the games chosen from it."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from retro.door.log import log_failure
from retro.failure import MENDABLE
from retro.programs.invocation import Invocation
from retro.programs.program import Program
from retro.session.session import Journal, Session


def offer_games(
    session: Session,
    games: Sequence[Invocation],
    journal: Journal | None = None,
    announce: Callable[[str], object] = lambda game: None,
    on_menu: Callable[[], object] = lambda: None,
) -> None:
    """Run the menu until the player quits. A game that fails is logged, and the menu comes back.

    `announce` hears of each game as it is chosen, in words for a log of calls.
    """
    from games.launcher import choose_game  # A script's own games.py may hide it; see kit_finder.

    entries = [(game.program.title, game.program.summary) for game in games]
    menu = Program(lambda pc: choose_game(pc, entries), title="retro-hal", has_text_view=True)
    while True:
        on_menu()
        if not isinstance(choice := session.ask(menu), int):
            return
        play_chosen(session, games[choice], journal, announce)


def play_chosen(
    session: Session, game: Invocation, journal: Journal | None, announce: Callable[[str], object]
) -> None:
    connection = session.connection
    announce(f"{game.program.name} ({game.program.title})")
    try:
        with suppress(SystemExit):
            session.play(game, journal, in_menu=True)
    except BrokenPipeError:
        raise
    except Exception as error:
        if not (connection.is_unattended or isinstance(error, MENDABLE)):
            raise  # Whoever typed the command may be its author, and wants the traceback.
        log_failure(connection.call.data / game.log_file, error)
