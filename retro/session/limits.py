"""What counts as activity, and the limits of a program that does not keep them itself."""

from games.kit.call import Call
from games.kit.limits import LastInput, LimitReached, Limits
from hal import Hangup, Machine
from hal.ansi.keys import InputDecoder
from hal.ansi.parser import Csi
from hal.events import Event
from hal.host import Watcher
from hal.lines.buffers import LineBuffers

STALL_SECONDS = 200.0  # a caller who takes no output for this long has gone
_GRACE_SECONDS = 10.0  # a program that keeps the limits itself gets this long to say goodbye


class Backstop(Watcher):
    """Ends the call at its time or idle limit. All input is activity but a terminal's answers."""

    def __init__(self, pc: Machine, buffers: LineBuffers, call: Call) -> None:
        self._pc, self._buffers, self._decoder = pc, buffers, InputDecoder("cp437")
        self._last_input = LastInput()
        self._limits = Limits(lambda: pc.now, call, _GRACE_SECONDS, self._last_input)
        pc.keep(self._last_input)  # The program's own limits go by it too.

    def note_input(self, given: Event | bytes) -> None:
        if not isinstance(given, bytes) or self._has_key(given):
            self._last_input.at = self._pc.now

    def poll(self) -> None:
        try:
            self._limits.check()
        except LimitReached as reason:
            raise Hangup(f"cut off: {reason}") from None
        if self._buffers.stalled_for > STALL_SECONDS:
            raise Hangup("the caller has stopped reading")

    def _has_key(self, data: bytes) -> bool:
        if not (self._decoder.holding or b"\x1b" in data):
            return True
        return not all(map(_is_answer, self._decoder.feed(data)))


def _is_answer(item: object) -> bool:
    return isinstance(item, Csi) and item.final[-1] in "Rcnty"
