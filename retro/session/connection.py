"""Where the player is, and what is known of them before any program runs."""

import argparse
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from games.kit.call import Call
from hal import Line
from hal.lines import is_port, open_with
from hal.lines.settings import PortSettings
from hal.screens.head_start import HeadStart
from retro.commands.options import port_settings
from retro.failure import complain

DOOR_IDLE_SECONDS = 200


class Connection(NamedTuple):
    line: Line | None  # None for a window
    call: Call
    screen: str = "auto"
    charset: str = "auto"
    is_door: bool = False  # under a BBS, which has said whether the caller has ANSI
    may_have_namesakes: bool = False  # the BBS goes by a real name, and gives an alias too
    is_own_terminal: bool = False  # the terminal that the command was typed in
    head_start: HeadStart | None = None  # for the first question to a door's terminal
    settings: PortSettings = PortSettings()  # for that terminal, if no window can be opened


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
        node=drop.node or None,
        idle_seconds=DOOR_IDLE_SECONDS if args.idle is None else args.idle or None,
    )
    line = handover.open_door_line(args, path, drop)
    is_stdio = handover.line_name(args, drop) == "stdio"
    charset = _charset(args.charset, is_stdio, drop.charset)
    namesakes = drop.may_have_namesakes
    return Connection(line, call, args.screen, charset, is_door=True, may_have_namesakes=namesakes)


def connect(args: argparse.Namespace, call: Call) -> Connection:
    """Open the line that the options name, if any."""
    if args.line is None:
        return Connection(None, call, args.screen, args.charset, settings=port_settings(args))
    if args.line == "stdio":
        return own_terminal(call, port_settings(args), args.screen, args.charset)
    line = open_watched(args.line, port_settings(args))
    return Connection(line, call, args.screen, args.charset)


def _warn(message: str) -> None:
    complain("retro", message)


def open_watched(name: str, settings: PortSettings, tell: Callable[[str], None] = _warn) -> Line:
    """Open a line that is ours alone. `tell` hears if the far end seems to be set differently."""
    line = open_with(name, settings, ctrl_c_ends=True)
    # A socket with a speed may lead to a terminal server's port.
    if not (line.baud and (is_port(name) or name.startswith("socket://"))):
        return line
    from hal.lines.mismatch import MismatchWatch

    return MismatchWatch(line, lambda finding: tell(f"{name}: {finding}"))


def own_terminal(
    call: Call, settings: PortSettings | None, screen: str, charset: str
) -> Connection:
    line = open_with("stdio", settings or PortSettings(), ctrl_c_ends=True)
    charset = _charset(charset, is_stdio=True)
    return Connection(line, call, screen, charset, is_own_terminal=os.isatty(1))


def _charset(option: str, is_stdio: bool, otherwise: str = "auto") -> str:
    if option != "auto":
        return option
    if sys.platform == "win32" and is_stdio:
        from hal.lines.windows_stdio import output_is_console

        if output_is_console():  # the line has set it to UTF-8, whatever it answers to a probe
            return "utf8"
    return otherwise
