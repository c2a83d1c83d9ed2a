"""A caller's own process: the log-in, the games, and a report of how the call ended."""

import socket
import traceback
from dataclasses import replace
from functools import partial
from pathlib import Path

from games.kit.call import Call
from games.kit.limits import LimitReached
from games.kit.storage import StoreError
from hal import Hangup, Quit
from hal.clock import RealClock
from retro.data.accounts import Accounts
from retro.door.log import write_log
from retro.failure import Failure
from retro.programs import catalogue
from retro.programs.dos.launch import LOG_FILE
from retro.programs.invocation import Invocation
from retro.programs.program import Program
from retro.serve.caller.login import LogIn
from retro.serve.messages import Notice, ServerChannel
from retro.serve.plug import Arrival
from retro.serve.settings import Origin, ServeSettings
from retro.session.connection import Connection, seed_or_random
from retro.session.menu import offer_games
from retro.session.session import Session
from retro.session.settings import SessionSettings


def take_call(
    caller: socket.socket,
    channel: socket.socket,
    settings: ServeSettings,
    origin: Origin,
    arrival: Arrival,
) -> None:
    server = ServerChannel(channel)
    seed = seed_or_random(settings.seed)
    call = Call(
        minutes=settings.minutes, idle_seconds=settings.idle_seconds, data=settings.data, seed=seed
    )
    blank = Connection(None, call, RealClock(settings.day), settings.charset, is_served=True)
    with (
        arrival.link(caller, origin, blank) as link,
        Session(
            link.connection, SessionSettings(data=settings.data, screen=settings.screen)
        ) as session,
    ):
        try:
            _log_in_and_play(session, settings, server)
            reason, farewell = "logged off", "Goodbye."
        except (Exception, Quit) as error:
            reason, farewell = _explain(error)
        if link.has_flooded():
            reason, farewell = "sent too much input", "Too much input came too fast."
        server.tell(Notice.ENDED, reason)
        if farewell:
            link.say_last(farewell)


def _log_in_and_play(session: Session, settings: ServeSettings, server: ServerChannel) -> None:
    typed = settings.programs
    games = [Invocation.as_typed(it, typed.get(it.name, {})) for it in catalogue.installed()]
    try:
        games += map(Invocation, catalogue.listed_in(settings.data))
    except Failure as failure:  # The list has gone bad since the server started. The games work.
        write_log(settings.data / LOG_FILE, str(failure))
    titles = [game.program.title for game in games]
    log_in = LogIn(
        Accounts(settings.data, catalogue.data_files()), settings.login_seconds, server.turn, titles
    )
    name = str(session.log_in(Program(log_in.main, title="Log-in", fossil=True)))
    call = replace(session.connection.call, user=name)
    session.connection = replace(session.connection, call=call)
    server.tell(Notice.LOGGED_IN, name)
    offer_games(session, games, announce=partial(server.tell, Notice.PLAYS))


def _explain(error: BaseException) -> tuple[str, str]:
    """Return the reason for the log, and the last words for the caller."""
    if isinstance(error, LimitReached):  # The program has already told the caller why.
        return f"cut off: {error}", "Goodbye."
    if isinstance(error, Hangup):
        return str(error), ""
    if isinstance(error, Quit):
        return "told to stop", "The sysop has ended the call."
    if isinstance(error, StoreError):
        return str(error), f"Sorry: {error.cause}. Please tell the sysop."
    # Log where it happened but not the message, which might quote a password.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(*Path(frame.filename).parts[-2:])} line {frame.lineno}"
    reason = f"internal error: {type(error).__name__} in {place}; please report it"
    return reason, "Sorry: something went wrong. Please tell the sysop."
