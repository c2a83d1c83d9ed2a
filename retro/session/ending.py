"""How every program ends: its last output is sent, and its last words can be read."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from games.kit.limits import LimitReached
from games.kit.storage import StoreError
from hal import Machine, Quit
from hal.events import Event, KeyUp, Mouse
from hal.host import Host
from hal.lines.buffers import LineBuffers
from hal.screens.text import read_page
from retro.failure import MENDABLE
from retro.session.connection import Connection

READING_SECONDS = 2.0  # Last words stay this long before anything wipes them.
ERROR_READING_SECONDS = 10.0  # in a window, which takes the words with it

_HELD_SECONDS = 10.0  # a modem with a full buffer may take nothing for this long
_LONGEST_HURRIED_SECONDS, _RESTORING_BYTES = 0.4, 80


class Restart(Quit):
    """The program must be started again, to be shown in another way."""


@dataclass(frozen=True)
class Ending:
    error: BaseException | None  # None if the program returned
    is_wiped: bool = False  # by a BBS, by the menu, or because the window closes
    apology: str = ""  # for the player, if the program failed

    @property
    def is_hurried(self) -> bool:
        """Whether to leave at once, as after a signal or a hang-up."""
        is_cut_short = isinstance(self.error, Quit | KeyboardInterrupt | BrokenPipeError)
        return is_cut_short and not isinstance(self.error, LimitReached)

    @property
    def has_failed(self) -> bool:
        is_status = isinstance(self.error, SystemExit) and bool(self.error.code)
        return is_status or isinstance(self.error, MENDABLE)


def apology_for(error: Exception, connection: Connection) -> str:
    """A caller is told no path, and nothing of what is inside the program."""
    if connection.is_own:
        return f"Sorry: {error}"
    cause = error.cause if isinstance(error, StoreError) else "this program does not work"
    return f"Sorry: {cause}. Please tell the sysop."


class LastWords(Host):
    """Tells what a program printed as it ended from a full screen that the player has left."""

    def __init__(self, pc: Machine) -> None:
        self._pc = pc
        self._answered_screen = self._screen()
        self._buttons = 0
        self.inputs = 0
        pc.scheduler.attach(self)

    def note_input(self, given: Event | bytes) -> None:
        if isinstance(given, Mouse):
            before, self._buttons = self._buttons, given.buttons
            if not given.buttons & ~before:
                return
        elif isinstance(given, KeyUp) or getattr(given, "is_repeat", False):
            return
        self._answered_screen = self._screen()
        self.inputs += 1

    def are_unread(self, ending: Ending) -> bool:
        if isinstance(ending.error, LimitReached) or ending.apology:
            return True
        (changes, cursor), (changes_before, cursor_before) = self._screen(), self._answered_screen
        page = read_page(self._pc, in_graphics=b"")
        has_text = any(character != ord(" ") for row in page.rows for character, _ in row)
        has_printed = cursor != cursor_before and cursor != (0, 0)
        if changes == changes_before or not (has_text or (has_printed and ending.has_failed)):
            return False
        return has_printed or page.cursor is not None or ending.has_failed

    def _screen(self) -> tuple[int, tuple[int, int]]:
        video = self._pc.video
        return self._pc.ega.changes, video.cursor(video.cells.active_page)


def give_time_to_read(pc: Machine, seconds: float, has_read: Callable[[], object]) -> None:
    until = pc.now + seconds
    with suppress(Quit):
        while pc.now < until and not has_read():
            pc.wait(0.05)


def drain(
    pc: Machine,
    buffers: LineBuffers,
    connection: Connection,
    hurried: bool = False,
    is_parted: Callable[[], bool] = lambda: True,
) -> None:
    """Wait a bounded time until the output has left and `is_parted` says the far end is done."""
    pc.scheduler.detach()  # a watcher would end this wait with the reason that ended the program
    byte_time = buffers.line.byte_time
    if hurried and len(buffers.unsent) * byte_time > _LONGEST_HURRIED_SECONDS:
        # Only the last escape sequences go, because they restore the terminal.
        _, escape, rest = bytes(buffers.unsent[-_RESTORING_BYTES:]).partition(b"\x1b")
        buffers.purge_output()
        buffers.send(escape + rest)
    backlog = len(buffers.unsent) + buffers.line.unsent
    deadline = pc.now + (0.3 if hurried else 1) + len(buffers.unsent) * byte_time * 3
    # Under flow control the far end sets the pace, so the wait lasts while output moves.
    may_be_held = not hurried and buffers.line.flow != "none"
    if may_be_held and backlog:
        deadline += _HELD_SECONDS
    with suppress(Quit):
        while not (buffers.drained and is_parted()) and pc.now < deadline:
            # Ctrl-C ends the line too, but that terminal is still there to be restored.
            if buffers.carrier_lost and not connection.is_own_terminal:
                break
            pc.wait(0.01)
            before, backlog = backlog, len(buffers.unsent) + buffers.line.unsent
            if may_be_held and backlog < before:
                deadline = max(deadline, pc.now + _HELD_SECONDS) if backlog else pc.now + 1
