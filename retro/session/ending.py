"""Gets a program's last output to the far end."""

from collections.abc import Callable
from contextlib import suppress

from games.kit.limits import LimitReached
from hal import Machine, Quit
from hal.lines.buffers import LineBuffers
from retro.session.connection import Connection

_PARTING_SECONDS = 0.1  # some boards stop passing bytes on the moment that a door exits
_HELD_SECONDS = 10.0  # a modem with a full buffer may take nothing for this long
_LONGEST_HURRIED_SECONDS, _RESTORING_BYTES = 0.4, 80


def is_hurried(ending: BaseException) -> bool:
    """Whether to leave at once, as after a signal, a hang-up or a crash."""
    return not isinstance(ending, SystemExit | LimitReached)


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
        if connection.is_door and not buffers.carrier_lost:
            pc.wait(_PARTING_SECONDS)
