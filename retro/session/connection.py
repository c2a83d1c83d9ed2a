"""Where the player is, and what is known of them before any program runs."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

from games.kit.call import Call
from hal import Line, Machine
from hal.clock import Clock, RealClock
from hal.lines import is_port, open_with
from hal.lines.mismatch import MismatchWatch
from hal.lines.settings import PortSettings
from retro.door import handover
from retro.failure import complain
from retro.session.settings import SessionSettings

DOOR_IDLE_SECONDS = 200


@dataclass(frozen=True)
class StandIn:
    """A host that takes the place of the window, and of any line that the options name."""

    attach: Callable[[Machine], None]  # It gets each new machine, before any program does.
    clock: Clock
    line: Line | None = None


@dataclass(frozen=True)
class Connection:
    line: Line | None  # None if the player sees the machine's own screen
    call: Call
    clock: Clock
    charset: str = "auto"
    attach: Callable[[Machine], None] | None = None  # a stand-in's
    is_door: bool = False  # under a BBS, which has said whether the caller has ANSI
    is_served: bool = False  # under `retro serve`
    is_own_terminal: bool = False  # the terminal that the command was typed in
    may_have_namesakes: bool = False  # the BBS goes by a real name, and gives an alias too
    home_board: str = ""  # another board, which has vouched for `call.user`

    @property
    def is_unattended(self) -> bool:
        """Whether errors must go to a log, because nobody reads standard error."""
        return self.is_door or self.is_served

    @property
    def is_own(self) -> bool:
        """Whether the player is whoever typed the command."""
        return not self.is_unattended and (self.line is None or self.is_own_terminal)


def seed_or_random(seed: int | None) -> int:
    return int.from_bytes(os.urandom(8)) if seed is None else seed


def connect(settings: SessionSettings, stand_in: StandIn | None = None) -> Connection:
    """Take the caller over from a BBS, or open the line that the options name, if any."""
    call = Call(
        user=settings.user,
        idle_seconds=settings.idle_seconds or None,
        data=settings.data,
        seed=seed_or_random(settings.seed),
    )
    connection = Connection(None, call, RealClock(settings.day), settings.charset)
    if stand_in:
        line, clock, attach = stand_in.line, stand_in.clock, stand_in.attach
        connection = replace(connection, line=line, clock=clock, attach=attach)
    if settings.handover:
        return _as_door(connection, settings.handover, settings.idle_seconds)
    if stand_in or settings.line is None:
        return connection
    if settings.line == "stdio":
        return on_own_terminal(connection, settings.port)
    return replace(connection, line=open_watched(settings.line, settings.port))


def on_own_terminal(connection: Connection, port: PortSettings) -> Connection:
    line = open_with("stdio", port, ctrl_c_ends=True)
    charset = _charset(connection.charset, is_stdio=True)
    return replace(connection, line=line, charset=charset, is_own_terminal=os.isatty(1))


def _as_door(connection: Connection, bbs: handover.Handover, idle: int | None) -> Connection:
    path, drop = handover.drop_file_for(bbs)
    call = replace(
        connection.call,
        user=drop.user,
        alias=drop.alias,
        minutes=drop.minutes,
        ansi=drop.ansi,
        node=drop.node or None,
        drop_file=path,
        idle_seconds=DOOR_IDLE_SECONDS if idle is None else idle or None,
    )
    is_stdio = handover.line_name(bbs, drop) == "stdio"
    return replace(
        connection,
        line=connection.line or handover.open_door_line(bbs, path, drop),
        call=call,
        charset=_charset(connection.charset, is_stdio, drop.charset),
        is_door=True,
        may_have_namesakes=drop.may_have_namesakes,
    )


def _warn(message: str) -> None:
    complain("retro", message)


def open_watched(name: str, settings: PortSettings, tell: Callable[[str], None] = _warn) -> Line:
    """Open a line that is ours alone. `tell` hears if the far end seems to be set differently."""
    line = open_with(name, settings, ctrl_c_ends=True)
    # A socket with a speed may lead to a terminal server's port.
    if not (line.baud and (is_port(name) or name.startswith("socket://"))):
        return line
    return MismatchWatch(line, lambda finding: tell(f"{name}: {finding}"))


def _charset(option: str, is_stdio: bool, otherwise: str = "auto") -> str:
    if option != "auto":
        return option
    if sys.platform == "win32" and is_stdio:
        from hal.lines.windows_stdio import output_is_console

        if output_is_console():  # the line has set it to UTF-8, whatever it answers
            return "utf8"
    return otherwise
