"""After a program has ended: its last output must reach the far end."""

from collections.abc import Callable
from contextlib import suppress

from games.kit.limits import LimitReached
from hal import Machine, Quit
from hal.lines.buffers import LineBuffers
from retro.session.connection import Connection

_PARTING_SECONDS = 0.1  # some boards stop passing bytes on the moment that a door exits
_LONGEST_HURRIED_SECONDS, _RESTORING_BYTES = 0.4, 80


def is_hurried(ending: BaseException) -> bool:
    """A signal, a hang-up or a crash is. An exit or a limit leaves time for output."""
    return not isinstance(ending, SystemExit | LimitReached)


def drain(
    pc: Machine,
    buffers: LineBuffers,
    connection: Connection,
    hurried: bool = False,
    is_parted: Callable[[], bool] = lambda: True,
) -> None:
    """Wait for the output to leave, and for the far end to take its leave, but not for ever."""
    pc.scheduler.detach()  # the watchers, which would cut this short
    byte_time = buffers.line.byte_time
    if hurried and len(buffers.unsent) * byte_time > _LONGEST_HURRIED_SECONDS:
        # Only the last escape sequences go, because they restore the terminal.
        _, escape, rest = bytes(buffers.unsent[-_RESTORING_BYTES:]).partition(b"\x1b")
        buffers.purge_output()
        buffers.send(escape + rest)
    deadline = pc.now + (0.3 if hurried else 1) + len(buffers.unsent) * byte_time * 3
    with suppress(Quit):
        while not (buffers.drained and is_parted()) and pc.now < deadline:
            # Ctrl-C ends the line too, but that terminal is still there to be restored.
            if buffers.carrier_lost and not connection.is_own_terminal:
                break
            pc.wait(0.01)
        if connection.is_door and not buffers.carrier_lost:
            pc.wait(_PARTING_SECONDS)
