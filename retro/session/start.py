"""From the options of `add_play_options` to a running program."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from retro.programs import Program
from retro.session.connection import connected
from retro.session.outputs import check_writable
from retro.session.session import Session, Wrapper


@contextmanager
def session_for(args: argparse.Namespace, *programs: Program) -> Iterator[Session]:
    """The session that `add_play_options` describes, once the programs' data is found usable."""

    def prepare() -> None:
        check_writable(args.screenshot, args.record)
        for program in programs:
            program.check_folder(args.data)

    with (
        connected(args, prepare) as connection,
        Session(
            connection,
            baud=args.baud,
            day=args.date,
            screenshot=args.screenshot,
            local_screen=args.local_screen,
        ) as session,
    ):
        yield session


def recorder_for(args: argparse.Namespace) -> Wrapper | None:
    if args.record is None:
        return None
    from retro.session.recording import recorder

    return recorder(args.record)


def play(program: Program, args: argparse.Namespace) -> int:
    with session_for(args, program) as session:
        session.run(program, recorder_for(args))
    return 0
