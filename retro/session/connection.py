"""Where the player is, and what is known of them before any program runs."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from games.kit.call import Call
from hal import Line, open_line
from hal.lines import open_stdio
from retro.options import is_door


class Connection(NamedTuple):
    line: Line | None  # None for a window
    call: Call
    screen: str = "auto"
    charset: str = "auto"
    vouched_for: bool = False  # a BBS has said whether the caller has ANSI
    is_own_terminal: bool = False  # the terminal that the command was typed in


def seed_or_random(seed: int | None) -> int:
    return int.from_bytes(os.urandom(8)) if seed is None else seed


def call_from(args: argparse.Namespace) -> Call:
    seed = seed_or_random(args.seed)
    return Call(user=args.user, idle_seconds=args.idle or None, data=args.data, seed=seed)


@contextmanager
def connected(args: argparse.Namespace, prepare: Callable[[], object]) -> Iterator[Connection]:
    """What `add_play_options` describes. `prepare` comes first, while the line is untouched."""
    if not is_door(args):
        prepare()
        yield connect(args, call_from(args))
        return
    from retro.door import handover, log

    with log.before_play(args.data):
        prepare()
        connection = handover.answer(args)
    assert connection.line
    if sys.platform != "win32":
        # A session has its own handler. ENiGMA½ sends one more when the door closes its socket.
        with suppress(ValueError):  # not the main thread
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
    with log.during_play(args.data, connection.line.fileno()):
        yield connection


def connect(args: argparse.Namespace, call: Call) -> Connection:
    """Open the line that the options name, if any."""
    if args.line is None:
        return Connection(None, call, args.screen, args.charset)
    if args.line == "stdio":
        return own_terminal(call, args.baud, args.screen, args.charset)
    return Connection(open_line(args.line, args.baud), call, args.screen, args.charset)


def own_terminal(call: Call, baud: int | None, screen: str, charset: str) -> Connection:
    line = open_stdio(baud, ctrl_c_ends=True)
    return Connection(line, call, screen, charset, is_own_terminal=os.isatty(1))
