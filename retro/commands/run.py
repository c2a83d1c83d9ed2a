"""Run a DOS program, starting in its folder. All that follows PROGRAM is the program's own."""

import argparse
import os
import re
import sys
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from hal.clock import RealClock
from hal.hosts.display import has_display
from retro.commands.options import add_play_options, handover, play_settings
from retro.commands.parser import Parser
from retro.door import log
from retro.failure import UsageError
from retro.programs.dos.launch import LOG_FILE, NODE, Launch, locate, require_cpu, speed_from
from retro.programs.invocation import Invocation
from retro.programs.program import Option
from retro.programs.values import user_path
from retro.session.connection import StandIn, open_watched
from retro.session.pipes import Pipes
from retro.session.start import Plan, play

_NOT_TEXT = re.compile(rb"\x1b\[[ -?]*.|[\0-\x07\x0b\x0c\x0e-\x1f]")


def configure(parser: Parser) -> None:
    parser.usage = "retro run [options] PROGRAM [ARGS...]"
    add_run_options(parser)
    parser.add_command_line(f"a .COM, .EXE or .BAT file, then its arguments; {NODE} is the node")


def add_run_options(parser: Parser) -> None:
    parser.add_options(
        "DOS",
        Option("--drive", "drive C: (default: PROGRAM's folder)", type=user_path, metavar="DIR"),
        Option("--door", "the caller is on its COM port, and its drop files are in C:\\NODEn"),
        Option("--console", "it is a door that uses only DOS's console, as after CTTY COM1"),
        Option("--com", "a line for COM1 of a program that is no door", type=str, metavar="LINE"),
        Option("--speed", "so many times an AT's speed, or max (default: 1)", type=speed_from),
        Option("--trace", "show the interrupts that the program calls"),
    )
    add_play_options(parser)


def plan(args: argparse.Namespace, **wiring: Any) -> Plan:
    """`wiring` gives more fields of the `Launch`."""
    settings, is_door = play_settings(args), args.door or args.console
    if is_door and args.com:
        raise UsageError("a door's COM port is its caller's line; give --line instead of --com")
    if args.record and (is_door or args.com):
        raise UsageError("a journal cannot repeat the timing of a COM port; leave --record out")
    name, *arguments = args.command_line
    # A BBS may show standard error to nobody.
    with log.before_play(args.data / LOG_FILE) if settings.handover else nullcontext():
        require_cpu()
        program, drive = locate(user_path(name), args.drive)
    launch = Launch(
        program,
        drive,
        tuple(arguments),
        args.speed or 1,
        is_traced=args.trace,
        is_door=is_door,
        uses_console=args.console,
        node=args.node,
        takes_boards_node=True,
        open_com=partial(open_watched, args.com, settings.port) if args.com else None,
        **wiring,
    )
    from retro.programs.dos.program import dos_program  # It loads the CPU emulator.

    return Plan(settings, [Invocation(dos_program(launch))])


def run(args: argparse.Namespace) -> int:
    try:
        if args.door or args.console or args.line is not None or handover(args):
            return play(plan(args))
        if has_display():
            return play(plan(args, copy=_print))
        if os.isatty(0) and os.isatty(1):
            return play(plan(args))
        with closing(Pipes()) as pipes:
            piped = plan(args, copy=pipes.write, keys_have_ended=pipes.keys_have_ended)
            return play(replace(piped, stand_in=StandIn(pipes.attach, RealClock(args.date))))
    except SystemExit as ending:
        return int(ending.code or 0)


def _print(data: bytes) -> None:
    """The window closes with the program, so what that wrote through DOS is also printed."""
    with suppress(OSError, AttributeError):  # there may be no standard output
        if os.isatty(1):
            sys.stdout.write(_NOT_TEXT.sub(b"", data).decode("cp437"))
        else:
            sys.stdout.buffer.write(data)
        sys.stdout.flush()
