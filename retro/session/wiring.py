"""Joins a program's machine to a player who sees that machine's own screen."""

from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from games.kit import ansi
from games.kit.call import Call
from games.kit.log import one_line
from hal import Line, Machine, Quit
from hal.hosts.local_terminal import LocalTerminal
from hal.screens.kinds import SCREENS, TILES
from hal.screens.text import read_page
from retro.programs.program import Program
from retro.session.connection import Connection
from retro.session.ending import (
    ERROR_READING_SECONDS,
    READING_SECONDS,
    Ending,
    LastWords,
    give_time_to_read,
)
from retro.session.limits import Backstop
from retro.session.settings import SessionSettings


class NewMachine(Protocol):
    def __call__(self, line: Line | None, mouse: bool = True) -> Machine: ...


class Wiring(Protocol):
    """One run of one program."""

    pc: Machine
    call: Call  # as the program must see it

    def finish(self, ending: Ending) -> None:
        """Show the last output, and leave the screen ready for whatever comes next."""


class ConsoleWiring:
    def __init__(
        self,
        program: Program,
        connection: Connection,
        settings: SessionSettings,
        new_machine: NewMachine,
    ) -> None:
        self._terminal = terminal = LocalTerminal(settings.port.baud) if program.fossil else None
        self.pc = pc = new_machine(terminal)
        if terminal:
            terminal.show_on(pc)
        kind = SCREENS.get(settings.screen, TILES)
        self.call = replace(
            connection.call,
            ansi=kind.colour,
            graphics=kind.pixels,
            baud=pc.buffers.line.baud,
            at_console=not connection.is_served,
        )
        self._last_words = LastWords(pc)
        if connection.is_served:  # Nobody cuts off the player at the machine's own window.
            pc.scheduler.attach(Backstop(pc, pc.buffers, self.call))

    def finish(self, ending: Ending) -> None:
        pc, last_words = self.pc, self._last_words
        if ending.is_hurried:
            return
        pc.scheduler.detach(Backstop)
        with suppress(Quit):
            while not pc.buffers.drained:
                pc.wait(0.01)
        if ending.apology:
            show_apology(pc, ending.apology)
        if ending.is_wiped and (self._terminal or last_words.are_unread(ending)):
            seconds = ERROR_READING_SECONDS if ending.has_failed else READING_SECONDS
            inputs = last_words.inputs
            give_time_to_read(pc, seconds, lambda: last_words.inputs > inputs)


def show_apology(pc: Machine, text: str) -> None:
    """Print it on the machine's own screen, after anything that the program has printed."""
    if read_page(pc).cursor is None:
        pc.interrupt(0x10, ax=0x0003)
    pc.console.feed(ansi.encode(f"\x1b[0m\r\n{one_line(text)}\x1b[K\r\n"))
