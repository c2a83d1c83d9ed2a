"""Keeps a call's limits for a program that does not keep them itself."""

import re

from games.kit.call import Call
from games.kit.limits import LimitReached, Limits
from hal import Hangup, Machine
from hal.events import Event
from hal.host import Watcher
from hal.lines.buffers import LineBuffers

STALL_SECONDS = 200.0  # a caller who takes no output for this long has gone
_GRACE_SECONDS = 10.0  # a program that keeps the limits itself gets this long to say goodbye
_TERMINALS_ANSWER = re.compile(rb"\x1b\[[ -?]*[Rcnty]")


class Backstop(Watcher):
    """Ends the call at its time or idle limit. A terminal's own answers are not activity."""

    def __init__(self, pc: Machine, buffers: LineBuffers, call: Call) -> None:
        self._limits, self._buffers = Limits(lambda: pc.now, call, _GRACE_SECONDS), buffers

    def note_input(self, given: Event | bytes) -> None:
        if not isinstance(given, bytes) or _TERMINALS_ANSWER.sub(b"", given):
            self._limits.note_activity()

    def poll(self) -> None:
        try:
            self._limits.check()
        except LimitReached as reason:
            raise Hangup(f"cut off: {reason}") from None
        if self._buffers.stalled_for > STALL_SECONDS:
            raise Hangup("the caller has stopped reading")
