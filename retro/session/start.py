"""From a command's plan to a running program."""

import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from games.kit.storage.locks import unless_locked
from retro.data import files
from retro.door import call_log, log
from retro.programs.invocation import Invocation
from retro.session.connection import Connection, StandIn, connect
from retro.session.menu import offer_games
from retro.session.outputs import check_writable
from retro.session.session import Journal, Session
from retro.session.settings import SessionSettings


@dataclass(frozen=True)
class Plan:
    """What a command has been asked to play."""

    settings: SessionSettings
    games: Sequence[Invocation]  # just one, unless there is a menu
    has_menu: bool = False
    stand_in: StandIn | None = None


def play(plan: Plan) -> int:
    """Return the exit status. A program that has one of its own raises `SystemExit`."""
    settings, first = plan.settings, plan.games[0]
    journal = _recorder(settings.journal) if settings.journal else None
    with ExitStack() as stack:
        connection = stack.enter_context(_connected(plan))
        session = stack.enter_context(Session(connection, settings))
        name = "menu" if plan.has_menu else first.program.name or "door"
        announce = stack.enter_context(call_log.logged(settings.call_log, name, connection.call))
        if plan.has_menu:
            offer_games(session, plan.games, journal, announce)
        else:
            session.play(first, journal)
    return session.status


def _recorder(path: Path) -> Journal:
    from retro.session.recording import recorder  # Few calls need it, or the archives that it uses.

    return recorder(path)


def _prepare(plan: Plan) -> None:
    """Fail now, and not in the middle of a game, if a file cannot be used."""
    settings = plan.settings
    for path in filter(None, [settings.screenshot, settings.journal, settings.call_log]):
        if path.parent.absolute() == settings.data.absolute():
            with suppress(OSError):  # The checks below say why.
                path.parent.mkdir(parents=True, exist_ok=True)
    check_writable(settings.screenshot, settings.journal)
    if settings.call_log:
        call_log.require_writable(settings.call_log)
    for game in plan.games:
        with unless_locked():  # The program does the waiting, as it can notice a hang-up.
            files.require_usable(settings.data, game.program.files)


@contextmanager
def _connected(plan: Plan) -> Iterator[Connection]:
    """Under a BBS, errors go to the first program's log."""
    settings = plan.settings
    if plan.stand_in or not settings.handover:
        _prepare(plan)
        yield connect(settings, plan.stand_in)
        return
    log_file = settings.data / plan.games[0].log_file
    with log.before_play(log_file):
        _prepare(plan)
        connection = connect(settings)
    if sys.platform != "win32":
        # ENiGMA½ sends SIGHUP when the socket closes, which is after the session has ended.
        with suppress(ValueError):  # Only the main thread may set a handler.
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
    assert connection.line
    with log.during_play(log_file, connection.line.fileno()):
        yield connection
