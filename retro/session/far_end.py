"""A line's far end: what terminal it is, how a program is fitted to it, and how it is left."""

import locale
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from games.kit.call import Call
from games.kit.limits import LimitReached
from hal import Hangup, Line, Machine, Quit
from hal.hosts.local_terminal import Tap
from hal.hosts.mirror import Mirror, best_screen
from hal.lines.buffers import LineBuffers
from hal.lines.charset import Transcoder
from hal.screens.probe import FIRST_ANSWER_SECONDS, LATE_ANSWER_SECONDS, Terminal, probe
from hal.screens.second_chance import SecondChance
from retro.failure import Failure
from retro.programs import Program
from retro.session.connection import Connection

STALL_SECONDS = 200.0  # a caller who takes no output for this long has gone
_GRACE_SECONDS = 10.0  # so that a program which keeps the limits itself can say goodbye
_PARTING_SECONDS = 0.1  # some boards stop relaying the moment that a door exits


class FarEnd:
    def __init__(self, connection: Connection, new_machine: Callable[[Line | None], Machine]):
        assert connection.line
        self._connection, self._line, self._new_machine = connection, connection.line, new_machine
        self._terminal: Terminal | None = None
        self._typed_ahead = b""
        self._patience = FIRST_ANSWER_SECONDS

    def expect_terminal(self) -> None:
        """One has turned up, so ask it afresh."""
        self._terminal, self._typed_ahead, self._patience = None, b"", LATE_ANSWER_SECONDS

    @contextmanager
    def fitted(self, program: Program, shown_locally: bool) -> Iterator[tuple[Machine, Call]]:
        """A machine whose output reaches the far end, and the call as its program must see it."""
        terminal, screen = self._choose(program)
        line = self._line
        if screen == "ascii" and self._terminal and self._connection.screen == "auto":
            line = SecondChance(line)
        watch = line.watch if isinstance(line, SecondChance) else None
        mirror = transcoder = None
        if program.fossil:
            if terminal.charset != "cp437":
                line = transcoder = Transcoder(line, terminal.charset)
            line = Tap(line) if shown_locally else line
            pc = self._new_machine(line)
            if isinstance(line, Tap):
                line.listen = pc.console.feed
            pc.fossil.watchdog = True
        else:
            pc = self._new_machine(None)
            pc.has_mouse = screen in ("tiles", "sixel") or (screen == "ansi" and terminal.mouse)
            mirror = Mirror(pc, line, screen, terminal)
            if self._connection.screen == "auto":
                pc.watchers.append(mirror.watch_for_another_terminal)
        port = mirror.port if mirror else pc.port
        port.received[:0] = self._typed_ahead
        call = replace(
            self._connection.call,
            ansi=screen != "ascii",
            graphics=screen in ("tiles", "sixel"),
            baud=line.baud,
        )
        pc.watchers += filter(None, [watch, _Backstop(pc, port, call, program.fossil).watch])
        ended_normally = False
        try:
            yield pc, call
            ended_normally = True
        except LimitReached:  # its last words are worth showing, where a signal is in a hurry
            ended_normally = True
            raise
        finally:
            if mirror:
                mirror.close(show_last_frame=ended_normally)
            self._drain(pc, port, ended_normally, lambda: not mirror or mirror.screen.is_parted)
            if transcoder and transcoder.has_set_colours:
                transcoder.send_raw(b"\x1b[0m")  # the terminal's own colours
            unread = (mirror.unread_keys() if mirror else b"") + port.receive(len(port.received))
            self._typed_ahead = unread.removeprefix(b"\n")  # the rest of a CR LF that ended it

    def _choose(self, program: Program) -> tuple[Terminal, str]:
        connection = self._connection
        screen, charset = connection.screen, connection.charset
        if screen == "auto" and not (connection.call.ansi and charset != "ascii"):
            screen = "ascii" if program.fossil or not connection.call.ansi else screen
        if screen == "ascii":
            return Terminal(charset="ascii" if charset == "auto" else charset), screen
        needs_screen = not program.fossil and screen in ("auto", "sixel")
        terminal = Terminal()
        if needs_screen or (charset == "auto" and screen != "tiles"):
            terminal = self._terminal = self._terminal or self._probe(charset == "auto")
        if not terminal.answers and (screen != "auto" or self._has_ansi(program)):
            terminal = Terminal(answers=True, charset=self._likely_charset(), mouse=True)
        if connection.is_own_terminal and (terminal.columns < 79 or terminal.rows < 23):
            size = f"{terminal.columns}x{terminal.rows}"  # tmux keeps one of 24 rows for itself
            raise Failure(f"this terminal is {size}; enlarge it to 80x24, or give --screen ascii")
        if charset != "auto":
            terminal = terminal._replace(charset=charset)
        return terminal, best_screen(terminal, self._line.baud) if screen == "auto" else screen

    def _has_ansi(self, program: Program) -> bool:
        connection = self._connection
        return connection.vouched_for or (program.fossil and connection.charset != "auto")

    def _likely_charset(self) -> str:
        is_utf8 = sys.platform == "win32" or "utf" in locale.getpreferredencoding().lower()
        return "utf8" if self._connection.is_own_terminal and is_utf8 else "cp437"

    def _probe(self, test_charset: bool) -> Terminal:
        pc = self._new_machine(self._line)
        self._line.set_dtr(True)
        terminal = probe(pc, test_charset, self._patience)
        self._drain(pc, pc.port, patient=True)
        self._typed_ahead += pc.port.receive(len(pc.port.received))
        return terminal

    def _drain(
        self,
        pc: Machine,
        port: LineBuffers,
        patient: bool,
        is_parted: Callable[[], bool] = lambda: True,
    ) -> None:
        pc.watchers.clear()
        pc.fossil.watchdog = False
        if not patient and len(port.unsent) * port.line.byte_time > 0.4:
            tail = port.unsent[-80:]  # the end of the output is what restores the terminal
            port.unsent[:] = tail[tail.find(b"\x1b") :] if b"\x1b" in tail else b""
        deadline = pc.now + (1 if patient else 0.3) + len(port.unsent) * port.line.byte_time * 3
        with suppress(Quit):
            while not (port.drained and is_parted()) and pc.now < deadline:
                # Ctrl-C ends the line too, but that terminal is still there to be restored.
                if port.carrier_lost and not self._connection.is_own_terminal:
                    break
                pc.wait(0.01)
            if self._connection.vouched_for and not port.carrier_lost:
                pc.wait(_PARTING_SECONDS)


class _Backstop:
    """Ends a call that the program would let run on: it may know nothing of the limits."""

    def __init__(
        self, pc: Machine, port: LineBuffers, call: Call, output_is_activity: bool
    ) -> None:
        self._pc, self._port, self._call = pc, port, call
        self._output_is_activity = output_is_activity
        self._activity, self._active_at = -1, pc.now

    def watch(self) -> None:
        pc, port, call = self._pc, self._port, self._call
        activity = pc.scheduler.delivered + self._output_is_activity * port.line.bytes_sent
        if activity != self._activity or (self._output_is_activity and port.fresh):
            self._activity, self._active_at = activity, pc.now
        if call.minutes is not None and pc.now > call.minutes * 60 + _GRACE_SECONDS:
            raise Hangup("the time is up")
        if call.idle_seconds and pc.now - self._active_at > call.idle_seconds + _GRACE_SECONDS:
            raise Hangup("the caller is idle")
        if port.stalled_for > STALL_SECONDS:
            raise Hangup("the caller has stopped reading")
