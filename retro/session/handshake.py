"""Learns of the terminal once a call, and chooses how each program is shown on it."""

import locale
import sys

from hal import Hangup, Line
from hal.screens.handshake import FIRST_ANSWER_SECONDS, LATE_ANSWER_SECONDS, handshake
from hal.screens.kinds import ASCII, SCREENS, ScreenKind, best_screen
from hal.screens.late_answers import LateSuitTest
from hal.screens.terminal import Terminal
from retro.failure import Failure
from retro.programs.program import Program
from retro.session.connection import Connection
from retro.session.ending import Restart, drain
from retro.session.wiring import NewMachine


class TerminalArrived(Restart):
    """A terminal answers where none did, or another has taken over."""


class FarEnd:
    """From one program to the next, it remembers the terminal and the keys typed ahead."""

    def __init__(self, connection: Connection, screen: str, new_machine: NewMachine) -> None:
        assert connection.line
        self.line: Line = connection.line
        self.terminal: Terminal | None = None  # None until it has been asked
        self.typed_ahead = b""
        self._connection, self._screen, self._new_machine = connection, screen, new_machine
        self._patience = FIRST_ANSWER_SECONDS

    def expect_terminal(self) -> None:
        """A terminal has turned up, so the next program begins with a handshake."""
        self.terminal, self.typed_ahead, self._patience = None, b"", LATE_ANSWER_SECONDS

    def screen_for(self, program: Program) -> tuple[Terminal, ScreenKind]:
        """The terminal is asked only if the options and the BBS leave something open."""
        connection, fossil = self._connection, program.fossil
        named, charset = SCREENS.get(self._screen), connection.charset
        if (framing := self.line.framing).data_bits < 7:
            raise Failure(f"{framing} cannot carry letters; give --framing 8N1 or 7E1")
        if not named and (not connection.call.ansi or (fossil and charset == "ascii")):
            named = ASCII
        if named and not named.colour:
            return Terminal(charset="ascii" if charset == "auto" else charset), named
        needs_size = not fossil and (not named or named.asks_size)
        needs_charset = charset == "auto" and (not named or named.has_charset)
        # A BBS says that its caller has CP437 even when it converts that, and loses the suits.
        needs_asking = needs_size or needs_charset or connection.is_door
        if program.owns_terminal and connection.is_door:
            terminal = Terminal()
        else:
            terminal = self.terminal or (self._shake_hands(fossil) if needs_asking else Terminal())
        if not terminal.answers and (named or connection.is_door or (fossil and charset != "auto")):
            # A door asks no unknown terminal for clicks, because an old one may print the request.
            terminal = Terminal(answers=True, charset=self._likely_charset(), mouse=not fossil)
        if connection.is_own_terminal and (terminal.columns < 79 or terminal.rows < 23):
            size = f"{terminal.columns}x{terminal.rows}"  # tmux keeps one of 24 rows for itself
            raise Failure(f"this terminal is {size}; enlarge it to 80x24, or give --screen ascii")
        if framing.data_bits == 7:
            terminal = terminal._replace(charset="ascii")
        elif charset != "auto":
            terminal = terminal._replace(charset=charset)
        return terminal, named or best_screen(terminal, self.line.baud)

    def _shake_hands(self, is_brief: bool) -> Terminal:
        connection, line = self._connection, self.line
        pc = self._new_machine(line)
        line.set_dtr(True)
        pc.buffers.watch_carrier()
        self.terminal = handshake(
            pc,
            test_charset=connection.charset == "auto",
            is_door=connection.is_door,
            is_brief=is_brief,
            patience=self._patience,
        )
        if connection.is_door and not self.terminal.answers:
            self.line = LateSuitTest(line)
        drain(pc, pc.buffers, connection)
        if pc.buffers.carrier_lost and not line.ended:  # a new machine would not see the loss
            raise Hangup("the carrier has gone")
        self.typed_ahead += pc.buffers.receive()
        return self.terminal

    def _likely_charset(self) -> str:
        is_utf8 = sys.platform == "win32" or "utf" in locale.getpreferredencoding().lower()
        return "utf8" if self._connection.is_own_terminal and is_utf8 else "cp437"
