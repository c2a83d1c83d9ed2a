"""Runs a program for a player who sees the machine's own screen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from games.kit.call import Call
from hal import Line, Machine
from hal.hosts.local_terminal import LocalTerminal
from hal.screens.kinds import SCREENS, TILES
from retro.programs.program import Program
from retro.session.connection import Connection
from retro.session.ending import is_hurried


@contextmanager
def fitted_locally(
    program: Program,
    connection: Connection,
    baud: int | None,
    new_machine: Callable[[Line | None], Machine],
) -> Iterator[tuple[Machine, Call]]:
    terminal = LocalTerminal(baud) if program.fossil else None
    pc = new_machine(terminal)
    if terminal:
        terminal.show_on(pc)
    kind = SCREENS.get(connection.screen, TILES)
    baud = pc.buffers.line.baud
    call = replace(connection.call, at_console=True)
    hurried = False
    try:
        yield pc, replace(call, ansi=kind.colour, graphics=kind.pixels, baud=baud)
    except BaseException as ending:
        hurried = is_hurried(ending)
        raise
    finally:
        pc.scheduler.end_program()
        while not (hurried or pc.buffers.drained):
            pc.wait(0.01)
