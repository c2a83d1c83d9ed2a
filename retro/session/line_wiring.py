"""Joins a program's machine to a player at the far end of a line."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from games.kit import ansi
from games.kit.log import one_line
from hal import Line, Machine, Quit
from hal.host import Watcher
from hal.hosts.local_terminal import Tap
from hal.hosts.mirror import Mirror
from hal.lines.buffers import LineBuffers
from hal.lines.charset import Transcoder
from hal.screens.door import DoorScreen, DoorTranslator
from hal.screens.late_answers import LateSuitTest, LateTerminal
from hal.screens.terminal import Terminal
from hal.screens.text import read_page
from retro.programs.program import Program
from retro.session.connection import Connection
from retro.session.ending import READING_SECONDS, Ending, LastWords, drain, give_time_to_read
from retro.session.handshake import FarEnd, TerminalArrived
from retro.session.limits import Backstop
from retro.session.picture_key import Chooser, Presentation, ViewChanged, has_picture_key
from retro.session.settings import SessionSettings
from retro.session.wiring import NewMachine, show_apology

_SLOWEST_ANIMATED_DOS_PC = 19200  # baud
_PARTING_SECONDS = 0.1  # some boards stop passing bytes on the moment that a door exits


class LineWiring:
    """A FOSSIL program gets the line as its port. Any other is mirrored down it."""

    def __init__(
        self,
        program: Program,
        connection: Connection,
        settings: SessionSettings,
        new_machine: NewMachine,
        far_end: FarEnd,
        chooser: Chooser,
    ) -> None:
        self._connection, self._far_end = connection, far_end
        terminal, best = far_end.screen_for(program)
        has_key = has_picture_key(program, connection, settings.screen, best)
        picture = Presentation(program, terminal, best, chooser if has_key else None)
        terminal, kind = picture.terminal, picture.kind

        line, is_auto = far_end.line, settings.screen == "auto"
        checks: list[Callable[[], object]] = []
        if isinstance(suit_test := line, LateSuitTest):
            checks.append(lambda: picture.learn_suits(suit_test.suits))
        if is_auto and far_end.terminal and not kind.colour:
            line = late = LateTerminal(line)
            checks.append(lambda: _restart_if(late.has_answered))
        self._mirror: Mirror | None = None
        self._transcoder: Transcoder | None = None
        if program.fossil:
            self._transcoder = self._transcoder_for(line, terminal, has_key)
            is_shown_here = settings.local_screen or settings.screenshot is not None
            self.pc = pc = _door_machine(self._transcoder or line, new_machine, is_shown_here)
        else:
            self.pc = pc = new_machine(None, mouse=best.has_mouse(terminal))
            self._mirror = mirror = Mirror(pc, line, kind, terminal)
            checks.append(lambda: _restart_if(is_auto and mirror.screen.has_wrong_terminal))
            if has_key:
                mirror.offer_picture_key()
        if isinstance(output := self._mirror or self._transcoder, Mirror | DoorScreen):
            checks.append(lambda: picture.keep_up(pc, output))

        self._buffers.put_back(far_end.typed_ahead)
        self._last_words = LastWords(pc)
        pc.keep(terminal)
        is_slow = terminal.is_dos_pc and line.baud and line.baud < _SLOWEST_ANIMATED_DOS_PC
        self.call = replace(
            connection.call,
            ansi=kind.colour,
            graphics=kind.pixels,
            baud=line.baud,
            animates=not is_slow,
        )
        for watcher in (*map(Watcher, checks), Backstop(pc, self._buffers, self.call)):
            pc.scheduler.attach(watcher)

    @property
    def _buffers(self) -> LineBuffers:
        return self._mirror.buffers if self._mirror else self.pc.buffers

    def _transcoder_for(self, line: Line, terminal: Terminal, has_key: bool) -> Transcoder | None:
        if not has_key:
            needs_it = terminal.charset != "cp437" or terminal.is_like_vt100
            return DoorTranslator(line, terminal) if needs_it else None
        screen = DoorScreen(line, terminal)
        self._far_end.typed_ahead = screen.without_picture_keys(self._far_end.typed_ahead)
        return screen

    def finish(self, ending: Ending) -> None:
        pc, buffers, mirror, connection = self.pc, self._buffers, self._mirror, self._connection
        goes_on = isinstance(ending.error, ViewChanged)
        hurried = ending.is_hurried and not goes_on
        has_last_words = not mirror or self._last_words.are_unread(ending)
        if ending.apology:
            self._apologise(ending.apology)
        if mirror:
            # A full-screen program that the player has left is wiped. What was printed at a
            # cursor stays, as it does in DOS, and so does a picture that was only to be looked at.
            was_left = connection.is_own_terminal if hurried else mirror.has_had_input
            stays = (has_last_words and not hurried) or read_page(pc).cursor is not None
            mirror.close(not (hurried or goes_on), wipe=goes_on or (was_left and not stays))
        drain(pc, buffers, connection, hurried, lambda: not mirror or mirror.screen.is_parted)
        if connection.is_door and not buffers.carrier_lost:
            with suppress(Quit):
                pc.wait(_PARTING_SECONDS)
        if ending.is_wiped and has_last_words and not ending.is_hurried:
            give_time_to_read(pc, READING_SECONDS, self._has_key_or_has_gone)
        if self._transcoder and self._transcoder.has_set_colours:  # back to the terminal's own
            self._transcoder.send_raw(b"\x1b[0m" + b"\x1b[J" * connection.is_own_terminal)
        unread = (mirror.unread_keys() if mirror else b"") + buffers.receive()
        if ending.is_wiped and not unread.strip(b"\r\n\0"):
            unread = b""  # An Enter that followed a hot key must not choose from the menu.
        self._far_end.typed_ahead = unread.removeprefix(b"\n")  # from the CR LF of the last Enter
        if isinstance(ending.error, TerminalArrived):
            self._far_end.expect_terminal()

    def _apologise(self, text: str) -> None:
        if self._mirror:
            return show_apology(self.pc, text)
        drain(self.pc, self._buffers, self._connection)  # to make room for it
        clear = b"\x1b[K" * self.call.ansi
        self._buffers.send(ansi.encode(f"\r\n{one_line(text)}") + clear + b"\r\n")

    def _has_key_or_has_gone(self) -> bool:
        """Enter is no key here, because many callers add it to every hot key."""
        buffers = self._buffers
        return bool(buffers.received.strip(b"\r\n\0") or buffers.line.ended or buffers.carrier_lost)


def _restart_if(has_terminal_arrived: bool) -> None:
    if has_terminal_arrived:
        raise TerminalArrived


def _door_machine(line: Line, new_machine: NewMachine, is_shown_here: bool) -> Machine:
    if is_shown_here:
        line = Tap(line, lambda data: pc.console.feed(data))
    pc = new_machine(line)
    pc.interrupt(0x14, ah=0x14, al=1)  # turn the watchdog on, so that a hang-up ends any wait
    return pc
