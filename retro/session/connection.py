"""Where the player is, and what is known of them before any program runs."""

import argparse
import os
from typing import NamedTuple

from games.kit.call import Call
from games.kit.frozen import replace
from hal import Line, open_line
from hal.lines import open_stdio
from hal.screens.head_start import HeadStart

DOOR_IDLE_SECONDS = 200


class Connection(NamedTuple):
    line: Line | None  # None for a window
    call: Call
    screen: str = "auto"
    charset: str = "auto"
    is_door: bool = False  # then the BBS has said whether the caller has ANSI
    is_own_terminal: bool = False  # the terminal that the command was typed in
    head_start: HeadStart | None = None  # for the first question to a door's terminal


def seed_or_random(seed: int | None) -> int:
    return int.from_bytes(os.urandom(8)) if seed is None else seed


def call_from(args: argparse.Namespace) -> Call:
    seed = seed_or_random(args.seed)
    return Call(user=args.user, idle_seconds=args.idle or None, data=args.data, seed=seed)


def connect_door(args: argparse.Namespace) -> Connection:
    """Take the caller over from the BBS."""
    from retro.door import handover

    path, drop = handover.drop_file_for(args)
    call = replace(
        call_from(args),
        user=drop.user,
        alias=drop.alias,
        minutes=drop.minutes,
        ansi=drop.ansi,
        idle_seconds=DOOR_IDLE_SECONDS if args.idle is None else args.idle or None,
    )
    charset = drop.charset if args.charset == "auto" else args.charset
    line = handover.open_door_line(args, path, drop)
    return Connection(line, call, args.screen, charset, is_door=True)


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
