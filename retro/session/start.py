"""From the options of `add_play_options` to a running program."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING

from games.kit.call import Call
from games.kit.storage.locks import unless_locked
from hal.screens.head_start import begin_glance
from retro.commands.options import is_door
from retro.programs.program import Program
from retro.session.connection import Connection, call_from, connect, connect_door
from retro.session.outputs import check_writable

if TYPE_CHECKING:
    from retro.session.session import Session, Wrapper


@contextmanager
def session_for(args: argparse.Namespace, *programs: Program) -> Iterator[Session]:
    """The session that `add_play_options` describes, once the programs' data is found usable."""

    def prepare() -> None:
        check_writable(args.screenshot, args.record)
        if args.call_log:
            from retro.door.call_log import require_writable

            require_writable(args.call_log)
        for program in programs:
            with unless_locked():  # The program does the waiting, as it can notice a hang-up.
                program.check_folder(args.data)

    with (
        _connected(args, prepare, programs[0]) as connection,
        _session(connection, args) as session,
        _call_log(args, programs, connection.call),
    ):
        yield session


def _session(connection: Connection, args: argparse.Namespace) -> Session:
    from retro.session.session import Session  # This loads the machine, which takes a while.

    return Session(
        connection,
        baud=args.baud,
        day=args.date,
        screenshot=args.screenshot,
        full_screen=args.fullscreen,
        local_screen=args.local_screen,
    )


def _call_log(
    args: argparse.Namespace, programs: Sequence[Program], call: Call
) -> AbstractContextManager[None]:
    if not args.call_log:
        return nullcontext()
    from retro.door.call_log import logged

    return logged(args.call_log, "menu" if programs[1:] else programs[0].name or "door", call)


@contextmanager
def _connected(
    args: argparse.Namespace, prepare: Callable[[], object], first: Program
) -> Iterator[Connection]:
    """Call `prepare`, and only then open the line. A door's errors go to `first`'s log file."""
    if not is_door(args):
        prepare()
        yield connect(args, call_from(args))
        return
    from retro.door import log

    log_file = args.data / first.log_file
    with log.before_play(log_file):
        prepare()
        connection = connect_door(args)
    line = connection.line
    assert line
    may_ask = connection.call.ansi and connection.screen == "auto" and not first.needs_every_byte
    if may_ask and connection.charset != "ascii":
        connection = connection._replace(head_start=begin_glance(line))
    if sys.platform != "win32":
        import signal

        # ENiGMA½ sends SIGHUP when the socket closes, which is after the session has ended.
        with suppress(ValueError):  # Only the main thread may set a handler.
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
    with log.during_play(log_file, line.fileno()):
        yield connection


def recorder_for(args: argparse.Namespace) -> Wrapper | None:
    if args.record is None:
        return None
    from retro.session.recording import recorder

    return recorder(args.record)


def play(program: Program, args: argparse.Namespace) -> int:
    with session_for(args, program) as session:
        session.run(program, recorder_for(args))
    return 0
