"""A caller's own process: the log-in, the games, and a report of how the call ended."""

import socket
import traceback
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from games.kit.call import Call
from games.kit.limits import LimitReached
from games.kit.storage import StoreError
from hal import Hangup, Quit
from hal.clock import RealClock
from retro.data.identity import identify
from retro.failure import Failure
from retro.programs import catalogue
from retro.programs.invocation import Invocation
from retro.programs.program import Program
from retro.serve import offer
from retro.serve.caller.guest import guests_folder
from retro.serve.caller.login import GUEST, Admitted, LogIn
from retro.serve.messages import Notice, ServerChannel
from retro.serve.plug import Arrival
from retro.serve.settings import BANNED, Origin, ServeSettings
from retro.session.connection import Connection, seed_or_random
from retro.session.menu import offer_games, play_chosen
from retro.session.session import Session
from retro.session.settings import SessionSettings


class _Refused(Exception):
    """It has a reason for the log, and then words for the caller."""


def take_call(
    caller: socket.socket,
    channel: socket.socket,
    settings: ServeSettings,
    origin: Origin,
    arrival: Arrival,
) -> None:
    server = ServerChannel(channel)
    call = Call(  # The log-in keeps the time limit itself.
        idle_seconds=settings.idle_seconds,
        data=settings.data,
        seed=seed_or_random(settings.seed),
        board=settings.board,
        sysop=settings.sysop,
    )
    blank = Connection(None, call, RealClock(settings.day), settings.charset, is_served=True)
    session_settings = SessionSettings(data=settings.data, screen=settings.screen)
    with (
        arrival.link(caller, origin, blank) as link,
        Session(link.connection, session_settings) as session,
    ):
        try:
            _Visit(session, settings, server, arrival).run()
            reason, farewell = "logged off", "Goodbye."
        except (Exception, Quit) as error:
            reason, farewell = _explain(error)
        if link.has_flooded():
            reason, farewell = "sent too much input", "Too much input came too fast."
        server.tell(Notice.ENDED, reason)
        if farewell:
            link.say_last(farewell)


class _Visit:
    def __init__(
        self, session: Session, settings: ServeSettings, server: ServerChannel, arrival: Arrival
    ) -> None:
        self._session, self._settings = session, settings
        self._server, self._arrival = server, arrival

    def run(self) -> None:
        settings = self._settings
        games = offer.programs(settings, self._complain)
        is_guest = self._arrival.is_guest and settings.guests
        admitted, seconds_waited = (GUEST, 0.0) if is_guest else self._log_in(games)
        minutes = settings.minutes and settings.minutes + seconds_waited / 60
        connection = self._session.connection
        call = replace(connection.call, user=admitted.name, minutes=minutes)
        with ExitStack() as cleanup:
            if admitted.is_guest:
                games, player = offer.for_guests(games), "(guest)"
                folder = guests_folder(call.data, games, self._arrival.ticket)
                call = replace(call, data=cleanup.enter_context(folder))
            elif admitted.board:
                player = identify(call, catalogue.data_files, board=admitted.board).user or ""
            else:
                player = admitted.name
            self._server.tell(Notice.LOGGED_IN, player)
            if settings.bans(player):
                raise _Refused("turned away: the name is banned", BANNED)
            self._session.connection = replace(connection, call=call, home_board=admitted.board)
            self._play(games)

    def _log_in(self, games: list[Invocation]) -> tuple[Admitted, float]:
        """Also return how long we have made the caller wait."""
        arrival, titles = self._arrival, [game.program.title for game in games]
        welcome = b"" if arrival.program else offer.welcome(self._settings, self._complain)
        log_in = LogIn(self._settings, self._server, titles, welcome, arrival.claim)
        admitted = self._session.log_in(Program(log_in.main, title="Log-in", fossil=True))
        assert isinstance(admitted, Admitted)
        return admitted, log_in.allowance.imposed

    def _play(self, games: list[Invocation]) -> None:
        wanted, tell = self._arrival.program, self._server.tell
        announce = partial(tell, Notice.PLAYS)
        if not wanted:
            offer_games(self._session, games, None, announce, partial(tell, Notice.IN_MENU))
        elif game := offer.named(wanted, games):
            play_chosen(self._session, game, None, announce)
        else:
            names = ", ".join(game.program.name for game in games)
            raise _Refused(
                f"asked for {wanted[:40]!a}, which is not one of {names}",
                "Sorry: that program is not offered here.",
            )

    def _complain(self, failure: Failure) -> None:
        """A file has gone bad since the server started. The call goes on without it."""
        self._server.tell(Notice.REMARK, str(failure))


def _explain(error: BaseException) -> tuple[str, str]:
    """Return the reason for the log, and the last words for the caller."""
    if isinstance(error, LimitReached):  # The program has already told the caller why.
        return f"cut off: {error}", "Goodbye."
    if isinstance(error, _Refused):
        return error.args[0], error.args[1]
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
