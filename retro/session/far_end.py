"""Runs a program for a player at the far end of a line."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from games.kit.call import Call
from games.kit.limits import LimitReached
from hal import Hangup, Line, Machine, Quit
from hal.host import Watcher
from hal.hosts.local_terminal import Tap
from hal.hosts.mirror import Mirror
from hal.lines.buffers import LineBuffers
from hal.lines.charset import Transcoder
from hal.screens.door import DoorScreen
from hal.screens.probe import (
    FIRST_ANSWER_SECONDS,
    LATE_ANSWER_SECONDS,
    Terminal,
    examine,
    glance,
    probe,
)
from hal.screens.second_chance import LateGlance, SecondChance, TerminalArrived
from hal.screens.text import read_page
from retro.programs.program import Program
from retro.session.backstop import Backstop
from retro.session.connection import Connection
from retro.session.ending import drain, is_hurried
from retro.session.picture import Chooser, Presentation, ViewChanged, has_picture_key
from retro.session.screen_choice import choose_screen

READING_SECONDS = 2.0  # Last words stay this long, because a board or our menu then clears them.

_SLOWEST_ANIMATED_DOS_PC = 19200  # baud


class FarEnd:
    """From one program to the next, it remembers the terminal and the keys typed ahead."""

    def __init__(self, connection: Connection, new_machine: Callable[..., Machine]):
        assert connection.line
        self._connection, self._line, self._new_machine = connection, connection.line, new_machine
        self._chooser = Chooser(connection)
        self._terminal: Terminal | None = None
        self._typed_ahead = b""
        self._patience = FIRST_ANSWER_SECONDS
        self._has_run_a_program = False
        self._head_start = connection.head_start

    def expect_terminal(self) -> None:
        """A terminal has turned up, so the next program probes again."""
        self._terminal, self._typed_ahead, self._patience = None, b"", LATE_ANSWER_SECONDS

    @contextmanager
    def fitted(
        self, program: Program, shown_locally: bool, user: str | None = None
    ) -> Iterator[tuple[Machine, Call]]:
        """A machine whose output reaches the far end, and the call as its program must see it.

        `user` is the player's name, if it was learnt during the call.
        """
        connection = self._connection
        known = Terminal() if program.needs_every_byte and connection.is_door else self._terminal
        terminal, best = choose_screen(
            connection, program.fossil, known, lambda: self._ask_terminal(program)
        )
        # A player with no name counts as one player, but only in a game, and not at a log-in.
        self._chooser.introduce(user or connection.call.user or ("" if program.store else None))
        has_key = has_picture_key(program, connection, best)
        picture = Presentation(program, terminal, best, self._chooser if has_key else None)
        terminal, kind = picture.terminal, picture.kind

        line, is_auto = self._line, connection.screen == "auto"
        checks: list[Callable[[], object]] = []
        if isinstance(late := line, LateGlance):
            checks.append(lambda: picture.learn_suits(late.suits))
        if is_auto and self._terminal and not kind.colour:
            line = SecondChance(line)
            checks.append(line.watch)
        mirror = transcoder = None
        if program.fossil:
            transcoder = self._transcoder_for(line, terminal, has_key)
            pc = self._door_machine(transcoder or line, shown_locally)
        else:
            pc = self._new_machine(None, mouse=best.has_mouse(terminal))
            mirror = Mirror(pc, line, kind, terminal)
            checks += [mirror.watch_for_another_terminal] * is_auto
            if has_key:
                mirror.offer_picture_key()
        if isinstance(output := mirror or transcoder, Mirror | DoorScreen):
            checks.append(lambda: picture.keep_up(pc, output))

        buffers = mirror.buffers if mirror else pc.buffers
        buffers.put_back(self._typed_ahead)
        pc.resident[Terminal] = terminal
        call = replace(connection.call, ansi=kind.colour, graphics=kind.pixels, baud=line.baud)
        if terminal.is_dos_pc and line.baud and line.baud < _SLOWEST_ANIMATED_DOS_PC:
            call = replace(call, animates=False)
        for watcher in (*map(Watcher, checks), Backstop(pc, buffers, call)):
            pc.scheduler.attach(watcher)
        ending = None
        try:
            yield pc, call
        except BaseException as error:
            ending = error
            raise
        finally:
            pc.scheduler.end_program()
            # A game that was chosen from a menu is followed by the menu.
            is_followed = self._has_run_a_program and bool(program.store)
            self._has_run_a_program |= not isinstance(ending, TerminalArrived | ViewChanged)
            self._part(pc, mirror, ending, is_followed and ending is None)
            if transcoder and transcoder.has_set_colours:  # go back to the terminal's own colours
                transcoder.send_raw(b"\x1b[0m" + b"\x1b[J" * connection.is_own_terminal)
            unread = (mirror.unread_keys() if mirror else b"") + buffers.receive()
            self._typed_ahead = unread.removeprefix(b"\n")  # left from the CR LF of the last Enter

    def _transcoder_for(self, line: Line, terminal: Terminal, has_key: bool) -> Transcoder | None:
        if not has_key:
            return None if terminal.charset == "cp437" else Transcoder(line, terminal.charset)
        screen = DoorScreen(line, terminal)
        self._typed_ahead = screen.without_picture_keys(self._typed_ahead)
        return screen

    def _door_machine(self, line: Line, shown_locally: bool) -> Machine:
        if shown_locally:
            line = Tap(line, lambda data: pc.console.feed(data))
        pc = self._new_machine(line)
        pc.interrupt(0x14, ah=0x14, al=1)  # turn the watchdog on, so that a hang-up ends any wait
        return pc

    def _part(
        self, pc: Machine, mirror: Mirror | None, ending: BaseException | None, is_followed: bool
    ) -> None:
        """Send the last output, and leave the terminal ready for whatever comes next."""
        connection = self._connection
        goes_on = isinstance(ending, ViewChanged)
        hurried = ending is not None and is_hurried(ending) and not goes_on
        has_last_words = not mirror or isinstance(ending, LimitReached)
        if mirror:
            # A full-screen program that the player has left is wiped. What was printed at a
            # cursor stays, as it does in DOS, and so does a picture that was only to be looked at.
            was_left = connection.is_own_terminal if hurried else mirror.has_had_input
            wipe = was_left and not has_last_words and read_page(pc).cursor is None
            mirror.close(show_last_frame=not (hurried or goes_on), wipe=wipe or goes_on)
        buffers = mirror.buffers if mirror else pc.buffers
        drain(pc, buffers, connection, hurried, lambda: not mirror or mirror.screen.is_parted)
        if (connection.is_door or is_followed) and has_last_words and not hurried:
            _give_time_to_read(pc, buffers)

    def _ask_terminal(self, program: Program) -> Terminal:
        connection, line = self._connection, self._line
        head_start, self._head_start = self._head_start, None
        pc = self._new_machine(line)
        line.set_dtr(True)
        pc.buffers.watch_carrier()
        if not connection.is_door:
            terminal = probe(pc, connection.charset == "auto", self._patience)
        elif not (terminal := glance(pc, head_start)).answers:
            self._line = LateGlance(line)
        elif not program.fossil:
            terminal = examine(pc, connection.charset == "auto")
        drain(pc, pc.buffers, connection._replace(is_door=False))  # the door is not leaving yet
        if pc.buffers.carrier_lost and not line.ended:  # a new machine would not see the loss
            raise Hangup("the carrier has gone")
        self._terminal = terminal
        self._typed_ahead += pc.buffers.receive()
        return terminal


def _give_time_to_read(pc: Machine, buffers: LineBuffers) -> None:
    """A key ends the wait. Enter does not, because many callers add it to every hot key."""
    until = pc.now + READING_SECONDS
    with suppress(Quit):
        while pc.now < until and not (buffers.line.ended or buffers.carrier_lost):
            if buffers.received.strip(b"\r\n\0"):
                return
            pc.wait(0.05)
