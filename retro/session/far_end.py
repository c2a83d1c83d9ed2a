"""Runs a program for a player at the far end of a line."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from games.kit.call import Call
from hal import Machine
from hal.host import Watcher
from hal.hosts.local_terminal import Tap
from hal.hosts.mirror import Mirror
from hal.lines.charset import Transcoder
from hal.screens.probe import FIRST_ANSWER_SECONDS, LATE_ANSWER_SECONDS, Terminal, probe
from hal.screens.second_chance import SecondChance
from retro.program import Program
from retro.session.backstop import Backstop
from retro.session.connection import Connection
from retro.session.ending import drain, is_hurried
from retro.session.screen_choice import choose_screen


class FarEnd:
    """From one program to the next, it remembers the terminal and the keys typed ahead."""

    def __init__(self, connection: Connection, new_machine: Callable[..., Machine]):
        assert connection.line
        self._connection, self._line, self._new_machine = connection, connection.line, new_machine
        self._terminal: Terminal | None = None
        self._typed_ahead = b""
        self._patience = FIRST_ANSWER_SECONDS

    def expect_terminal(self) -> None:
        """A terminal has turned up, so the next program probes again."""
        self._terminal, self._typed_ahead, self._patience = None, b"", LATE_ANSWER_SECONDS

    @contextmanager
    def fitted(self, program: Program, shown_locally: bool) -> Iterator[tuple[Machine, Call]]:
        """A machine whose output reaches the far end, and the call as its program must see it."""
        connection, line = self._connection, self._line
        terminal, kind = choose_screen(connection, program.fossil, self._ask_terminal)
        is_auto, checks = connection.screen == "auto", []
        if is_auto and self._terminal and not kind.colour:
            line = SecondChance(line)
            checks.append(line.watch)
        mirror = transcoder = None
        if program.fossil:
            if terminal.charset != "cp437":
                line = transcoder = Transcoder(line, terminal.charset)
            if shown_locally:
                line = Tap(line, lambda data: pc.console.feed(data))
            pc = self._new_machine(line)
            pc.interrupt(0x14, ah=0x14, al=1)  # the watchdog: a hang-up ends any wait
        else:
            pc = self._new_machine(None, mouse=kind.has_mouse(terminal))
            mirror = Mirror(pc, line, kind, terminal)
            checks += [mirror.watch_for_another_terminal] * is_auto
        buffers = mirror.buffers if mirror else pc.buffers
        buffers.put_back(self._typed_ahead)
        call = replace(connection.call, ansi=kind.colour, graphics=kind.pixels, baud=line.baud)
        for watcher in (*map(Watcher, checks), Backstop(pc, buffers, call)):
            pc.scheduler.attach(watcher)
        hurried = False
        try:
            yield pc, call
        except BaseException as ending:
            hurried = is_hurried(ending)
            raise
        finally:
            pc.scheduler.end_program()
            if mirror:
                mirror.close(show_last_frame=not hurried)
            drain(pc, buffers, connection, hurried, lambda: not mirror or mirror.screen.is_parted)
            if transcoder and transcoder.has_set_colours:
                transcoder.send_raw(b"\x1b[0m")  # the terminal's own colours
            unread = (mirror.unread_keys() if mirror else b"") + buffers.receive()
            self._typed_ahead = unread.removeprefix(b"\n")  # the rest of a CR LF that ended it

    def _ask_terminal(self) -> Terminal:
        if not self._terminal:
            pc = self._new_machine(self._line)
            self._line.set_dtr(True)
            self._terminal = probe(pc, self._connection.charset == "auto", self._patience)
            drain(pc, pc.buffers, self._connection)
            self._typed_ahead += pc.buffers.receive()
        return self._terminal
