"""Run a DOS program, starting in its folder. All that follows PROGRAM is the program's own."""

import argparse
import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from games.kit.call import Call
from hal import Machine
from hal.hosts.display import NoDisplay, require_display
from retro.commands.options import add_play_options, is_door, port_settings
from retro.commands.parser import Parser
from retro.failure import Failure, Logged, UsageError, complain
from retro.programs.dos.launch import (
    LOG_FILE,
    NODE,
    Launch,
    locate,
    require_cpu,
    speed_from,
    write_log,
)
from retro.programs.program import Option, Program
from retro.session.connection import open_watched
from retro.session.start import session_for

_MOST_HELD_LINES = 5000
_NOT_TEXT = re.compile(rb"\x1b\[[ -?]*.|[\0-\x07\x0b\x0c\x0e-\x1f]")


def configure(parser: Parser) -> None:
    parser.usage = "retro run [options] PROGRAM [ARGS...]"
    parser.add_options(
        "DOS",
        Option("--drive", "drive C: (default: PROGRAM's folder)", type=Path, metavar="DIR"),
        Option("--door", "the caller is on its COM port, and its drop files are in C:\\NODEn"),
        Option("--com", "a line for COM1 of a program that is no door", type=str, metavar="LINE"),
        Option("--speed", "so many times an AT's speed, or max (default: 1)", type=speed_from),
        Option("--trace", "show the interrupts that the program calls"),
    )
    add_play_options(parser)
    parser.add_command_line(f"a .COM, .EXE or .BAT file, then its arguments; {NODE} is the node")


def run(args: argparse.Namespace) -> int:
    if args.door and args.com:
        raise UsageError("a door's COM port is its caller's line; give --line instead of --com")
    if args.record:
        raise UsageError("a DOS program cannot be replayed; leave --record out")
    name, *arguments = args.command_line
    try:
        require_cpu()
        program, drive = locate(Path(name), args.drive)
    except Failure as failure:
        if is_door(args):  # a BBS may show standard error to nobody
            write_log(args.data, str(failure))
        raise
    with _log(args) as log:
        trace = log if args.trace else None
        launch = Launch(program, drive, tuple(arguments), args.speed or 1, args.node, log, trace)
        return _run_door(launch, args) if args.door else _run_on_screen(launch, args)


def _run_door(launch: Launch, args: argparse.Namespace) -> int:
    from retro.door import handover, log
    from retro.programs.dos.door import DosDoor

    path = None
    if is_door(args):
        with log.before_play(args.data / LOG_FILE):
            path, drop = handover.drop_file_for(args)
        launch = launch._replace(node=args.node or drop.node or None)
    door = DosDoor(launch, path)
    _play(launch, door.main, args)
    return door.status


def _run_on_screen(launch: Launch, args: argparse.Namespace) -> int:
    status = 0

    def main(pc: Machine, copy: Callable[[bytes], object] = len) -> None:
        nonlocal status
        if com:
            pc.buffers.plug_in(com)
        status = launch.run(pc, Call.of(pc), args.node or 1, copy)
        while com and not (pc.buffers.drained or com.ended or pc.buffers.stalled_for > 1):
            pc.wait(0.01)

    with ExitStack() as cleanup:
        com = (
            cleanup.enter_context(open_watched(args.com, port_settings(args))) if args.com else None
        )
        if args.line is None and not (is_door(args) or _has_display() or _has_terminal()):
            from retro.session.plain import run_plainly

            run_plainly(args, main)
        elif args.line is None and not is_door(args) and _has_display():
            _play(launch, partial(main, copy=_print), args)
        else:
            _play(launch, main, args)
    return status


def _play(launch: Launch, main: Callable[[Machine], None], args: argparse.Namespace) -> None:
    title = launch.program.name.upper()
    program = Program(
        main,
        title=title,
        fossil=args.door,
        needs_every_byte=args.door,
        name="run",
        log_file=LOG_FILE,
    )
    with session_for(args, program) as session:
        session.run(program)


def _print(data: bytes) -> None:
    """The window closes with the program, so what that wrote through DOS is also printed."""
    with suppress(OSError, AttributeError):  # there may be no standard output
        if os.isatty(1):
            sys.stdout.write(_NOT_TEXT.sub(b"", data).decode("cp437"))
        else:
            sys.stdout.buffer.write(data)
        sys.stdout.flush()


@contextmanager
def _log(args: argparse.Namespace) -> Iterator[Callable[[str], None]]:
    """Under a BBS, standard error may reach the caller. In a terminal, it waits for the end."""
    is_in_terminal = args.line == "stdio" or not (args.line or _has_display())
    is_held = is_in_terminal and _has_terminal() and os.isatty(2)
    held: deque[str] = deque(maxlen=_MOST_HELD_LINES)

    said: deque[str] = deque(maxlen=100)

    def log(line: str) -> None:
        said.append(line)
        if args.door or is_door(args):
            write_log(args.data, line)
        if is_door(args):
            return
        if is_held:
            held.append(line)
        else:
            complain("retro", line)

    try:
        yield log
    except Failure as failure:
        if str(failure) in said:  # it was first only a warning
            raise Logged from None
        raise
    finally:
        for line in held:
            complain("retro", line)


def _has_terminal() -> bool:
    return os.isatty(0) and os.isatty(1)


def _has_display() -> bool:
    try:
        require_display()
    except NoDisplay:
        return False
    return True
